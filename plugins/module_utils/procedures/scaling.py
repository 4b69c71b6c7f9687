"""How many members to run now, on the way to the number that is wanted."""

from __future__ import annotations

from collections.abc import Sequence

from .members import Member, Phase


def safe_replicas(members: Sequence[Member], *, wanted: int, current: int, recorded: int) -> int:
    """`recorded` is how many members the cluster had when it last served; 0 if it never did."""
    if wanted == 0 or recorded == 0:
        return wanted
    staying = [member for member in members if member.ordinal < min(wanted, current)]
    if staying and all(member.phase in (Phase.SYNCED, Phase.DONOR) for member in staying):
        return wanted
    # A member beyond the wanted size may hold the only newest copy, or the quorum.
    crashed = any(member.phase in (Phase.CRASHED, Phase.EMPTY) for member in members)
    holders = [m.ordinal + 1 for m in members if crashed and m.has_volume and m.ordinal < recorded]
    return max(wanted, current, *holders)
