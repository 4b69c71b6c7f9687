"""Which transactions a server has."""

from __future__ import annotations

import re
from collections.abc import Collection

from ..._sql.dialects import MariaDb
from ..._sql.quoting import literal
from ..._sql.session import Session
from .decisions.gtids import last_of, parse_gtids

_GTID = re.compile(r"[0-9a-f-]{36}:\d+|\d+-\d+-\d+")
# Each start of a server leaves a file or two with no transaction.
_MOST_FILES = 20
_MOST_EVENTS = 50


def executed_gtids(server: Session) -> str:
    variable = "gtid_binlog_pos" if isinstance(server.dialect, MariaDb) else "gtid_executed"
    return str(server.value(f"SELECT @@GLOBAL.{variable}") or "")


def own_sources(server: Session) -> list[str]:
    """Under which it numbers its transactions: the cluster's, and then any that bypass Galera."""
    if isinstance(server.dialect, MariaDb):
        return [str(server.variable("wsrep_gtid_domain_id"))]
    cluster = server.query("SHOW GLOBAL STATUS LIKE 'wsrep_cluster_state_uuid'")
    return [*(row["Value"] for row in cluster), str(server.variable("server_uuid"))]


def first_logged_after(server: Session, binlogs: Collection[str]) -> int:
    """The number of the cluster's first transaction in a later file. 0 if it cannot be told."""
    names = [row["Log_name"] for row in server.query("SHOW BINARY LOGS")]
    start = next((place + 1 for place, name in enumerate(names) if name in binlogs), len(names))
    source = own_sources(server)[0]
    for name in names[start : start + _MOST_FILES]:
        for event in server.query(f"SHOW BINLOG EVENTS IN {literal(name)} LIMIT {_MOST_EVENTS}"):
            gtid = _GTID.search(event["Info"]) if event["Event_type"] == "Gtid" else None
            if gtid and (number := last_of(parse_gtids(gtid[0]).get(source, []))):
                return number
    return 0
