"""Which Backups a schedule makes, which of them it keeps, and whether it is keeping up."""

from __future__ import annotations

import re
import zlib
from collections.abc import Collection, Iterable
from datetime import datetime, timedelta

from ...._base import kinds
from ...._base.objects import Object, condition_of, dig, is_terminating, labels_of, name_of
from ...._base.requests import FAILED, SUCCEEDED, is_finished, state_of
from ...._core.decisions.writes import Write, delete
from ..manifests.setup import SCHEDULED_BY, Schedule
from .record import asked_at
from .terms import DELETE_DATA, drop_finalizers

# The condition in which a restore drill records whether a backup could be restored.
VERIFIED = "Verified"

_ANCESTOR_LABELS = ("percona.com/backup-ancestor", "ancestor")
_START_PATIENCE = timedelta(seconds=45)


def scheduled_backup(schedule: Schedule, namespace: str, run: str, now: datetime) -> Object:
    """Named as by Percona's operator, which does not pad the date's numbers."""
    storage = re.sub("[^a-z0-9-]", "-", schedule.storage.lower())
    moment = "".join(map(str, now.timetuple()[:6]))
    name = f"cron-{schedule.cluster[:16]}-{storage[:16]}-{moment}-{_checksum(schedule.cron)}"
    return {
        "apiVersion": kinds.BACKUP.api_version,
        "kind": kinds.BACKUP.kind,
        "metadata": {
            "name": name,
            "namespace": namespace,
            "labels": schedule.labels,
            "annotations": {SCHEDULED_BY: run},
            "finalizers": schedule.finalizers,
        },
        "spec": {"pxcCluster": schedule.cluster, "storageName": schedule.storage},
    }


def _checksum(text: str) -> str:
    number, digits = zlib.crc32(text.encode()), ""
    while number:
        number, digit = divmod(number, 32)
        digits = "0123456789abcdefghijklmnopqrstuv"[digit] + digits
    return digits[:5]


def backups_of(schedule: Schedule, backups: Iterable[Object]) -> list[Object]:
    """Newest first. Labels of either spelling count, so a change of crVersion strands nothing."""
    ours = (
        backup
        for backup in backups
        if dig(backup, "spec", "pxcCluster") == schedule.cluster
        and schedule.ancestor in map(labels_of(backup).get, _ANCESTOR_LABELS)
    )
    return sorted(ours, key=lambda backup: (asked_at(backup), name_of(backup)), reverse=True)


def expired(schedule: Schedule, backups: Iterable[Object]) -> list[Object]:
    """The successful backups beyond the count, except the newest that no drill has failed."""
    if not schedule.keep:
        return []
    good = [
        backup
        for backup in backups_of(schedule, backups)
        if state_of(backup) == SUCCEEDED and not is_terminating(backup)
    ]
    trusted = (backup for backup in good if condition_of(backup, VERIFIED).get("status") != "False")
    last_resort = next(trusted, None)
    return [backup for backup in good[schedule.keep :] if backup is not last_resort]


def expiry(schedule: Schedule, due: Iterable[Object], restores: Collection[Object]) -> list[Write]:
    """Delete what has expired and is not being read; the setting of today decides on the data."""
    in_use = {
        dig(restore, *field)
        for restore in restores
        if not is_finished(restore)
        for field in (("spec", "backupName"), ("spec", "backupSource", "destination"))
    } - {None}
    writes: list[Write] = []
    for backup in due:
        drilling = condition_of(backup, VERIFIED).get("status") == "Unknown"
        if drilling or in_use & {name_of(backup), dig(backup, "status", "destination")}:
            continue
        if not schedule.finalizers:
            writes += drop_finalizers(backup, DELETE_DATA)
        writes.append(delete(backup, f"schedule {schedule.name} keeps {schedule.keep}"))
    return writes


def lapse(
    schedule: Schedule, cron_job: Object, backups: Iterable[Object], now: datetime
) -> str | None:
    """What shows that the schedule's last run has brought no backup."""
    newest = next(iter(backups_of(schedule, backups)), None)
    ran = dig(cron_job, "status", "lastScheduleTime")
    if ran and has_open_run(cron_job):
        started = datetime.fromisoformat(ran)
        answered = newest is not None and asked_at(newest) >= started
        under_way = dig(cron_job, "status", "active") and now - started < _START_PATIENCE
        if not answered and not under_way:
            why = f"see the pods of CronJob {name_of(cron_job)}"
            if newest and not is_finished(newest):
                why = f"the one before, {name_of(newest)}, has not ended"
            return f"schedule {schedule.name} has made no backup for its run of {ran}: {why}"
    if newest and state_of(newest) == FAILED:
        error = dig(newest, "status", "error", default="see its Job")
        return f"the last backup of schedule {schedule.name}, {name_of(newest)}, failed: {error}"
    return None


def has_open_run(cron_job: Object) -> bool:
    """Whether the CronJob's last run is still going, or has failed."""
    status = cron_job.get("status", {})
    return bool(status.get("lastScheduleTime", "") > status.get("lastSuccessfulTime", ""))
