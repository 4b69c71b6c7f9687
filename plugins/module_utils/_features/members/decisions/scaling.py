"""How many members to run now, on the way to the number that is wanted."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from ...._core.decisions.members import ANSWERED, IN_PRIMARY, Member, Phase
from ...lineage.decisions.histories import Lineage


def safe_replicas(
    members: Sequence[Member], lineage: Lineage, *, wanted: int, current: int, kept: Collection[int]
) -> int:
    """`kept` are the members that have a claim."""
    if wanted == 0:
        return 0
    has_primary = any(member.phase in IN_PRIMARY for member in members)
    if lineage.known and not has_primary:
        # New members would only be more empty volumes for the recovery to doubt.
        wanted = min(wanted, max(lineage.members, current, max(kept, default=0) + 1))
    beyond = [member for member in members if member.ordinal >= wanted]
    untouched = all(member.phase == Phase.MISSING and not member.has_volume for member in beyond)
    if untouched and (lineage.members <= wanted or not (lineage.known or kept)):
        return wanted
    # A donor, as which a desynced member counts too, may be far behind.
    staying = [member for member in members if member.ordinal < min(wanted, current)]
    if staying and all(member.phase == Phase.SYNCED for member in staying):
        return wanted
    # A member beyond the wanted size may hold the only newest copy, or the quorum.
    crashed = not has_primary and any(member.phase in ANSWERED for member in members)
    return max(wanted, current, lineage.members if crashed or not current else 0)
