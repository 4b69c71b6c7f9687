"""Whether a replay has reached its target, by what the server itself says it has executed."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from ...._base.objects import Object
from ...binlogs.decisions.gtids import Runs, first_hole, holds, last_of, merged, parse_gtids
from .survey import Goal

# No GTID says whether a cluster or one member alone wrote it, but members write few by themselves.
_MOST_LOCAL = 1000


class Replayed(NamedTuple):
    """The transactions of each source that the server had before the replay, and after it."""

    before: dict[str, Runs]
    after: dict[str, Runs]

    @property
    def grown(self) -> list[str]:
        return [source for source, runs in self.after.items() if runs != self.before.get(source)]


def replayed(goal: Goal, target: Object, before: str, after: str, own: Collection[str]) -> Replayed:
    """From the server's GTIDs. `own` are the sources under which it numbers new transactions."""
    earlier, later = parse_gtids(before), parse_gtids(after)
    if not all(map(str.isdigit, own)):
        others = {s: runs for s, runs in later.items() if s not in (*own, *goal.local)}
        return Replayed(earlier, others)
    # MariaDB numbers what it replays anew, so only the count tells. The listing shows holes.
    count = sum(last_of(later.get(s, [])) - last_of(earlier.get(s, [])) for s in own)
    count += sum(last - first + 1 for first, last in _skipped(target, goal.domain))
    return Replayed({goal.history: [(1, goal.start)]}, {goal.history: [(1, goal.start + count)]})


def foreign_sources(goal: Goal, result: Replayed) -> list[str]:
    """The other clusters or histories of which the replay has applied transactions."""
    return [
        source
        for source in result.grown
        if source.partition(":")[0] != goal.history
        and (source in goal.other_histories or last_of(result.after[source]) > _MOST_LOCAL)
    ]


def mixture(goal: Goal, sources: Collection[str]) -> str:
    """Of sources that were replayed. With no history known, one of them is the backup's."""
    strays = sorted(set(sources) - {goal.history})
    if len(strays) <= (0 if goal.history else 1):
        return ""
    return (
        f"the replay mixed in transactions of another history ({', '.join(strays)}), which do not "
        "continue this backup. Choose a later backup, or an earlier time"
    )


def missing(goal: Goal, target: Object, result: Replayed) -> str:
    """Which transactions before the target the data lacks, or may lack."""
    reached = {source: last_of(runs) for source, runs in result.after.items()}
    sources = [goal.history, *foreign_sources(goal, result)]
    for source in sources:
        covered = merged([*result.after.get(source, []), *_skipped(target, source)])
        if hole := first_hole(covered, last_of(result.before.get(source, []))):
            return (
                f"the replay left a gap: transactions {hole[0]} to {hole[1]} of {source} are gone"
            )
        reached[source] = last_of(covered)
    end = reached[goal.history]
    if end < goal.least:
        return (
            f"the replay ended with transaction {end}, which is {goal.least - end} short of "
            f"number {goal.least}"
        )
    if target["type"] == "transaction" and not goal.domain:
        for source, [(number, _same)] in parse_gtids(target["gtid"]).items():
            if reached.get(source, 0) != number - 1:
                last = f"{source}:{reached.get(source, 0)}"
                return f"the replay ended with {last}, and not just before {target['gtid']}"
    # Only a transaction that it has left out shows that the replay stopped at its time.
    stopped = any(holds(goal.stored.get(source, []), reached[source] + 1) for source in sources)
    complete = goal.old_end is not None and end >= goal.old_end
    if target["type"] == "date" and not (stopped or complete):
        return (
            f"the stored binlogs break off after transaction {end}, before {target['date']}, and "
            "nothing shows that there were no more until then. Choose an earlier time"
        )
    return ""


def _skipped(target: Object, source: str) -> Runs:
    return parse_gtids(target["gtid"]).get(source, []) if target["type"] == "skip" else []
