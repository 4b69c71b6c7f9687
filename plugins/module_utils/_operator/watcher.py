"""The process beside the Operator SDK's runtime that decides when the roles run.

The runtime cannot see a pod turn unready or a Job end, and each of its runs costs seconds. So this
follows the API server's events, looks at the clusters concerned, and marks those with work to do.
"""

from __future__ import annotations

import argparse
import logging
import os
import queue
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial

from .._base.errors import PxcError
from .._base.objects import Object, describe
from .._core.context import Pass
from .._features.lineage.record import read_lineage
from .._kube.client import Client
from .._kube.watch import DELETED, RESET, Watch
from .agenda import Agenda, Key, Verdict, note_gap, pulse_gap
from .concerns import PARTS, RESOURCES, cluster_of, clusters_using, is_history
from .leadership import await_leadership
from .look import look_at
from .marks import is_marked, mark
from .pulse import Pulse

# A look can hang for seconds on a member that does not answer.
_LOOKS_AT_ONCE = 6


class Watcher:
    """Other threads only post to the inbox, so the state needs no lock."""

    def __init__(self, namespaces: Sequence[str], agenda: Agenda) -> None:
        self._namespaces = namespaces
        self._agenda = agenda
        self._client = Client()
        self._inbox: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._lookers = ThreadPoolExecutor(_LOOKS_AT_ONCE)
        self._resources: dict[str, Key] = {}
        self._pending: dict[Key, str] = {}
        self._feelers = ThreadPoolExecutor(_LOOKS_AT_ONCE)
        self._pulses: dict[Key, Pulse] = {}
        self._feeling: set[Key] = set()
        self._feel_at = 0.0

    def serve(self) -> None:
        for namespace in self._namespaces or [""]:
            for kind in RESOURCES:
                self._follow(Watch(self._client, kind, namespace or None), self._on_resource)
            for kind, labels in PARTS.items():
                events = Watch(
                    self._client, kind, namespace or None, labels=labels, metadata_only=True
                )
                self._follow(events, self._on_part)
        while True:
            now = time.monotonic()
            self._start_runs(now)
            for key in self._agenda.start_looks(now):
                self._lookers.submit(self._look, key, has_pulse=key in self._pulses)
            self._start_feeling(now)
            moments = [self._agenda.next_moment(now), *([self._feel_at] if self._pulses else [])]
            with suppress(queue.Empty):
                self._inbox.get(timeout=max(min(moments) - now, 0))()
                for _queued in range(self._inbox.qsize()):
                    self._inbox.get()()

    def _follow(
        self, events: Iterable[tuple[str, Object]], handle: Callable[[str, Object], None]
    ) -> None:
        def forward() -> None:
            for happened, obj in events:
                handler = self._on_reset if happened == RESET else handle
                self._inbox.put(partial(handler, happened, obj))

        threading.Thread(target=forward, daemon=True).start()

    def _on_reset(self, happened: str, scope: Object) -> None:
        """Deletions may have been missed."""
        for key in self._agenda.mentions(scope["metadata"]["namespace"]):
            self._agenda.wake(key, time.monotonic())

    def _on_resource(self, happened: str, resource: Object) -> None:
        key, uid, now = cluster_of(resource), resource["metadata"]["uid"], time.monotonic()
        if key is None:
            return
        self._agenda.wake(key, now)
        if happened == DELETED:
            self._resources.pop(uid, None)
            self._agenda.end_run(uid, now)
        else:
            self._resources[uid] = key
            self._agenda.note_mark(key, uid, now, marked=is_marked(resource))

    def _on_part(self, happened: str, part: Object) -> None:
        if happened != DELETED and is_history(part):
            return
        mentions = self._agenda.mentions(part["metadata"]["namespace"])
        for key in clusters_using(part, mentions, self._resources):
            self._agenda.wake(key, time.monotonic())

    def _look(self, key: Key, *, has_pulse: bool) -> None:
        def when_calm(ctx: Pass) -> None:
            lineage = read_lineage(ctx)
            recorded = lineage.known.seqno if lineage and lineage.known else None
            pulse = None if has_pulse else Pulse(ctx)
            self._inbox.put(partial(self._on_calm, key, pulse, recorded))

        try:
            # A client remembers which kinds are served, and is fenced by the Lease that it holds.
            with closing(Client()) as client:
                verdict = look_at(client, key, when_calm)
        except PxcError as error:
            verdict = Verdict(pending=str(error))
        except Exception as error:
            logging.exception("%s: the look failed", key)
            verdict = Verdict(pending=f"a {type(error).__name__} in the operator")
        self._inbox.put(partial(self._on_verdict, key, verdict))

    def _on_verdict(self, key: Key, verdict: Verdict) -> None:
        if verdict.pending != self._pending.pop(key, "") and not verdict.work:
            logging.info("%s: waits for: %s", key, verdict.pending or "nothing")
        if verdict.pending:
            self._pending[key] = verdict.pending
        self._agenda.end_look(key, verdict, time.monotonic())

    def _on_calm(self, key: Key, new: Pulse | None, recorded: int | None) -> None:
        if pulse := new or self._pulses.get(key):
            pulse.recorded, self._pulses[key] = recorded, pulse

    def _start_feeling(self, now: float) -> None:
        if now < self._feel_at:
            return
        self._feel_at = now + pulse_gap([pulse.cost for pulse in self._pulses.values()])
        for key in self._pulses.keys() - self._feeling:
            self._feeling.add(key)
            self._feelers.submit(self._feel, key, self._pulses[key])

    def _feel(self, key: Key, pulse: Pulse) -> None:
        steady = False
        try:
            steady = pulse.is_steady()
        finally:
            self._inbox.put(partial(self._on_pulse, key, steady=steady))

    def _on_pulse(self, key: Key, *, steady: bool) -> None:
        self._feeling.remove(key)
        if not steady:
            self._feelers.submit(self._pulses.pop(key).close)
        if not steady or self._pulses[key].wants_note(note_gap(len(self._pulses))):
            self._agenda.wake(key, time.monotonic())

    def _start_runs(self, now: float) -> None:
        for key, work in self._agenda.start_runs(now):
            steps = "; ".join(work.steps)
            logging.info("%s: run for %s, to have: %s", key, describe(work.resource), steps)
            try:
                mark(self._client, work.resource)
            except PxcError as error:
                logging.warning("%s: %s", key, error)
                self._agenda.end_run(work.resource["metadata"]["uid"], now)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workers", type=int, required=True, help="runs at a time")
    parser.add_argument("--resync", type=float, required=True, help="seconds between idle looks")
    parser.add_argument("--lease", required=True, help="the runtime's Lease for leader election")
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    threading.excepthook = _die
    namespaces = list(filter(None, os.environ["WATCH_NAMESPACE"].split(",")))
    await_leadership(arguments.lease)
    logging.info("watching %s", ", ".join(namespaces) or "all namespaces")
    Watcher(namespaces, Agenda(workers=arguments.workers, resync=arguments.resync)).serve()


def _die(failure: threading.ExceptHookArgs) -> None:
    """Without one of its watches the process would look well and miss events."""
    logging.critical("a thread failed", exc_info=failure.exc_value)
    os._exit(1)


if __name__ == "__main__":
    main()
