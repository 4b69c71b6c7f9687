"""Bringing back a cluster that has no primary component."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from http import HTTPStatus

from ..._base import state_keys
from ..._base.objects import Object
from ..._base.reasons import Reason
from ..._core.context import Pass
from ..._core.decisions.members import ANSWERED, CANDIDATES, IN_PRIMARY, Member, Phase
from ..._core.manifests.volumes import has_ephemeral_data
from ..._core.members import members, pod_of
from ..._core.sessions import session
from ..._core.workloads import is_observed
from ..._kube.client import ApiError
from ..._kube.streams import execute
from ..accounts import declared_users
from ..lineage.decisions.histories import (
    Cause,
    Choice,
    Lineage,
    Opening,
    Shutdown,
    after_unseen_start,
    unaccounted,
)
from ..lineage.decisions.override import Override
from ..lineage.founding import has_permit, permit_founding
from ..lineage.keeping import override_in_spec
from ..lineage.manifests.guard import guard_in
from ..lineage.record import read_lineage, write_lineage
from . import decisions as recovery
from .decisions import Bootstrap, Stop
from .manifests import member_pod
from .script_texts import SIGNAL, SIGNAL_ANEW
from .stuck_members import end_searches, restart_failed_joiners, skip_back_offs


def recover(ctx: Pass, stateful_set: Object) -> None:
    restart_failed_joiners(ctx)
    found, lineage = members(ctx), read_lineage(ctx)
    phases = {member.phase for member in found}
    if lineage is None and phases.isdisjoint(CANDIDATES):
        return
    ephemeral = has_ephemeral_data(stateful_set["spec"]["template"]["spec"])
    if ephemeral and phases.isdisjoint((*CANDIDATES, *IN_PRIMARY)):
        # Nothing is left to recover, and no guard would hold back a member started out of turn.
        return
    lineage = lineage or Lineage(members=len(found))
    if _is_founding(ctx, lineage, found):
        return
    has_primary = bool(phases.intersection(IN_PRIMARY))
    override = override_in_spec(ctx)
    if not has_primary and (started := after_unseen_start(lineage, found)) != lineage:
        lineage = replace(started, spent_override=str(override))
        write_lineage(ctx, lineage)
    spent = lineage.spent_override == str(override) != ""
    override = Override() if spent else override
    _start_the_rest(ctx, stateful_set, found, lineage, override)
    stage = "crashed" if not has_primary else "rejoining" if lineage.choice else ""
    if not ephemeral:
        if not has_primary:
            end_searches(ctx, found, lineage.choice)
        skip_back_offs(ctx, stage)
    automatic = ctx.cluster.spec.pxc.auto_recovery
    step = recovery.next_step(found, lineage, override=override, automatic=automatic)
    if isinstance(step, Bootstrap):
        _bootstrap(ctx, step, lineage)
    elif isinstance(step, Stop):
        note = ". The present override was used before: remove it, deploy, and set it again"
        ctx.blocked(step.reason, step.message + (note if spent else ""))
    elif step:
        ctx.waiting(Reason.RECOVERING, step.message)
    elif stage and Phase.STUCK in phases:
        # One member's trouble must not end the run while the others are on their way.
        coming = (Phase.STARTING, Phase.JOINING, Phase.MISSING)
        if waits := [str(m) for m in found if m.phase in coming and m.has_volume]:
            ctx.waiting(Reason.RECOVERING, "; ".join(waits))


def _is_founding(ctx: Pass, lineage: Lineage, found: list[Member]) -> bool:
    """Whether the first member is to create the data, so that there is nothing to recover."""
    with_data = (*CANDIDATES, *IN_PRIMARY, Phase.UNREADABLE)
    if lineage.histories or any(member.phase in with_data for member in found):
        return False
    if has_permit(ctx):
        return True
    unasked = [m for m in unaccounted(lineage, found) if m.phase != Phase.EMPTY and m.claim]
    blank = found and found[0].phase == Phase.EMPTY and not any(m.mid_transfer for m in found)
    if lineage.opening or unasked or not blank or ctx.recall(state_keys.HOLDS):
        return False
    # The claims were made beforehand and are all empty, so this is a new cluster.
    declared_users.forget_applied(ctx)
    for pod in reversed(ctx.pods("pxc")):
        ctx.delete(pod, why="the cluster is new, and starts with its first member", grace_seconds=1)
    permit_founding(ctx)
    write_lineage(ctx, replace(lineage, opening=Opening(cause=Cause.FOUNDING, began=ctx.now)))
    return True


def _bootstrap(ctx: Pass, step: Bootstrap, lineage: Lineage) -> None:
    member, pod = step.member, pod_of(ctx, step.member)
    if step.loss and member.phase == Phase.NON_PRIMARY:
        ctx.delete(pod, why="only a restart lets it begin a new history")
        ctx.waiting(Reason.RECOVERING, f"{member.name} is to restart")
        return
    choice = Choice(member.name, member.container)
    if lineage.choice != choice or member.phase == Phase.NON_PRIMARY:
        cause = Cause.ACCEPTED_LOSS if step.loss else Cause.RECOVERY
        opening = Opening(cause=cause, began=ctx.now, parent=member.valid_position, loss=step.loss)
        kept = lineage.opening if lineage.known is None and not step.loss else opening
        if member.valid_position and not step.loss:
            lineage = lineage.advanced(member.valid_position, ctx.now)
        shutdown = lineage.shutdown and Shutdown()
        # An override covers one start, as the member may take rows before anyone sees it serve.
        spent = str(override_in_spec(ctx)) if step.loss else lineage.spent_override
        lineage = replace(lineage, choice=choice, opening=kept, shutdown=shutdown)
        lineage = replace(lineage, spent_override=spent)
        write_lineage(ctx, replace(lineage, members=max(lineage.members, len(members(ctx)))))
    done = f"restarted the cluster from {member.name} at {member.position}"
    if step.loss:
        done += f", losing {step.loss}"
        declared_users.forget_applied(ctx)
    if member.phase == Phase.NON_PRIMARY:
        ctx.act(done, lambda: session(ctx, pod).make_primary())
    else:
        script = SIGNAL_ANEW if step.loss or lineage.is_replaced(member) else SIGNAL
        ctx.act(done, lambda: execute(ctx.client, pod, "pxc", ["sh", "-c", script]))
    ctx.event(Reason.DATA_LOSS_ACCEPTED if step.loss else Reason.BOOTSTRAPPING, done)
    ctx.waiting(Reason.RECOVERING, f"{member.name} is restarting the cluster")


def _start_the_rest(
    ctx: Pass, stateful_set: Object, found: list[Member], lineage: Lineage, override: Override
) -> None:
    """Create the pods that the StatefulSet holds back behind one that is not Ready.

    A pod with no peer and no data may found a cluster. So this needs a peer, the founding guard
    or the user's word.
    """
    phases = {member.phase for member in found}
    if phases.intersection(IN_PRIMARY):
        held_back = any(member.is_lost for member in found)
        asked = [member for member in found if member.has_volume]
    else:
        guarded = guard_in(stateful_set["spec"]["template"]["spec"]) is not None
        allowed = guarded or override.accept_data_loss
        has_peer = phases.intersection(CANDIDATES)
        held_back = bool(has_peer or (allowed and phases & {*ANSWERED, Phase.STUCK}))
        # A claim may get its volume only once a pod wants it.
        asked = [m for m in unaccounted(lineage, found) if m.has_volume or m.claim]
    if not held_back or not is_observed(stateful_set):
        return
    for member in asked:
        if member.phase == Phase.MISSING:
            pod = member_pod(stateful_set, member.ordinal)
            ctx.act(f"started {member.name} out of turn", partial(_create, ctx, pod))


def _create(ctx: Pass, pod: Object) -> None:
    try:
        ctx.client.create(pod)
    except ApiError as error:
        if error.status != HTTPStatus.CONFLICT:
            raise
