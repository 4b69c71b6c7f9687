"""What a Restore asks for, looked up once, so that no later edit or deletion changes its course."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..objects import Object

# On everything that is made for a restore: the Restore's UID.
RESTORE_OF = "pxc.k8s/restore-uid"
UNSAFE_PITR = "percona.com/unsafe-pitr"


@dataclass(frozen=True, kw_only=True)
class Plan:
    name: str
    uid: str
    # As backup_storage.py takes it.
    source: Object
    options: Object | None = None
    resources: Object = field(default_factory=dict)
    headless: bool = False
    # The type, date and gtid of a point in time, and the storage that has the binlogs.
    target: Object | None = None
    binlogs: Object | None = None
    despite_gaps: bool = False
    # Whether the store is asked for the mark of a gap before the download.
    check_gap_mark: bool = False


def object_name(prefix: str, restore: str, cluster: str) -> str:
    return f"{prefix}-{restore}-{cluster}"
