"""What a volume holds: a dict from path to text, to a value that scripts cannot read, or to None
for a folder. The tables are one such value.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

ZERO_UUID = "00000000-0000-0000-0000-000000000000"
TABLES, GRASTATE, GVWSTATE, TRANSFER = "ibdata1", "grastate.dat", "gvwstate.dat", "sst_in_progress"
# How many of the tables' transactions were made before this volume's binlogs begin.
BINLOG_START = "binlog.index"


class Transaction(NamedTuple):
    uuid: str
    seqno: int
    # Of its GTID.
    number: int
    time: int
    # Sets of rows are bits of an integer.
    rows: int


@dataclass(frozen=True)
class Data:
    uuid: str = ZERO_UUID
    seqno: int = -1
    rows: int = 0
    log: tuple[Transaction, ...] = ()
    # It was unpacked from a backup, and no server has run on it.
    unpacked: bool = False
    lacks_table: bool = False

    def __deepcopy__(self, _memo):
        return self

    def following(self, head):
        """After all that the primary ordered since this position, as Galera goes by number."""
        if head.log[: len(self.log)] == self.log:
            return head
        later = tuple(t for t in head.log if t.uuid == self.uuid and t.seqno > self.seqno)
        return replace(self.after(*later), seqno=head.seqno)

    def after(self, *transactions):
        rows = self.rows
        for transaction in transactions:
            rows |= transaction.rows
        return replace(self, rows=rows, log=self.log + transactions)


# The starts of the cluster from this volume: when, and after how many transactions.
LONE_STARTS = "started-alone"


class SavedState(NamedTuple):
    uuid: str = ZERO_UUID
    seqno: int = -1
    safe_to_bootstrap: int = 1


def saved_state(files):
    fields = dict(line.split(":") for line in files.get(GRASTATE, "").splitlines() if ":" in line)
    if not fields:
        return None
    return SavedState(
        fields["uuid"].strip(), int(fields["seqno"]), int(fields["safe_to_bootstrap"])
    )


def save_state(files, state):
    files[GRASTATE] = (
        "# GALERA saved state\nversion: 2.1\n"
        "uuid:    {}\nseqno:   {}\nsafe_to_bootstrap: {}\n".format(*state)
    )


def fill(files, data):
    files.update({"mysql": None, TABLES: data, BINLOG_START: len(data.log)})


def empty(files):
    """As a state transfer does: of what the model knows, only Galera's own files stay."""
    for path in files.keys() - {GRASTATE, GVWSTATE}:
        del files[path]


def rows_on(files):
    """Also those of data that was set aside, but not of a backup, which its store still has."""
    rows = 0
    for content in files.values():
        if type(content) is Data and not content.unpacked:
            rows |= content.rows
    return rows


def binlog_name(transactions, *, later=False):
    """Of the file that ends after this many transactions, or of the one that follows it."""
    return f"binlog.{2 * transactions + later:06}"
