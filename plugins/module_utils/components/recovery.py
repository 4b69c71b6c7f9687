"""Bringing back a cluster that has no primary component."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from http import HTTPStatus

from ..kube.client import ApiError
from ..kube.streams import execute
from ..manifests.founding_guard import has_ephemeral_data
from ..manifests.member_pod import member_pod
from ..objects import Object, is_terminating, name_of
from ..passes.context import Pass
from ..passes.database import session
from ..passes.health import is_observed, is_serving
from ..passes.members import members, pod_of
from ..procedures import recovery
from ..procedures.crash_report import SIGNAL
from ..procedures.members import CANDIDATES, IN_PRIMARY, SERVING, Member, Phase
from ..procedures.pod_trouble import running_for, trouble_of
from ..procedures.recovery import Bootstrap, Choice, Override, Stop
from . import users_declared
from .history import History, forget_history, read_history, write_history

RECOVERING = "Recovering"

# A member that founds a primary of its own looks the same for a moment.
_SEARCH_SECONDS = 10


def recover(ctx: Pass, stateful_set: Object) -> None:
    found, history = members(ctx), read_history(ctx)
    phases = {member.phase for member in found}
    if history is None and phases.isdisjoint(CANDIDATES):
        return
    ephemeral = has_ephemeral_data(stateful_set["spec"]["template"]["spec"])
    if ephemeral and phases.isdisjoint((*CANDIDATES, *IN_PRIMARY)):
        # Nothing is left to recover, and no guard would hold back a member started out of turn.
        return
    history = history or History(members=len(found))
    if phases == {Phase.EMPTY} and history.position is None and not ctx.recall("holds"):
        _start_afresh(ctx)
        return
    has_primary = bool(phases.intersection(IN_PRIMARY))
    override = _override(ctx)
    spent = history.spent_override == _spelling(override) != ""
    override = Override() if spent else override
    _start_the_rest(ctx, stateful_set, found, override)
    if not has_primary:
        _end_searches(ctx, stateful_set, found, history)
    stage = "crashed" if not has_primary else "rejoining" if history.choice else ""
    _skip_back_offs(ctx, stateful_set, stage)
    step = recovery.next_step(
        found,
        known=history.position,
        choice=history.choice,
        override=override,
        automatic=ctx.cluster.spec.pxc.auto_recovery,
    )
    if isinstance(step, Bootstrap):
        _bootstrap(ctx, step.member, history)
    elif isinstance(step, Stop):
        note = ". The present override was used before: remove it, deploy, and set it again"
        ctx.blocked(step.reason, step.message + (note if spent else ""))
    elif step:
        ctx.waiting(RECOVERING, step.message)
    elif stage and Phase.STUCK in phases:
        # One member's trouble must not end the run while the others are on their way.
        coming = (Phase.STARTING, Phase.JOINING, Phase.MISSING)
        if waits := [str(m) for m in found if m.phase in coming and m.has_volume]:
            ctx.waiting(RECOVERING, "; ".join(waits))


def keep_history(ctx: Pass) -> None:
    """Note who the cluster is while it serves. A cluster at rest is not asked for its position."""
    history, override = read_history(ctx), _spelling(_override(ctx))
    if is_serving(ctx):
        found = members(ctx)
        position = history.position if history else None
        reported = [member.position for member in found if member.position]
        size = ctx.cluster.spec.pxc.size
        if reported and (not position or position.uuid != reported[0].uuid):
            if position:
                # Members without volumes have founded a new cluster, which lacks the accounts.
                users_declared.forget_applied(ctx)
            position = min(reported)
        if history and history.choice:
            ctx.event("Recovered", f"all members have joined {history.choice.pod} at {position}")
        write_history(ctx, History(members=size, position=position, spent_override=override))
        ctx.remember("freshStarts", None)
        if override:
            ctx.warning("OverrideLeft", "spec.extensions.recovery has no effect now: remove it")
    elif history is None:
        # The guard must hold from the first row on, also if some member never starts.
        if synced := [m.position for m in members(ctx) if m.phase == Phase.SYNCED and m.position]:
            write_history(ctx, History(members=ctx.cluster.spec.pxc.size, position=min(synced)))
    elif override and any(member.phase in SERVING for member in members(ctx)):
        # The member whose loss called for the override may never return.
        write_history(ctx, replace(history, spent_override=override))
    elif history.spent_override not in ("", override):
        write_history(ctx, replace(history, spent_override=""))


def _start_afresh(ctx: Pass) -> None:
    """Only claims that were made beforehand spoke of earlier data, and every one is empty."""
    for pod in reversed(ctx.pods("pxc")):
        ctx.delete(pod, why="the cluster is new, and starts with its first member", grace_seconds=1)
    forget_history(ctx)


def _override(ctx: Pass) -> Override:
    wish = ctx.cluster.spec.extensions.recovery
    return Override(wish.bootstrap_from or "", wish.accept_data_loss)


def _spelling(override: Override) -> str:
    accepted = "acceptDataLoss" if override.accept_data_loss else ""
    return f"{override.bootstrap_from} {accepted}".strip()


def _bootstrap(ctx: Pass, member: Member, history: History) -> None:
    pod = pod_of(ctx, member)
    position = member.position if member.position and member.position.is_valid else None
    choice = Choice(member.name, member.container)
    write_history(ctx, replace(history, position=position, choice=choice))
    done = f"restarted the cluster from {member.name} at {member.position}"
    if member.phase == Phase.NON_PRIMARY:
        ctx.act(done, lambda: session(ctx, pod).make_primary())
    else:
        ctx.act(done, lambda: execute(ctx.client, pod, "pxc", ["sh", "-c", SIGNAL]))
    ctx.event("Bootstrapping", done)
    ctx.waiting(RECOVERING, f"{member.name} is restarting the cluster")


def _start_the_rest(
    ctx: Pass, stateful_set: Object, found: list[Member], override: Override
) -> None:
    """Create the pods that the StatefulSet holds back behind one that is not Ready.

    A pod with no peer and no data may found a cluster. So this needs a peer, the founding guard
    or the user's word.
    """
    phases = {member.phase for member in found}
    if phases.intersection(IN_PRIMARY):
        held_back = any(member.is_lost for member in found)
    else:
        allowed = ctx.cluster.spec.extensions.founding_guard or override.accept_data_loss
        has_peer = phases.intersection(CANDIDATES)
        held_back = bool(has_peer or (allowed and phases & {Phase.EMPTY, Phase.STUCK}))
    if not held_back or not is_observed(stateful_set):
        return
    for member in found:
        if member.phase == Phase.MISSING and member.has_volume:
            pod = member_pod(stateful_set, member.ordinal)
            ctx.act(f"started {member.name} out of turn", partial(_create, ctx, pod))


def _end_searches(ctx: Pass, stateful_set: Object, found: list[Member], history: History) -> None:
    """Started again, such a member sees that no primary exists, and tells its position."""
    if has_ephemeral_data(stateful_set["spec"]["template"]["spec"]):
        return
    for member in found:
        if member.phase != Phase.SEARCHING or history.choice == (member.name, member.container):
            continue
        pod = pod_of(ctx, member)
        if running_for(pod, "pxc", ctx.now) >= _SEARCH_SECONDS:
            ctx.delete(pod, why="the primary that it looks for is gone", grace_seconds=1)


def _create(ctx: Pass, pod: Object) -> None:
    try:
        ctx.client.create(pod)
    except ApiError as error:
        if error.status != HTTPStatus.CONFLICT:
            raise


def _skip_back_offs(ctx: Pass, stateful_set: Object, stage: str) -> None:
    """Replace pods that only wait for the kubelet, whose pauses grow to five minutes.

    One that failed may have done so for want of a primary: it gets one fresh start in each stage.
    """
    if has_ephemeral_data(stateful_set["spec"]["template"]["spec"]):
        return
    for pod in ctx.pods("pxc"):
        trouble, tried = trouble_of(pod, ctx.now), ctx.recall("freshStarts", [])
        if not trouble or trouble.container != "pxc" or is_terminating(pod):
            continue
        attempt = f"{name_of(pod)} {stage}"
        if trouble.reason == "CrashLoop" and stage and attempt not in tried:
            ctx.remember("freshStarts", [*tried, attempt])
        elif trouble.reason != "BackOff":
            continue
        ctx.delete(pod, why="its restart need not wait")
