"""When the watcher looks at each cluster, and whose run comes next. No I/O and no clock."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from .._base.objects import Object

# A burst of events costs one look in this many seconds.
SHORTEST_GAP = 1.0
# For what no event announces, such as a member's state in SQL.
LONGEST_WAIT = 30.0
LONGEST_BACK_OFF = 120.0
# A run that is silent for this long no longer holds a worker's place.
RUN_LIMIT = 180.0
# Between looks, the members' pulse is taken this often, or as often as this share of a core allows.
SHORTEST_PULSE_GAP = 5.0
PULSE_SHARE = 0.005
# A position that moves is noted by a look this often, but by no more looks than one in 2 seconds.
SHORTEST_NOTE_GAP = 30.0
_SECONDS_PER_NOTE = 2.0


def pulse_gap(costs: Collection[float]) -> float:
    """`costs` has the seconds of CPU that each cluster's pulse takes."""
    return max(SHORTEST_PULSE_GAP, sum(costs) / PULSE_SHARE)


def note_gap(clusters: int) -> float:
    return max(SHORTEST_NOTE_GAP, _SECONDS_PER_NOTE * clusters)


class Key(NamedTuple):
    namespace: str
    name: str

    def __str__(self) -> str:
        return f"{self.namespace}/{self.name}"


class Work(NamedTuple):
    """What a run is wanted for."""

    resource: Object
    steps: tuple[str, ...]
    # Equal for two looks between which nothing got further.
    situation: object
    has_members: bool


class Verdict(NamedTuple):
    work: Work | None = None
    # What the cluster waits for, or is blocked by.
    pending: str = ""
    wake_in: float | None = None
    # The texts in its spec, among which are the names of the objects that it reads.
    mentions: frozenset[str] = frozenset()
    exists: bool = True


@dataclass
class _Entry:
    look_at: float
    calm_since: float
    looked_at: float = float("-inf")
    looking: bool = False
    verdict: Verdict = field(default_factory=Verdict)
    work: Work | None = None
    run_from: float = 0.0
    tried: object = None
    tries: int = 0


@dataclass
class _Run:
    key: Key
    since: float
    # Until the watch has shown the mark, an event without it is older than the mark.
    seen: bool


class Agenda:
    def __init__(self, *, workers: int, resync: float) -> None:
        self._workers, self._resync = workers, resync
        self._entries: dict[Key, _Entry] = {}
        # By the UID of the marked resource.
        self._runs: dict[str, _Run] = {}

    def mentions(self, namespace: str | None) -> dict[Key, frozenset[str]]:
        return {
            key: entry.verdict.mentions
            for key, entry in self._entries.items()
            if namespace in (None, key.namespace)
        }

    def wake(self, key: Key, now: float) -> None:
        entry = self._entries.setdefault(key, _Entry(now, now))
        entry.look_at = min(entry.look_at, max(now, entry.looked_at + SHORTEST_GAP))
        entry.calm_since = now

    def note_mark(self, key: Key, uid: str, now: float, *, marked: bool) -> None:
        if marked:
            self._runs.setdefault(uid, _Run(key, now, seen=True)).seen = True
        elif uid in self._runs and self._runs[uid].seen:
            self.end_run(uid, now)

    def end_run(self, uid: str, now: float) -> None:
        if run := self._runs.pop(uid, None):
            self.wake(run.key, now)

    def start_looks(self, now: float) -> list[Key]:
        for uid in [uid for uid, run in self._runs.items() if now >= run.since + RUN_LIMIT]:
            self.end_run(uid, now)
        due = {key: entry for key, entry in self._at_rest().items() if entry.look_at <= now}
        for entry in due.values():
            entry.looking, entry.looked_at, entry.look_at = True, now, float("inf")
        return list(due)

    def end_look(self, key: Key, verdict: Verdict, now: float) -> None:
        entry = self._entries[key]
        if not (verdict.exists or verdict.pending) and entry.look_at == float("inf"):
            del self._entries[key]
            return
        if verdict.pending != entry.verdict.pending:
            entry.calm_since = now
        if verdict.work is None or verdict.work.situation != entry.tried:
            entry.tried, entry.tries = None, 0
        if entry.work is None or not entry.tries:
            # The same work again means that the last run failed at it.
            back_off = min(2.0**entry.tries - 1, LONGEST_BACK_OFF)
            entry.run_from = min(entry.run_from, now) if entry.work else now + back_off
        entry.looking, entry.verdict, entry.work = False, verdict, verdict.work
        delays = [self._resync]
        if verdict.wake_in is not None:
            delays.append(verdict.wake_in)
        if verdict.pending:
            delays.append(min((now - entry.calm_since) / 2, LONGEST_WAIT))
        entry.look_at = min(entry.look_at, now + max(min(delays), SHORTEST_GAP))

    def start_runs(self, now: float) -> list[tuple[Key, Work]]:
        """Clusters with running members go first, and else whoever has waited longest."""
        queue = sorted(
            ((key, e.work) for key, e in self._at_rest().items() if e.work and e.run_from <= now),
            key=lambda wish: (not wish[1].has_members, self._entries[wish[0]].run_from),
        )
        started = queue[: max(self._workers - len(self._runs), 0)]
        for key, work in started:
            entry = self._entries[key]
            entry.work, entry.tried, entry.tries = None, work.situation, min(entry.tries + 1, 10)
            self._runs[work.resource["metadata"]["uid"]] = _Run(key, now, seen=False)
        return started

    def next_moment(self, now: float) -> float:
        """When something will be due even if no event comes."""
        moments = [now + self._resync, *(run.since + RUN_LIMIT for run in self._runs.values())]
        for entry in self._at_rest().values():
            moments.append(entry.look_at)
            if entry.work and entry.run_from > now:
                moments.append(entry.run_from)
        return min(moments)

    def _at_rest(self) -> dict[Key, _Entry]:
        running = {run.key for run in self._runs.values()}
        return {k: e for k, e in self._entries.items() if not e.looking and k not in running}
