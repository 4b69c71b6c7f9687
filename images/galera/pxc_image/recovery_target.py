"""Which stored transactions a point-in-time recovery applies."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime

from .binlog import FORMAT_DESCRIPTION, MAGIC, Event, Gtid, anonymous_start, has_checksums
from .program import ImageError


@dataclass(frozen=True)
class Target:
    before_time: float = float("inf")
    before_number: float = float("inf")
    skipped: frozenset[int] = frozenset()

    @classmethod
    def parse(cls, kind: str, date: str, gtids: str, backup: Gtid) -> "Target":
        if kind == "latest":
            return cls()
        if kind == "date":
            try:
                moment = datetime.strptime(date, "%Y-%m-%d %H:%M:%S")
            except ValueError:
                raise ImageError(f"the date {date!r} is not like 2025-12-31 23:59:59") from None
            return cls(before_time=moment.replace(tzinfo=UTC).timestamp())
        if kind == "transaction":
            return cls(before_number=_number_after(backup, gtids))
        if kind == "skip":
            return cls(skipped=frozenset(_number_after(backup, text) for text in gtids.split(",")))
        raise ImageError(f"the recovery type {kind!r} is not latest, date, transaction or skip")

    @property
    def named_numbers(self) -> set[float]:
        return {self.before_number, *self.skipped} - {float("inf")}


def _number_after(backup: Gtid, text: str) -> int:
    gtid = Gtid.parse(text)
    if gtid.domain != backup.domain:
        raise ImageError(f"{text} is not of the backed-up cluster, whose domain is {backup.domain}")
    if gtid.number <= backup.number:
        raise ImageError(f"the backup already holds {text}: restore an earlier one")
    return gtid.number


@dataclass
class Replay:
    """Passes each wanted transaction once, although binlogs of different members overlap."""

    target: Target
    position: Gtid
    applied: int = 0
    finished: bool = False

    def select(self, events: Iterable[Event]) -> Iterator[bytes]:
        """One binlog, cut down to its wanted transactions."""
        yield MAGIC
        wanted = checksum = False
        for event in events:
            if event.kind == FORMAT_DESCRIPTION:
                checksum = has_checksums(event)
                yield event.raw
            elif gtid := event.gtid:
                wanted = self._advance(gtid, event.time)
                if self.finished:
                    return
                if wanted:
                    self.applied += 1
                    yield anonymous_start(event, checksum=checksum)
            elif wanted:
                yield event.raw

    def _advance(self, gtid: Gtid, time: int) -> bool:
        if gtid.domain != self.position.domain or gtid.number <= self.position.number:
            return False
        if gtid.number >= self.target.before_number or time >= self.target.before_time:
            self.finished = True
            return False
        self.position = gtid
        return gtid.number not in self.target.skipped
