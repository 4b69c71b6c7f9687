"""Sets of transactions: MySQL's uuid:1-5:7, and MariaDB's domain-server-number."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

# The first and the last number of each unbroken run, in order.
Runs = list[tuple[int, int]]

_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_NUMBER = r"[1-9]\d*"
_MYSQL = re.compile(rf"{_UUID}(?:(?::[a-z_]\w*)?:{_NUMBER}(?:-{_NUMBER})?)+")
_MARIADB = re.compile(r"(0|[1-9]\d*)-(?:0|[1-9]\d*)-(0|[1-9]\d*)")


def parse_gtids(text: str) -> dict[str, Runs]:
    """By source, which is a UUID or a domain. Raises ValueError."""
    found: dict[str, Runs] = {}
    for part in filter(None, map(str.strip, text.lower().split(","))):
        if single := _MARIADB.fullmatch(part):
            found.setdefault(single[1], []).append((int(single[2]), int(single[2])))
            continue
        if not _MYSQL.fullmatch(part):
            raise ValueError(part)
        uuid, *fields = part.split(":")
        source = uuid
        for field in fields:
            first, _dash, last = field.partition("-")
            if not first.isdigit():
                source = f"{uuid}:{field}"
            elif int(last or first) < int(first):
                raise ValueError(part)
            else:
                found.setdefault(source, []).append((int(first), int(last or first)))
    return {source: merged(runs) for source, runs in found.items()}


def merged(runs: Iterable[Sequence[int]]) -> Runs:
    joined: Runs = []
    for first, last in sorted(map(tuple, runs)):
        if joined and first <= joined[-1][1] + 1:
            joined[-1] = (joined[-1][0], max(joined[-1][1], last))
        else:
            joined.append((first, last))
    return joined


def last_of(runs: Runs) -> int:
    return runs[-1][1] if runs else 0


def holds(runs: Runs, number: int) -> bool:
    return any(first <= number <= last for first, last in runs)


def first_hole(runs: Runs, start: int) -> tuple[int, int] | None:
    """The first numbers above `start` that are missing although later ones are there."""
    for first, last in runs:
        if first > start + 1:
            return start + 1, first - 1
        start = max(start, last)
    return None
