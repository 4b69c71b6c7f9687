"""Backup schedules: their CronJobs, their retention, and a word when one falls behind."""

from __future__ import annotations

from collections.abc import Sequence

from ..._base import kinds, state_keys
from ..._base.objects import Object, annotations_of, describe, name_of
from ..._base.reasons import Reason
from ..._base.requests import is_finished
from ..._core.context import Pass
from ..._core.decisions.writes import Write
from ..._core.manifests.cron_jobs import SCHEDULE_KINDS
from ..lineage.decisions.histories import History
from ..lineage.restores import is_restoring
from .decisions.history import backup_after_break, break_before, of_history, served_history
from .decisions.retention import has_open_run, lapse
from .manifests.schedules import (
    COMPONENT,
    RIGHTS,
    schedule_account,
    schedule_cron_job,
    schedule_files,
    schedules_of,
)
from .manifests.setup import Schedule
from .manifests.storage import secret_keys
from .manifests.templates import storage_source
from .program import backup_program
from .steps import backups, driver_of, lineage_of, site_in

_LOOK_AGAIN_SECONDS = 60


def reconcile(ctx: Pass) -> None:
    schedules = schedules_of(ctx.cluster)
    _cover_break(ctx, schedules)
    if not schedules:
        remove_schedules(ctx, COMPONENT, state_keys.BACKUP_SCHEDULES)
        return
    ctx.remember(state_keys.BACKUP_SCHEDULES, True)
    program = backup_program()
    cron_jobs = [schedule_cron_job(ctx.cluster, program, schedule) for schedule in schedules]
    if any(_doubts_account(ctx, cron_job) for cron_job in cron_jobs):
        for obj in schedule_account(ctx.cluster):
            ctx.apply(obj)
    ctx.apply(schedule_files(ctx.cluster, program))
    for schedule, cron_job in zip(schedules, cron_jobs, strict=True):
        if trouble := lapse(schedule, ctx.apply(cron_job), backups(ctx), ctx.now):
            ctx.warning(Reason.SCHEDULED_BACKUP_MISSING, trouble)
        if lacking := _lacking_secret(ctx, schedule.storage):
            ctx.warning(
                Reason.BACKUP_SECRET_MISSING, f"schedule {schedule.name} cannot run: {lacking}"
            )
            ctx.wake_in(_LOOK_AGAIN_SECONDS)
        if not ctx.create_only:
            driver_of(ctx).expire(schedule, backups(ctx))
    ctx.prune(ctx.find(kinds.CRON_JOB, COMPONENT), keep=cron_jobs)


def remove_schedules(ctx: Pass, component: str, memory: state_keys.Key[bool]) -> None:
    """`memory` says that there were some, so that other clusters are spared the reads."""
    if ctx.recall(memory) and not ctx.create_only:
        ctx.prune([live for kind in SCHEDULE_KINDS for live in ctx.find(kind, component)])
        ctx.remember(memory, False)


def _cover_break(ctx: Pass, schedules: Sequence[Schedule]) -> None:
    """No backup from before a break leads to the data of today."""
    lineage = lineage_of(ctx)
    history = served_history(lineage)
    if not (lineage and history and break_before(history) and ctx.cluster.spec.backup.storages):
        return
    since = of_history(history, lineage, backups(ctx))
    if any(map(is_finished, since)) or is_restoring(ctx):
        return
    coming = name_of(since[0]) if since else _back_up_once(ctx, history, schedules)
    advice = f"backup {coming} is under way" if coming else "take one"
    ctx.warning(
        Reason.BACKUP_NEEDED,
        f"the data began a new history with {break_before(history)}, and has no backup since, "
        f"so no later point in time can be restored: {advice}",
    )


def _back_up_once(ctx: Pass, history: History, schedules: Sequence[Schedule]) -> str:
    """The name of the Backup, if one was asked for now."""
    if (
        not schedules
        or ctx.recall(state_keys.BACKUP_AFTER_BREAK) == history.uuid
        or site_in(ctx).obstacle
    ):
        return ""
    settings = ctx.cluster.spec.backup
    # A replay needs the backup in the same kind of storage as the binlogs.
    kind = settings.storages[settings.pitr.storage_name].type if settings.pitr.enabled else None
    storage = min((s.storage for s in schedules), key=lambda s: settings.storages[s].type != kind)
    backup = backup_after_break(history, ctx.name, ctx.namespace, storage)
    if refusal := ctx.jobs.perform([Write(f"created {describe(backup)}", "create", backup)]):
        ctx.warning(Reason.BACKUP_FAILED, f"backup {name_of(backup)}: {refusal}")
        return ""
    # The run may end with this pass, and the Job then needs no other.
    driver_of(ctx).advance(name_of(backup), site_in(ctx))
    ctx.remember(state_keys.BACKUP_AFTER_BREAK, history.uuid)
    return name_of(backup)


def _lacking_secret(ctx: Pass, storage: str) -> str:
    for name, key in secret_keys(storage_source(ctx.cluster.spec.backup.storages[storage])):
        if ctx.get(kinds.SECRET, name) is None:
            return f"Secret {name} of storage {storage} does not exist"
        if key not in ctx.secret(name):
            return f"Secret {name} of storage {storage} has no key {key}"
    return ""


def _doubts_account(ctx: Pass, desired: Object) -> bool:
    """A run that has succeeded with the same rights proves the account, and saves three reads."""
    live = ctx.get(kinds.CRON_JOB, name_of(desired))
    return (
        live is None
        or annotations_of(live).get(RIGHTS) != annotations_of(desired)[RIGHTS]
        or has_open_run(live)
    )
