"""What a member says of its ability to commit, and what two such readings tell."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace


@dataclass(frozen=True, kw_only=True)
class Vitals:
    primary: bool = True
    # Galera's word for it, such as Synced or Donor/Desynced.
    state: str = "Synced"
    # Of its component. A backup's arbitrator counts too.
    group_size: int
    committed: int
    # Transactions that it has received and not begun to apply.
    queued: int = 0
    # All the time for which flow control has held its commits back.
    paused_ns: int = 0
    # It does so at this instant. Older servers do not tell.
    paused: bool = False
    read_only: bool = False
    rejects_queries: bool = False
    # A thread may be waiting for space, on a disk that need not be the data's.
    awaits_space: bool = False

    # The rest takes more than one reading.
    stuck: bool = False
    throttled: bool = False
    # Flow control never let up while it was watched.
    halted: bool = False
    disk_full: bool = False


def in_arrears(readings: Mapping[str, Vitals]) -> set[str]:
    """The members with work to do. Donors and joiners lag on purpose, and hold nobody up."""
    newest = max((vitals.committed for vitals in readings.values()), default=0)
    return {
        name
        for name, vitals in readings.items()
        if vitals.primary
        and vitals.state in ("Synced", "Joined")
        and (vitals.queued or vitals.committed < newest or vitals.awaits_space)
    }


def unmoved(earlier: Mapping[str, Vitals], later: Mapping[str, Vitals]) -> set[str]:
    """The members that had work at both readings, and committed none of it in between."""
    owing = in_arrears(earlier) & in_arrears(later)
    return {name for name in owing if earlier[name].committed == later[name].committed}


def still_paused(earlier: Mapping[str, Vitals], later: Mapping[str, Vitals]) -> set[str]:
    return {
        name
        for name in earlier.keys() & later.keys()
        if earlier[name].paused
        and later[name].paused
        and earlier[name].committed == later[name].committed
    }


def concluded(
    previous: Mapping[str, Vitals],
    last: Mapping[str, Vitals],
    full: Mapping[str, bool],
    halted: Collection[str],
) -> dict[str, Vitals]:
    """`full` has the members that stayed unmoved, and whether each one's data volume is full."""
    # A query that waits for room for a temporary file holds up nobody else.
    behind = in_arrears({name: replace(seen, awaits_space=False) for name, seen in last.items()})
    return {
        name: replace(
            vitals,
            stuck=name in full and (full[name] or name in behind),
            throttled=vitals.paused_ns > previous.get(name, vitals).paused_ns,
            halted=name in halted,
            disk_full=full.get(name, False),
        )
        for name, vitals in last.items()
    }


def calls_for_a_look(earlier: Mapping[str, Vitals], later: Mapping[str, Vitals]) -> bool:
    """Whether anything but ordinary work has happened between two readings."""

    def standing(readings: Mapping[str, Vitals]) -> list[object]:
        return [
            (seen.primary, seen.state, seen.group_size, seen.read_only, seen.rejects_queries)
            for seen in readings.values()
        ]

    return standing(earlier) != standing(later) or bool(unmoved(earlier, later))
