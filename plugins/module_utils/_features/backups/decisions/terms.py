"""The terms that the backup procedures share: what they are told, and what they answer."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from ...._base.objects import (
    Object,
    describe,
    dig,
    finalizers_of,
    is_owned_by,
    is_terminating,
    name_of,
    unchanged_since_read,
)
from ...._base.requests import SUCCEEDED, is_finished, state_of
from ...._core.decisions.job_outcome import JobView
from ...._core.decisions.writes import Write
from ..manifests.setup import DELETE_BACKUP, DELETE_S3_BACKUP, BackupSetup

# Scheduled drills run this file without it.
if TYPE_CHECKING:
    from ...lineage.decisions.histories import Lineage

DELETE_DATA = (DELETE_BACKUP, DELETE_S3_BACKUP)
# Percona's operator leaves these on what it was working on when it was retired.
_RELEASE_LOCK, _KEEP_JOB = "internal.percona.com/release-lock", "internal.percona.com/keep-job"
BACKUP_FINALIZERS = (*DELETE_DATA, _RELEASE_LOCK)


class BackupStep(NamedTuple):
    writes: tuple[Write, ...] = ()
    # With no writes: what the Backup waits for. Empty when nothing more will happen.
    waiting: str = ""
    # What the user has to know: data left behind, or a deletion that fails.
    warning: str = ""
    deadline: datetime | None = None
    # It waits because the cluster can take no backup now.
    for_cluster: bool = False


@dataclass(frozen=True)
class Site:
    """The cluster that a Backup names."""

    exists: bool
    # None while the cluster is missing or its spec is invalid.
    setup: BackupSetup | None
    # Why no backup may run now; empty if one may.
    obstacle: str
    lineage: Lineage | None = None


@dataclass(frozen=True)
class Facts:
    backup: Object
    site: Site
    now: datetime
    # Whatever bears the name of its Job, its claim, its lock and the Job that deletes its data.
    job: JobView | None = None
    claim: Object | None = None
    lock: Object | None = None
    removal: JobView | None = None
    # The Backup that the lock names, if it still exists.
    lock_holder: Object | None = None
    # For a deletion: the destinations of the namespace's other Backups.
    taken: frozenset[str] = frozenset()
    # Why the API server has just refused to create what the last step asked for.
    refusal: str = ""

    @property
    def own_job(self) -> JobView | None:
        return self.job if self.job and is_owned_by(self.job.job, self.backup) else None


def needs_work(backup: Object) -> bool:
    if is_terminating(backup):
        return any(name in BACKUP_FINALIZERS for name in finalizers_of(backup))
    return not is_finished(backup)


def record(backup: Object, done: str, status: Object) -> Write:
    body = {"metadata": unchanged_since_read(backup), "status": status}
    return Write(f"{done} backup {name_of(backup)}", "status", backup, body)


def drop_finalizers(live: Object, names: tuple[str, ...]) -> tuple[Write, ...]:
    kept = [name for name in finalizers_of(live) if name not in names]
    if kept == finalizers_of(live):
        return ()
    body = {"metadata": unchanged_since_read(live) | {"finalizers": kept}}
    return (Write(f"released {describe(live)}", "patch", live, body),)


def release_job(job: Object) -> tuple[Write, ...]:
    return drop_finalizers(job, (_KEEP_JOB,))


def is_usable(backup: Object) -> bool:
    return state_of(backup) == SUCCEEDED and not is_terminating(backup)


def newest_backup(backups: Iterable[Object], cluster: str, storage: str = "") -> Object | None:
    found = (
        backup
        for backup in filter(is_usable, backups)
        if backup["spec"]["pxcCluster"] == cluster
        and storage in ("", dig(backup, "spec", "storageName"))
    )
    return max(found, key=lambda b: dig(b, "status", "completed", default=""), default=None)
