"""A PerconaXtraDBClusterRestore."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Literal

from .._base import kinds
from .._base.objects import Object
from . import kubernetes_types as k8s
from .formats import Name
from .node import REQUIRED, Format, Node, setting
from .problems import Problem
from .resource import Resource, identity, raise_problems, read_spec
from .storages import AzureStorage, ContainerOptions, S3Storage, StorageType

PITR_DATE_FORMAT = "%Y-%m-%d %H:%M:%S"
_COPIED = "Lets a backup's status be pasted here whole; says nothing about where the data is."
UNSAFE_PITR = "percona.com/unsafe-pitr"
ACCEPT_DAMAGE = "pxc.k8s/accept-damage"


def _check_date(text: str) -> str:
    try:
        return datetime.strptime(text, PITR_DATE_FORMAT).strftime(PITR_DATE_FORMAT)
    except ValueError:
        raise ValueError("must be a time in UTC such as 2025-12-31 23:59:00") from None


PITRDate = Annotated[str, Format("time", _check_date)]


class BackupSource(Node):
    """The same fields as a backup's status."""

    destination: str = setting("", "The backup: `pvc/<claim>`, `s3://...` or `azure://...`.")
    storage_name: str = setting("", "Entry of the cluster's `backup.storages` that holds it.")
    storage_type: StorageType | None = setting(None, "Kind of storage.", json="storage_type")
    s3: S3Storage | None = setting(None, "The S3 bucket that holds it.")
    azure: AzureStorage | None = setting(None, "The Azure container that holds it.")
    verify_tls: bool | None = setting(None, "Check the store's certificate.", json="verifyTLS")
    pvc: k8s.ClaimSpec | None = setting(None, _COPIED)
    image: str = setting("", _COPIED)
    ssl_secret_name: str = setting("", _COPIED)
    ssl_internal_secret_name: str = setting("", _COPIED)
    vault_secret_name: str = setting("", _COPIED)
    state: str = setting("", _COPIED)
    error: str = setting("", _COPIED)
    completed: str = setting("", _COPIED)
    lastscheduled: str = setting("", _COPIED)
    latest_restorable_time: str = setting("", _COPIED)
    conditions: list[k8s.Condition] = setting(list, _COPIED)


class PointInTime(Node):
    type: Literal["latest", "date", "transaction", "skip"] = setting(
        REQUIRED, "Replay all binlogs, up to `date`, up to `gtid`, or all but `gtid`."
    )
    date: PITRDate = setting("", "Time in UTC to stop at, as `2025-12-31 23:59:00`.")
    gtid: str = setting("", "Transaction to stop before, or the set to skip.")
    backup_source: BackupSource | None = setting(None, "Where the binlogs are.")


class RestoreSpec(Node):
    pxc_cluster: Name = setting(REQUIRED, "Cluster whose data is replaced.")
    backup_name: Name = setting("", "Backup resource to restore.")
    backup_source: BackupSource | None = setting(None, "A backup that has no resource here.")
    pitr: PointInTime | None = setting(None, "Binlogs to replay on top of the backup.")
    container_options: ContainerOptions | None = setting(
        None, "Options of the restore tools, instead of the storage's."
    )
    resources: k8s.Resources = setting(dict, "Requests and limits of the restore's Jobs.")


@dataclass(frozen=True)
class Restore(Resource):
    spec: RestoreSpec


def parse_restore(resource: Object) -> Restore:
    """Raises SpecError with every problem."""
    spec, problems = read_spec(kinds.RESTORE, RestoreSpec, resource)
    raise_problems(kinds.RESTORE, resource, problems, _rule_problems(spec))
    return Restore(**identity(resource), spec=spec)


def _rule_problems(spec: RestoreSpec) -> Iterator[Problem]:
    if spec.backup_name and spec.backup_source:
        yield Problem("spec.backupSource", "cannot be given together with backupName")
    elif spec.backup_source and not spec.backup_source.destination:
        yield Problem("spec.backupSource.destination", "is required")
    elif not spec.backup_name and not spec.backup_source:
        yield Problem("spec.backupName", "is required, unless backupSource is given")
    if spec.pitr is None:
        return
    source = spec.pitr.backup_source
    if source and not (source.storage_name or source.s3 or source.azure):
        yield Problem("spec.pitr.backupSource", "needs one of storageName, s3 and azure")
    for name, types in (("date", ["date"]), ("gtid", ["transaction", "skip"])):
        if spec.pitr.type in types and not spec.pitr.is_given(name):
            yield Problem(f"spec.pitr.{name}", f"is required with type {spec.pitr.type}")
        elif spec.pitr.type not in types and spec.pitr.is_given(name):
            yield Problem(f"spec.pitr.{name}", f"has no effect with type {spec.pitr.type}")
