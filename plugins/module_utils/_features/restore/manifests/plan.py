"""What a Restore asks for, looked up once, so that no later edit or deletion changes its course."""

from __future__ import annotations

from dataclasses import dataclass, field

from ...._base.objects import Object

# On everything that is made for a restore: the Restore's UID.
RESTORE_OF = "pxc.k8s/restore-uid"


@dataclass(frozen=True, kw_only=True)
class Plan:
    name: str
    uid: str
    # As a Backup's status has it.
    source: Object
    # Its Backup, if the Restore names one.
    backup: str = ""
    options: Object | None = None
    resources: Object = field(default_factory=dict)
    headless: bool = False
    # The type, date and gtid of a point in time, and the storage that has the binlogs.
    target: Object | None = None
    binlogs: Object | None = None
    despite_gaps: bool = False
    despite_damage: bool = False
    # Whether the store is asked for the mark of a gap before the download.
    check_gap_mark: bool = False


def summary_of(plan: Plan) -> str:
    """The backup, and the point where the replay stops."""
    place, target = plan.source["destination"], plan.target
    backup = f"backup {plan.backup} ({place})" if plan.backup else f"backup {place}"
    if target is None:
        return f"{backup} with no binlogs"
    stops = {
        "latest": "to the latest transaction",
        "date": f"until just before {target['date']} UTC",
        "transaction": f"until just before transaction {target['gtid']}",
        "skip": f"to the latest transaction, except {target['gtid']}",
    }
    return f"{backup} with its binlogs {stops[target['type']]}"


def object_name(prefix: str, restore: str, cluster: str) -> str:
    return f"{prefix}-{restore}-{cluster}"
