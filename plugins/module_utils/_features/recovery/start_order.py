"""Letting members that still have their data get their nodes before an empty one takes them."""

from __future__ import annotations

from datetime import datetime, timedelta

from ..._base import state_keys
from ..._base.objects import dig, is_ready, ordinal_of, timestamp
from ..._base.reasons import Reason
from ..._core.context import Pass
from ..._core.decisions.members import IN_PRIMARY, Phase
from ..._core.decisions.pod_trouble import PodProblem, age_of, trouble_of
from ..._core.manifests import names
from ..._core.members import claimed_ordinals, members, pod_of

# Longer than the scheduler's back-off for a pod that did not fit.
_PATIENCE = timedelta(seconds=30)


def first_to_schedule(ctx: Pass, replicas: int) -> int | None:
    """The ordinal that the StatefulSet is to start from for now. None when all may start."""
    if replicas < 2 or ctx.create_only:
        return None
    pods = {ordinal_of(pod): pod for pod in ctx.pods("pxc")}
    holders = {ordinal for ordinal in claimed_ordinals(ctx) if ordinal < replicas}
    unplaced = [ordinal for ordinal in holders if not dig(pods.get(ordinal), "spec", "nodeName")]
    if (crowded_out := _give_way(ctx)) is not None:
        return crowded_out
    troubled = any(trouble_of(pod, ctx.now) for pod in pods.values())
    # The StatefulSet makes no further pod behind one that does not become Ready.
    troubled |= any(
        not is_ready(pod) and age_of(pod, ctx.now) > _PATIENCE.total_seconds()
        for pod in pods.values()
    )
    first = min(holders) if unplaced and not troubled and 0 not in pods else 0
    return first or None


def _give_way(ctx: Pass) -> int | None:
    """Stop the empty members once, if a member with a volume finds no room. Returns that one."""
    record, found = ctx.recall(state_keys.GAVE_WAY), members(ctx)
    if not record and all(member.phase != Phase.EMPTY for member in found):
        return None
    pods = [(pod, trouble_of(pod, ctx.now)) for pod in ctx.pods("pxc")]
    homeless = {
        ordinal_of(pod) for pod, why in pods if why and why.reason == PodProblem.UNSCHEDULABLE
    }
    given_way = record["claims"] if record else []
    waiting = [m for m in found if m.ordinal in homeless and m.has_volume]
    for member in (m for m in waiting if m.claim in given_way):
        claim = names.data_claim(ctx.cluster, member.ordinal)
        advice = f"delete claim {claim} and then the pod, so that it gets a volume elsewhere"
        ctx.blocked(
            Reason.UNSCHEDULABLE, f"{member.name} has an empty volume on a full node: {advice}"
        )
    waiting = [member for member in waiting if member.claim not in given_way]
    if any(member.phase in IN_PRIMARY for member in found) or not waiting:
        if all(member.is_well for member in found):
            ctx.remember(state_keys.GAVE_WAY, None)
        return None
    empty = [m for m in found if m.phase == Phase.EMPTY and m.claim and m.claim not in given_way]
    if empty:
        record = {"claims": given_way + [m.claim for m in empty], "since": timestamp(ctx.now)}
        ctx.remember(state_keys.GAVE_WAY, record)
    if not record or ctx.now > datetime.fromisoformat(record["since"]) + _PATIENCE:
        return None
    ctx.wake_in(2)
    return waiting[0].ordinal


def clear_the_nodes(ctx: Pass) -> None:
    """After the StatefulSet was told not to make these pods again."""
    record = ctx.recall(state_keys.GAVE_WAY)
    for member in members(ctx):
        if member.phase == Phase.EMPTY and record and member.claim in record["claims"]:
            why = "it has no data, and may hold the node of a member that has"
            ctx.delete(pod_of(ctx, member), why=why, grace_seconds=1)
