"""Noticing what no event announces: a member that freezes, stalls or leaves while its pod is Ready.

A look logs in and reads the whole namespace. So between looks one session with each member stays
open, and two small queries on it tell whether a look is called for.
"""

from __future__ import annotations

import time
from contextlib import suppress

from .._base.objects import name_of
from .._core.context import Pass
from .._core.sessions import session
from .._features.health.decisions.vitals import Vitals, calls_for_a_look
from .._features.health.sql import read_vitals
from .._sql.errors import SqlError


class Pulse:
    def __init__(self, ctx: Pass) -> None:
        """`ctx` is a pass that has ended. Nothing of it is kept."""
        ctx.forget_all()
        with ctx.cleanup:
            self._sessions = {name_of(pod): session(ctx, pod) for pod in ctx.pods("pxc")}
            for member in self._sessions.values():
                member.galera_status()
            self._last = self._read()
            self._cleanup = ctx.cleanup.pop_all()
        # The position in the record, as of the last look.
        self.recorded: int | None = None
        self._asked_at = time.monotonic()
        # Of the last reading, in seconds of CPU.
        self.cost = 0.0

    def is_steady(self) -> bool:
        began = time.thread_time()
        with suppress(SqlError):
            earlier, self._last = self._last, self._read()
            self.cost = time.thread_time() - began
            return not calls_for_a_look(earlier, self._last)
        return False

    def wants_note(self, gap: float) -> bool:
        """Whether the record is behind. True at most once in `gap` seconds."""
        position, now = max(seen.committed for seen in self._last.values()), time.monotonic()
        if self.recorded is None or position <= self.recorded or now < self._asked_at + gap:
            return False
        self._asked_at = now
        return True

    def close(self) -> None:
        self._cleanup.close()

    def _read(self) -> dict[str, Vitals]:
        return {name: read_vitals(member) for name, member in self._sessions.items()}
