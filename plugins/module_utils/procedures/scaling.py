"""How many members to run now, on the way to the number that is wanted."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from .members import SERVING, Member, Phase


def safe_replicas(
    members: Sequence[Member], *, wanted: int, current: int, recorded: int, claimed: Collection[int]
) -> int:
    """`recorded` is the size at which the cluster last served; `claimed`, who has a volume."""
    beyond = [member for member in members if member.ordinal >= wanted]
    untouched = all(member.phase == Phase.MISSING and not member.has_volume for member in beyond)
    if wanted == 0 or (untouched and recorded <= wanted):
        return wanted
    staying = [member for member in members if member.ordinal < min(wanted, current)]
    if staying and all(member.phase in SERVING for member in staying):
        return wanted
    # A member beyond the wanted size may hold the only newest copy, or the quorum.
    crashed = any(member.phase in (Phase.CRASHED, Phase.EMPTY) for member in members)
    holders = [ordinal + 1 for ordinal in claimed if crashed and ordinal < recorded]
    return max(wanted, current, *holders)
