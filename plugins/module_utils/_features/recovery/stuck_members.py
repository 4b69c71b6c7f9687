"""Restarting members that would otherwise wait for minutes, or for ever."""

from __future__ import annotations

from contextlib import suppress

from ..._base import kinds, state_keys
from ..._base.objects import Object, dig, is_terminating, name_of, ordinal_of
from ..._base.reasons import Reason
from ..._core.context import Pass
from ..._core.decisions.crash_report import GAVE_UP_JOINING, GUARD_CONTAINER
from ..._core.decisions.members import Member, Phase
from ..._core.decisions.pod_trouble import PodProblem, running_for, trouble_of
from ..._core.manifests import names
from ..._core.members import LOG_LINES, members, pod_of
from ..._kube.client import ApiError
from ..._spec.quantity import parse_quantity
from ..lineage.decisions.histories import Choice

# A member that founds a primary of its own looks the same for a moment.
_SEARCH_SECONDS = 10
_ON_THE_VOLUME = ("pxc-init", GUARD_CONTAINER, "pxc")
_MAY_BE_JOINING = (Phase.STARTING, Phase.SEARCHING, Phase.JOINING, Phase.NON_PRIMARY)


def restart_failed_joiners(ctx: Pass) -> None:
    for member in members(ctx):
        if member.container and not member.ready and member.phase in _MAY_BE_JOINING:
            pod = pod_of(ctx, member)
            with suppress(ApiError):
                if GAVE_UP_JOINING in ctx.client.logs(pod, "pxc", tail=LOG_LINES):
                    ctx.delete(pod, why="its state transfer has failed", grace_seconds=1)


def end_searches(ctx: Pass, found: list[Member], choice: Choice | None) -> None:
    """Started again, such a member sees that no primary exists, and tells its position."""
    for member in found:
        if member.phase != Phase.SEARCHING or choice == (member.name, member.container):
            continue
        pod = pod_of(ctx, member)
        if running_for(pod, "pxc", ctx.now) >= _SEARCH_SECONDS:
            ctx.delete(pod, why="the primary that it looks for is gone", grace_seconds=1)


def skip_back_offs(ctx: Pass, stage: str) -> None:
    """Replace pods that only wait for the kubelet, whose pauses grow to five minutes.

    One that failed may have done so for want of a primary, or of space. It gets one fresh start in
    each stage of a recovery, and with each size of its volume.
    """
    for pod in ctx.pods("pxc"):
        trouble, tried = trouble_of(pod, ctx.now), ctx.recall(state_keys.FRESH_STARTS)
        if not trouble or trouble.container not in _ON_THE_VOLUME or is_terminating(pod):
            continue
        claim = ctx.get(kinds.CLAIM, names.data_claim(ctx.cluster, ordinal_of(pod)))
        size = dig(claim, "status", "capacity", "storage", default="")
        attempt = f"{name_of(pod)} {stage} {size}".strip()
        if trouble.reason == PodProblem.CRASH_LOOP and claim and _is_growing(claim):
            ctx.waiting(
                Reason.RECOVERING, f"{name_of(pod)} is tried again when its volume has grown"
            )
            continue
        if trouble.reason == PodProblem.CRASH_LOOP and stage and attempt not in tried:
            ctx.remember(state_keys.FRESH_STARTS, [*tried, attempt])
        elif trouble.reason != PodProblem.BACK_OFF:
            continue
        ctx.delete(pod, why="its restart need not wait")


def _is_growing(claim: Object) -> bool:
    size = dig(claim, "status", "capacity", "storage")
    wanted = dig(claim, "spec", "resources", "requests", "storage")
    return bool(size and wanted and parse_quantity(size) < parse_quantity(wanted))
