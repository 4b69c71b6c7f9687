"""Backup schedules: their CronJobs, their retention, and a word when one falls behind."""

from __future__ import annotations

from .. import kinds
from ..manifests.backup_schedule import (
    COMPONENT,
    RIGHTS,
    schedule_account,
    schedule_cron_job,
    schedule_files,
    schedules_of,
)
from ..manifests.scheduler import SCHEDULE_KINDS
from ..objects import Object, annotations_of, name_of
from ..passes.context import Pass
from ..procedures.backup_schedule import has_open_run, lapse
from ..scheduler import backup_run
from ..scheduler.program import program_of
from .backups import backups, driver_of


def reconcile(ctx: Pass) -> None:
    schedules = schedules_of(ctx.cluster)
    if not schedules:
        remove_schedules(ctx, COMPONENT, "backupSchedules")
        return
    ctx.remember("backupSchedules", True)
    program = program_of(backup_run)
    cron_jobs = [schedule_cron_job(ctx.cluster, program, schedule) for schedule in schedules]
    if any(_doubts_account(ctx, cron_job) for cron_job in cron_jobs):
        for obj in schedule_account(ctx.cluster):
            ctx.apply(obj)
    ctx.apply(schedule_files(ctx.cluster, program))
    for schedule, cron_job in zip(schedules, cron_jobs, strict=True):
        if trouble := lapse(schedule, ctx.apply(cron_job), backups(ctx), ctx.now):
            ctx.warning("ScheduledBackupMissing", trouble)
        if not ctx.create_only:
            driver_of(ctx).expire(schedule, backups(ctx))
    ctx.prune(ctx.find(kinds.CRON_JOB, COMPONENT), keep=cron_jobs)


def remove_schedules(ctx: Pass, component: str, memory: str) -> None:
    """`memory` says that there were some, so that other clusters are spared the reads."""
    if ctx.recall(memory) and not ctx.create_only:
        ctx.prune([live for kind in SCHEDULE_KINDS for live in ctx.find(kind, component)])
        ctx.remember(memory, None)


def _doubts_account(ctx: Pass, desired: Object) -> bool:
    """A run that has succeeded with the same rights proves the account, and saves three reads."""
    live = ctx.get(kinds.CRON_JOB, name_of(desired))
    return (
        live is None
        or annotations_of(live).get(RIGHTS) != annotations_of(desired)[RIGHTS]
        or has_open_run(live)
    )
