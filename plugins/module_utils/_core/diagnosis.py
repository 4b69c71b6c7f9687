"""Turning a pod's trouble into its cause: the log line, the claim or the event behind it."""

from __future__ import annotations

import re
from contextlib import suppress

from .._base import kinds
from .._base.objects import Object, dig, name_of
from .._kube.client import ApiError
from .context import Pass
from .decisions.pod_trouble import PodProblem, Trouble, age_of, trouble_of
from .secrets import without_secrets

_SLOW_START_SECONDS = 30
_CLAIM_SECONDS = 5
_TELLING = re.compile(r"\b(error|fatal|alert)\b", re.IGNORECASE)
_LINE_LENGTH = 300


def explain(ctx: Pass, pod: Object) -> Trouble | None:
    trouble = trouble_of(pod, ctx.now)
    if trouble and trouble.reason == PodProblem.CRASH_LOOP:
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
            return Trouble(PodProblem.FAILED_MOUNT, message, message.endswith("not found"))
    return trouble


def telling_line(ctx: Pass, pod: Object, container: str, *, previous: bool = False) -> str:
    log = ""
    with suppress(ApiError):
        log = ctx.client.logs(pod, container, tail=200, previous=previous)
    # Shell traces may spell out a password, and never name the cause.
    lines = [line.strip() for line in log.splitlines() if line.strip() and line[0] != "+"]
    line = next((line for line in lines if _TELLING.search(line)), lines[-1] if lines else "")
    return without_secrets(ctx, line)[:_LINE_LENGTH]


def _unbound_claim(ctx: Pass, pod: Object, age: float) -> Trouble | None:
    for volume in dig(pod, "spec", "volumes", default=[]):
        name = dig(volume, "persistentVolumeClaim", "claimName")
        claim = ctx.get(kinds.CLAIM, name) if name else None
        if claim is None or dig(claim, "status", "phase") != "Pending":
            continue
        cause = _latest_event(ctx, claim, "ProvisioningFailed", "FailedBinding")
        if cause:
            plain = cause.endswith("not found") or age >= _SLOW_START_SECONDS
            return Trouble(PodProblem.UNBOUND_CLAIM, f"claim {name} is not bound: {cause}", plain)
    return None


def _latest_event(ctx: Pass, subject: Object, *reasons: str) -> str:
    fields = (
        f"involvedObject.name={name_of(subject)},involvedObject.uid={subject['metadata']['uid']}"
    )
    events = ctx.client.list(kinds.EVENT, ctx.namespace, fields=fields)
    messages = [event.get("message", "") for event in events if event.get("reason") in reasons]
    return str(messages[-1]) if messages else ""
