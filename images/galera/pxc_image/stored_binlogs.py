"""Binlogs in an object store. Each cluster UUID is a history of its own.

A restore founds a new cluster that uses the same GTIDs again, so a GTID alone is ambiguous.
"""

import re
from typing import NamedTuple

from .object_store import Store


class StoredBinlog(NamedTuple):
    """Holds the cluster's transactions with numbers above `after`, up to `last`."""

    after: int
    last: int
    first_time: int
    cluster_uuid: str

    @property
    def name(self) -> str:
        return f"binlog_{self.first_time}_{self.cluster_uuid}_{self.after}_{self.last}"


def stored_binlogs(store: Store, cluster_uuid: str) -> list[StoredBinlog]:
    pattern = re.compile(rf"binlog_(\d+)_{re.escape(cluster_uuid)}_(\d+)_(\d+)")
    matches = filter(None, map(pattern.fullmatch, store.names("binlog_")))
    return sorted(StoredBinlog(int(m[2]), int(m[3]), int(m[1]), cluster_uuid) for m in matches)
