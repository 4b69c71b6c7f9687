"""What a store holds for a replay, how far the replay must therefore get, and whether it can."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple

from ...._base.errors import PxcError
from ...._base.objects import Object, timestamp
from ...binlogs.decisions.chain import Span, spans_of
from ...binlogs.decisions.gaps import target_time
from ...binlogs.decisions.gtids import Runs, first_hole, last_of, merged, parse_gtids


class Survey(NamedTuple):
    # The backup's Galera position.
    history: str = ""
    seqno: int = 0
    # On MariaDB the backup's last GTID, and every span from there on. On MySQL only the spans
    # around the target.
    domain: str = ""
    start: int = 0
    spans: tuple[Span, ...] = ()
    # The server UUIDs of running members. Percona's collector writes under those too.
    local: tuple[str, ...] = ()

    @property
    def other_histories(self) -> set[str]:
        """What shares a file with the backup's history was written beside it, on its members."""
        times = {span.time for span in self.spans if span.history == self.history}
        beside = {span.history for span in self.spans if span.time in times}
        return {span.history for span in self.spans} - {self.history, *beside, *self.local}

    def runs(self, history: str) -> Runs:
        return merged((span.first, span.last) for span in self.spans if span.history == history)


@dataclass(frozen=True, kw_only=True)
class Goal:
    """What the result of a replay is measured against."""

    history: str = ""
    domain: str = ""
    start: int = 0
    # The last transaction of the history that is known to precede the target.
    least: int = 0
    # The last transaction of the data that is replaced, if that is of the same history.
    old_end: int | None = None
    stored: dict[str, Runs] = field(default_factory=dict)
    other_histories: list[str] = field(default_factory=list)
    local: list[str] = field(default_factory=list)


def read_survey(output: str) -> Survey:
    """Of the script in manifests/survey.py."""
    lines = [line.split() for line in output.splitlines() if line.strip()]
    backup = next((words for words in lines if words[0] == "backup"), None)
    if backup is None or lines[-1] != ["end"]:
        raise PxcError("the list of the stored binlogs is cut short")
    history, _colon, seqno = backup[1].strip("-").partition(":")
    domain, *_server, start = backup[2].split("-")
    spans = [span for kind, *words in lines if kind == "binlog" for span in spans_of(*words)]
    return Survey(history, int(seqno or 0), domain, int(start or 0), tuple(spans))


def runs_to_the_end(target: Object) -> bool:
    return target["type"] in ("latest", "skip")


def goal_of(survey: Survey, target: Object, old_end: int | None) -> Goal:
    own = [span for span in survey.spans if span.history == survey.history]
    if wanted := target_time(target):
        least = max((s.first - 1 for s in own if s.time < wanted.timestamp()), default=0)
    elif runs_to_the_end(target):
        least = max(last_of(survey.runs(survey.history)), old_end or 0)
    else:
        least = max(last_of(_named(survey, target)) - 1, 0)
    return Goal(
        history=survey.history,
        domain=survey.domain,
        start=survey.start,
        least=least,
        old_end=old_end,
        other_histories=sorted(survey.other_histories),
        local=list(survey.local),
        stored={history: survey.runs(history) for history in {s.history for s in survey.spans}},
    )


def check_gtids(survey: Survey, target: Object, end: int | None, *, replica: bool) -> None:
    """Raises PxcError for a GTID that cannot be the target. `end` is the history's last."""
    gtid, source = target["gtid"], survey.domain or survey.history
    if source and set(parse_gtids(gtid)) - {source} and (survey.domain or not replica):
        like = f"{survey.domain}-SERVER-NUMBER" if survey.domain else f"{survey.history}:NUMBER"
        raise PxcError(f"{gtid} is not of the backup's history, whose GTIDs are like {like}")
    named = _named(survey, target)
    if named and named[0][0] <= survey.start:
        raise PxcError(f"the backup already holds {gtid}: restore an earlier one")
    if named and end is not None and last_of(named) > end:
        raise PxcError(f"there is no transaction {gtid}: the last that is known has number {end}")


def hole_in(survey: Survey, goal: Goal) -> str:
    hole = first_hole(survey.runs(survey.history), survey.start) if survey.domain else None
    if hole is None or hole[0] > goal.least:
        return ""
    return f"the binlogs after this backup have a gap: transactions {hole[0]} to {hole[1]} are gone"


def shortfall(survey: Survey, goal: Goal) -> str:
    """For when no more will be uploaded."""
    stored = last_of(survey.runs(survey.history))
    if not survey.history:
        return "neither the backup's sst_info nor a Backup says which history it is of"
    if not stored:
        return f"the storage has no binlogs that continue the backup's history {survey.history}"
    if goal.least <= stored:
        return ""
    return (
        f"the last {goal.least - stored} transactions before the target were never uploaded: "
        f"the cluster has reached number {goal.least}, and {stored_end(survey)}. "
        "Let the collector run, and stop any client that writes past the proxies"
    )


def rolled_back(survey: Survey, goal: Goal) -> str:
    """A volume that went back unnoticed uses numbers again, which the collector then skips."""
    stored = last_of(survey.runs(survey.history))
    if goal.old_end is None or stored <= goal.old_end:
        return ""
    return (
        f"the cluster is at number {goal.old_end}, but {stored_end(survey)}: its data has gone "
        "back since, and a replay would drop what was written after that. Take a backup first"
    )


def successor_in(survey: Survey, target: Object) -> str:
    """The store may show a break of history that no record does, as in another cluster."""
    wanted = target_time(target)
    begun: dict[str, int] = {}
    for span in sorted(survey.spans, key=lambda span: -span.time):
        begun[span.history] = span.time
    ended = max((s.time for s in survey.spans if s.history == survey.history), default=None)
    later = [
        (time, history)
        for history, time in begun.items()
        if history in survey.other_histories and ended is not None and time > ended
    ]
    if not later or not (wanted.timestamp() > min(later)[0] if wanted else runs_to_the_end(target)):
        return ""
    time, history = min(later)
    return (
        f"the backup's history has ended: {stored_end(survey)}, and from {_moment(time)} on they "
        f"are of history {history}. Choose a backup from after that, or an earlier time"
    )


def unknown_end(survey: Survey, reached: int | None) -> str:
    """`reached` is the Galera position that the cluster was last seen at."""
    ahead = f"about {max(reached - survey.seqno, 0)} commits" if reached else "an unknown way"
    stored = max(last_of(survey.runs(survey.history)) - survey.start, 0)
    counted = f" ({stored} past the backup)" if survey.domain else ""
    return (
        "no member serves that could upload the last binlogs, so the old data may hold more than a "
        f"replay gives: it was last seen {ahead} past the backup, and {stored_end(survey)}"
        f"{counted}. Start it first if you can"
    )


def stored_end(survey: Survey) -> str:
    own = [span for span in survey.spans if span.history == survey.history]
    if not own:
        return "none of its binlogs is stored"
    last = max(own, key=lambda span: span.last)
    return f"the stored binlogs end with number {last.last}, in a file from {_moment(last.time)}"


def _named(survey: Survey, target: Object) -> Runs:
    return parse_gtids(target["gtid"]).get(survey.domain or survey.history, [])


def _moment(seconds: int) -> str:
    return timestamp(datetime.fromtimestamp(seconds, UTC))
