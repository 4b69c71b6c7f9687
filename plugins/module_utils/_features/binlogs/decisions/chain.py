"""Whether the stored binlogs follow one another, as the store itself shows it.

A collector's word of a gap goes with its container, and no pass may have looked before it went.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from typing import NamedTuple

from ...._base.errors import PxcError
from .gtids import parse_gtids

_BUNDLED_NAME = re.compile(r"binlog_(\d+)_([0-9a-f-]{36})_(\d+)_(\d+)")
_PERCONA_NAME = re.compile(r"binlog_(\d+)_\w+-gtid-set")


class Chain(NamedTuple):
    spans: tuple[Span, ...]
    # False if the store has later files than were read.
    is_whole: bool

    @property
    def last(self) -> int:
        """The number of the last transaction."""
        return max((span.last for span in self.spans), default=0)

    @property
    def last_gap(self) -> tuple[datetime, str] | None:
        """When the binlogs go on after it, and the last transaction before it."""
        gap, reached = None, None
        for span in self.spans:
            if reached is not None and span.first > reached + 1:
                gap = _start_of(span), f"{span.history}:{reached}"
            reached = max(reached or 0, span.last)
        return gap

    @property
    def end(self) -> datetime | None:
        """The start of the last file that was read."""
        return max(map(_start_of, self.spans), default=None)

    def last_before(self, moment: datetime) -> int:
        """The number of the last transaction in the files that were begun by then."""
        return max((span.last for span in self.spans if _start_of(span) < moment), default=0)

    def reaches_back_to(self, moment: datetime) -> bool:
        return any(span.first == 1 or _start_of(span) <= moment for span in self.spans)


def read_chain(output: str, history: str) -> Chain:
    """Of the script `LIST` in manifests/collector_scripts.py."""
    lines = [line.split() for line in output.splitlines() if line.strip()]
    spans = (span for kind, *words in lines if kind == "binlog" for span in spans_of(*words))
    own = tuple(sorted(span for span in spans if span.history == history))
    return Chain(own, ["more"] not in lines)


def read_around(
    moments: Iterable[datetime], read_from: Callable[[datetime], Chain | None]
) -> Chain | None:
    """The files on both sides of each moment. One listing may end before the next moment."""
    chain = Chain((), False)
    for moment in sorted(moments):
        if chain.is_whole or (chain.end and moment < chain.end):
            continue
        if (more := read_from(moment)) is None:
            return None
        chain = Chain(tuple(sorted({*chain.spans, *more.spans})), more.is_whole)
    return chain


class Span(NamedTuple):
    """Transactions of one history that one stored binlog holds, and when that file begins."""

    history: str
    first: int
    last: int
    time: int


def spans_of(name: str, gtid_set: str = "") -> list[Span]:
    """By a stored binlog's name, or that of Percona's `-gtid-set` object and its content."""
    if bundled := _BUNDLED_NAME.fullmatch(name):
        return [Span(bundled[2], int(bundled[3]) + 1, int(bundled[4]), int(bundled[1]))]
    percona = _PERCONA_NAME.fullmatch(name)
    try:
        sets = parse_gtids(gtid_set).items()
    except ValueError:
        raise PxcError(f"the stored object {name} holds no GTID set") from None
    return [Span(uuid, *run, int(percona[1])) for uuid, runs in sets if percona for run in runs]


def _start_of(span: Span) -> datetime:
    return datetime.fromtimestamp(span.time, UTC)
