"""SmartUpdate: restarting members onto a new template, one at a time."""

from __future__ import annotations

from datetime import datetime

from ..._base import state_keys
from ..._base.objects import Object, timestamp
from ..._base.reasons import Reason
from ..._core.context import Pass
from ..._core.decisions.members import Member, Wait
from ..._core.maintenance import closed_until
from ..._core.members import members, pod_of
from ..._core.sessions import session, writer
from ..._core.workloads import is_observed
from ..._sql.errors import SqlError
from ..backups.steps import running_backup
from ..config.trial import holds_restarts
from .decisions import rollout
from .decisions.rollout import Drain, Restart, Traffic, Undrain


def roll_out(ctx: Pass, stateful_set: Object) -> None:
    strategy, found = ctx.cluster.spec.update_strategy, members(ctx)
    drain = ctx.recall(state_keys.DRAIN)
    if drain and strategy != "SmartUpdate" and not _is_silent(found, drain):
        _end_drain(ctx, _drained(found, drain))
    if strategy == "OnDelete" or not is_observed(stateful_set):
        return
    # Kubernetes' own rolling update never replaces a pod that is not Ready, so this helps it too.
    for member in rollout.broken_members(found):
        ctx.delete(pod_of(ctx, member), why="it cannot start, and the spec has changed since")
    if strategy != "SmartUpdate" or not (drain or any(member.outdated for member in found)):
        return
    if not drain and closed_until(ctx):
        return
    backup = running_backup(ctx)
    held_by = f"backup {backup} is running" if backup else ""
    if holds_restarts(ctx):
        held_by = "the new configuration is not proven"
    step = rollout.next_step(found, _traffic(ctx, found, drain), held_by=held_by)
    if isinstance(step, Drain):
        pod, container = step.member.name, step.member.container
        ctx.remember(
            state_keys.DRAIN,
            state_keys.Drain(pod=pod, container=container, since=timestamp(ctx.now)),
        )
        ctx.act(
            f"drained the writer {step.member.name}", session(ctx, pod_of(ctx, step.member)).drain
        )
    elif isinstance(step, Undrain):
        _end_drain(ctx, step.member)
    elif isinstance(step, Restart):
        ctx.delete(pod_of(ctx, step.member), why=f"it runs an old template, and {step.why}")
    elif step is None:
        if not _is_silent(found, drain):
            _end_drain(ctx, None)
        return
    left = sum(member.outdated for member in found)
    cause = f": {step.message}" if isinstance(step, Wait) else ""
    ctx.waiting(
        Reason.ROLLING_UPDATE, f"{left} of {len(found)} members are still to restart{cause}"
    )


def _drained(found: list[Member], drain: state_keys.Drain | None) -> Member | None:
    return next((m for m in found if drain and m.name == drain["pod"] and m.drained), None)


def _is_silent(found: list[Member], drain: state_keys.Drain | None) -> bool:
    """Whether the server that was drained still runs, but has not said whether it still is."""
    run = drain and (drain["pod"], drain["container"])
    return any((m.name, m.container) == run and m.position is None for m in found)


def _end_drain(ctx: Pass, member: Member | None) -> None:
    if member:
        ctx.act(f"returned {member.name} to service", session(ctx, pod_of(ctx, member)).undrain)
    ctx.remember(state_keys.DRAIN, None)


def _traffic(ctx: Pass, found: list[Member], drain: state_keys.Drain | None) -> Traffic:
    if not all(member.ready for member in found):
        return Traffic(writer=None, draining=drain["pod"] if drain else "")
    try:
        current = writer(ctx)
    except SqlError:
        current = None
    drained = _drained(found, drain)
    if drain is None or drained is None:
        return Traffic(writer=current)
    return Traffic(
        writer=current,
        draining=drained.name,
        drain_seconds=(ctx.now - datetime.fromisoformat(drain["since"])).total_seconds(),
        sessions_left=session(ctx, pod_of(ctx, drained)).client_sessions(),
    )
