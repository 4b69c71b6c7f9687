"""Reading MariaDB's binlog format, as far as it takes to tell transactions apart."""

import re
import struct
import zlib
from collections.abc import Iterator
from typing import IO, NamedTuple

from .program import ImageError

MAGIC = b"\xfebin"
FORMAT_DESCRIPTION = 15

_QUERY = 2
_GTID = 162
# Stop, rotate, binlog checkpoint and GTID list: about the file, not part of a transaction.
_BOOKKEEPING = {3, 4, 161, 163}
_HEADER = struct.Struct("<IBIIIH")
_GTID_BODY = struct.Struct("<QIB")
_STANDALONE = 1


class Gtid(NamedTuple):
    domain: int
    number: int

    @classmethod
    def parse(cls, text: str) -> "Gtid":
        if not (match := re.fullmatch(r"(\d+)-\d+-(\d+)", text.strip())):
            raise ImageError(f"{text!r} is not a MariaDB GTID (domain-server-number)")
        return cls(int(match[1]), int(match[2]))


class Event(NamedTuple):
    time: int
    kind: int
    raw: bytes

    @property
    def gtid(self) -> Gtid | None:
        """Set on the event that opens a transaction."""
        if self.kind != _GTID:
            return None
        number, domain, _ = _GTID_BODY.unpack_from(self.raw, _HEADER.size)
        return Gtid(domain, number)


def events(file: IO[bytes]) -> Iterator[Event]:
    if file.read(len(MAGIC)) != MAGIC:
        raise ImageError("a stored binlog is damaged: it does not start like one")
    while header := file.read(_HEADER.size):
        if len(header) == _HEADER.size:
            time, kind, _, size, _, _ = _HEADER.unpack(header)
            raw = header + file.read(max(size - _HEADER.size, 0))
        if len(header) < _HEADER.size or len(raw) != size:
            raise ImageError("a stored binlog is truncated")
        if kind not in _BOOKKEEPING:
            yield Event(time, kind, raw)


def has_checksums(format_description: Event) -> bool:
    return format_description.raw[-5] == 1


def anonymous_start(opening: Event, *, checksum: bool) -> bytes:
    """What opens the same transaction without its GTID, so that the server gives it a new one."""
    _, _, flags = _GTID_BODY.unpack_from(opening.raw, _HEADER.size)
    if flags & _STANDALONE:
        return b""
    time, _, server_id, _, end, _ = _HEADER.unpack_from(opening.raw)
    # No thread, duration, error, status or database.
    body = bytes(14) + b"BEGIN"
    size = _HEADER.size + len(body) + 4 * checksum
    event = _HEADER.pack(time, _QUERY, server_id, size, end, 0) + body
    return event + struct.pack("<I", zlib.crc32(event)) * checksum
