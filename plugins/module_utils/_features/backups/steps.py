"""A cluster's Backups. A pass moves them on, and never waits for one."""

from __future__ import annotations

from ..._base import kinds
from ..._base.objects import Object, dig, is_owned_by, is_terminating, name_of
from ..._base.reasons import Reason
from ..._base.requests import FAILED, is_finished, state_of
from ..._core.context import Pass
from ..._core.decisions.job_outcome import has_ended
from ..._core.workloads import live_workload
from ..lineage.decisions.histories import Lineage
from ..lineage.manifests.guard import history_name
from .decisions.history import readable_lineage
from .decisions.record import keep_record
from .decisions.taking import site_of
from .decisions.terms import BackupStep, Site, needs_work, newest_backup
from .driver import DELETIONS_AT_ONCE, BackupDriver
from .manifests.setup import job_name
from .manifests.templates import backup_setup

# A log line or a pod's event may be all that changes, and neither wakes the operator.
_LOOK_AGAIN_SECONDS = 10


def reconcile(ctx: Pass) -> None:
    _advance(ctx)
    _keep_records(ctx)


def finalize(ctx: Pass) -> None:
    """Backups outlive the cluster, but those being deleted still need its settings."""
    for backup, step in _advance(ctx):
        if is_terminating(backup) and step.waiting:
            ctx.waiting(Reason.DELETING_BACKUP, f"backup {name_of(backup)}: {step.waiting}")


def backups(ctx: Pass) -> list[Object]:
    """All of this cluster's, read once in a pass."""

    def read() -> list[Object]:
        # A label on the finished ones would also hide those that wait for their finalizer.
        listed = ctx.client.list(kinds.BACKUP, ctx.namespace)
        return [backup for backup in listed if dig(backup, "spec", "pxcCluster") == ctx.name]

    return ctx.once(kinds.BACKUP, read)


def running_backup(ctx: Pass) -> str | None:
    """The name of a backup that a member's restart would interrupt."""
    for backup in backups(ctx):
        if is_finished(backup) or is_terminating(backup):
            continue
        # The Backup's state is only as new as the last run that looked.
        job = ctx.get(kinds.JOB, job_name(backup, backup_setup(ctx.cluster)))
        if job and is_owned_by(job, backup) and not (has_ended(job) or job["spec"].get("suspend")):
            return name_of(backup)
    return None


def latest_backup(ctx: Pass) -> Object | None:
    """The successful Backup that was completed last."""
    return newest_backup(backups(ctx), ctx.name)


def driver_of(ctx: Pass) -> BackupDriver:
    return BackupDriver(ctx.jobs)


def lineage_of(ctx: Pass) -> Lineage | None:
    return readable_lineage(ctx.get(kinds.CONFIG_MAP, history_name(ctx.cluster)))


def site_in(ctx: Pass) -> Site:
    members, setup = live_workload(ctx, "pxc"), backup_setup(ctx.cluster)
    return site_of(ctx.resource | {"status": ctx.status}, members, setup, lineage_of(ctx))


def note_on(ctx: Pass, backup: Object, body: Object, subresource: str = "") -> None:
    ctx.note(lambda: backup.update(ctx.client.patch(backup, body, subresource=subresource)))


def _keep_records(ctx: Pass) -> None:
    """For Backups that someone else has ended, and for what became known of them later."""
    for backup in backups(ctx):
        if is_finished(backup) and not is_terminating(backup):
            for write in keep_record(backup):
                note_on(ctx, backup, write.body or {})


def _advance(ctx: Pass) -> list[tuple[Object, BackupStep]]:
    due = sorted(filter(needs_work, backups(ctx)), key=lambda b: b["metadata"]["creationTimestamp"])
    if not due:
        return []
    deleted = list(filter(is_terminating, due))[:DELETIONS_AT_ONCE]
    due = deleted + [backup for backup in due if not is_terminating(backup)]
    site = site_in(ctx)
    advanced = []
    for backup in due:
        after, step = driver_of(ctx).advance(name_of(backup), site)
        backups(ctx).remove(backup)
        if step.warning:
            ctx.warning(Reason.BACKUP_DATA_LEFT, step.warning)
        if after is None:
            continue
        backups(ctx).append(after)
        advanced.append((after, step))
        if step.deadline:
            ctx.wake_at(step.deadline)
        if step.waiting and not step.for_cluster:
            ctx.wake_in(_LOOK_AGAIN_SECONDS)
        if state_of(after) == FAILED and not is_terminating(after):
            ctx.warning(
                Reason.BACKUP_FAILED, f"backup {name_of(after)}: {after['status']['error']}"
            )
    return advanced
