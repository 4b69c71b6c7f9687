"""Which transactions the Galera image's `pitr recover` applies."""

import io
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from images.galera.pxc_image.binlog import MAGIC, Gtid, events
from images.galera.pxc_image.program import ImageError
from images.galera.pxc_image.recovery_target import Replay, Target

DOMAIN = 7
BACKUP = Gtid(DOMAIN, 2)
NOON = 1_700_049_600
ROWS = 23


def event(kind, body, time=0):
    return struct.pack("<IBIIIH", time, kind, 1, 19 + len(body), 0, 0) + body


def binlog(numbers, domain=DOMAIN):
    """Transaction n happens n seconds after noon and writes one row: its own number."""
    content = MAGIC + event(15, bytes(5))
    for number in numbers:
        content += event(162, struct.pack("<QIB", number, domain, 0), NOON + number)
        content += event(ROWS, bytes([number]))
    return content


def rows_applied(target, *files):
    replay, rows = Replay(target, BACKUP), []
    for file in files:
        selected = b"".join(replay.select(events(io.BytesIO(file))))
        rows += [each.raw[-1] for each in events(io.BytesIO(selected)) if each.kind == ROWS]
    return rows


@pytest.mark.parametrize(
    ("kind", "date", "gtids", "expected"),
    [
        ("latest", "", "", [3, 4, 5, 6]),
        ("date", "2023-11-15 12:00:05", "", [3, 4]),
        ("transaction", "", "7-7-6", [3, 4, 5]),
        ("transaction", "", "7-7-3", []),
        ("skip", "", "7-7-3, 7-7-5", [4, 6]),
    ],
)
def test_targets(kind, date, gtids, expected):
    target = Target.parse(kind, date, gtids, BACKUP)
    assert rows_applied(target, binlog([1, 2, 3, 4]), binlog([5, 6])) == expected


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(1, 5)), min_size=1, max_size=8))
def test_overlapping_binlogs_apply_each_transaction_once(steps):
    files, last = [], BACKUP.number
    for overlap, new in steps:
        files.append(binlog(range(max(last - overlap, 0) + 1, last + new + 1)))
        last += new
    assert rows_applied(Target(), *files) == list(range(BACKUP.number + 1, last + 1))


def test_a_members_local_writes_are_left_out():
    assert rows_applied(Target(), binlog([9], domain=700), binlog([3])) == [3]


@pytest.mark.parametrize(
    ("kind", "date", "gtids", "cause"),
    [
        ("transaction", "", "7-7-2", "already holds"),
        ("skip", "", "8-8-5", "not of the backed-up cluster"),
        ("transaction", "", "3e11fa47-71ca-11e1-9e33-c80aa9429562:5", "not a MariaDB GTID"),
        ("date", "yesterday", "", "is not like"),
        ("soon", "", "", "recovery type"),
    ],
)
def test_impossible_targets_are_refused(kind, date, gtids, cause):
    with pytest.raises(ImageError, match=cause):
        Target.parse(kind, date, gtids, BACKUP)


@pytest.mark.parametrize("missing", [1, 10, 30])
def test_a_truncated_binlog_is_refused(missing):
    with pytest.raises(ImageError, match="truncated"):
        rows_applied(Target(), binlog([3, 4])[:-missing])
