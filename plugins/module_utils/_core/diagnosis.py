"""Turning a pod's trouble into its cause: the log line, the claim or the event behind it."""

from __future__ import annotations

from .._base import kinds
from .._base.objects import Object, dig, name_of
from .context import Pass
from .decisions.pod_trouble import Trouble, age_of, trouble_of
from .log_lines import telling_line

_SLOW_START_SECONDS = 30
_CLAIM_SECONDS = 5


def explain(ctx: Pass, pod: Object) -> Trouble | None:
    trouble = trouble_of(pod, ctx.now)
    if trouble and trouble.reason == "CrashLoop":
        line = telling_line(ctx, pod, trouble.container)
        return trouble._replace(message=f"{trouble.message}: {line}") if line else trouble
    if dig(pod, "status", "phase") != "Pending" or (trouble and trouble.container):
        return trouble
    age = age_of(pod, ctx.now)
    if not dig(pod, "spec", "nodeName") and age >= _CLAIM_SECONDS:
        if unbound := _unbound_claim(ctx, pod, age):
            return unbound
        if trouble and trouble.plain and _latest_event(ctx, pod, "TriggeredScaleUp"):
            return trouble._replace(message="a new node is being added for it", plain=False)
    elif age >= _SLOW_START_SECONDS:
        message = _latest_event(ctx, pod, "FailedMount")
        if message:
            return Trouble("FailedMount", message, message.endswith("not found"))
    return trouble


def _unbound_claim(ctx: Pass, pod: Object, age: float) -> Trouble | None:
    for volume in dig(pod, "spec", "volumes", default=[]):
        name = dig(volume, "persistentVolumeClaim", "claimName")
        claim = ctx.get(kinds.CLAIM, name) if name else None
        if claim is None or dig(claim, "status", "phase") != "Pending":
            continue
        cause = _latest_event(ctx, claim, "ProvisioningFailed", "FailedBinding")
        if cause:
            plain = cause.endswith("not found") or age >= _SLOW_START_SECONDS
            return Trouble("UnboundClaim", f"claim {name} is not bound: {cause}", plain)
    return None


def _latest_event(ctx: Pass, subject: Object, *reasons: str) -> str:
    fields = (
        f"involvedObject.name={name_of(subject)},involvedObject.uid={subject['metadata']['uid']}"
    )
    events = ctx.client.list(kinds.EVENT, ctx.namespace, fields=fields)
    messages = [event.get("message", "") for event in events if event.get("reason") in reasons]
    return str(messages[-1]) if messages else ""
