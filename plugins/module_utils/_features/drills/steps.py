"""Restore drills: those that Backups ask for, and their schedule. A pass never waits for one."""

from __future__ import annotations

from ..._base import state_keys
from ..._base.objects import dig, name_of
from ..._base.reasons import Reason
from ..._core.context import Pass
from ..backups.schedules import remove_schedules
from ..backups.steps import backups
from .decisions import FAILED, drill_of, is_due
from .driver import advance_drill
from .manifests.setup import SCHEDULE_COMPONENT, drill_schedule_objects, drill_setup
from .program import drill_program

_LOOK_AGAIN_SECONDS = 10


def reconcile(ctx: Pass) -> None:
    _keep_schedule(ctx)
    for backup in filter(is_due, backups(ctx)):
        setup = drill_setup(ctx.cluster, ctx.get)
        after, waiting = advance_drill(ctx.jobs, name_of(backup), setup)
        backup.update(after or {})
        if waiting:
            ctx.wake_in(_LOOK_AGAIN_SECONDS)
    drilled = filter(drill_of, backups(ctx))
    newest = max(drilled, key=lambda b: dig(b, "status", "completed", default=""), default=None)
    if newest and drill_of(newest).get("result") == FAILED:
        message = drill_of(newest).get("message")
        ctx.warning(
            Reason.DRILL_FAILED, f"backup {name_of(newest)} failed its restore drill: {message}"
        )


def _keep_schedule(ctx: Pass) -> None:
    if ctx.cluster.spec.extensions.drills.schedule:
        ctx.remember(state_keys.DRILL_SCHEDULE, True)
        for obj in drill_schedule_objects(ctx.cluster, ctx.get, drill_program()):
            ctx.apply(obj)
    else:
        remove_schedules(ctx, SCHEDULE_COMPONENT, state_keys.DRILL_SCHEDULE)
