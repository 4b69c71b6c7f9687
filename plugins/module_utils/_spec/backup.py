"""A PerconaXtraDBClusterBackup."""

from __future__ import annotations

from dataclasses import dataclass

from .._base import kinds
from .._base.objects import Object
from .formats import Name
from .node import REQUIRED, Node, Unsupported, setting
from .resource import Resource, identity, raise_problems, read_spec
from .storages import ContainerOptions

UNSUPPORTED_AT_ROOT = dict.fromkeys(
    ["schedulerName", "priorityClassName"],
    Unsupported("has no effect here: set it in the cluster's spec.backup.storages"),
)


class BackupSpec(Node):
    pxc_cluster: Name = setting(REQUIRED, "Cluster to back up.")
    storage_name: str = setting(REQUIRED, "Entry of its `backup.storages` to write to.")
    container_options: ContainerOptions | None = setting(
        None, "Options of the backup tools, instead of the storage's."
    )
    active_deadline_seconds: int | None = setting(
        None, "Seconds that the Job may run. Default: the cluster's.", minimum=1
    )
    starting_deadline_seconds: int | None = setting(
        None, "Seconds to wait for the Job to be created. Default: the cluster's.", minimum=0
    )
    running_deadline_seconds: int | None = setting(
        None, "Seconds that the Job may take to start running. Default: the cluster's.", minimum=0
    )
    suspended_deadline_seconds: int | None = setting(
        None, "Seconds that the backup may stay suspended. Default: the cluster's.", minimum=0
    )


@dataclass(frozen=True)
class Backup(Resource):
    spec: BackupSpec


def parse_backup(resource: Object) -> Backup:
    """Raises SpecError with every problem."""
    spec, problems = read_spec(kinds.BACKUP, BackupSpec, resource, unsupported=UNSUPPORTED_AT_ROOT)
    raise_problems(kinds.BACKUP, resource, problems)
    return Backup(**identity(resource), spec=spec)
