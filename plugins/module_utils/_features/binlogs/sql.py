"""Which transactions a server has."""

from __future__ import annotations

from ..._sql.dialects import MariaDb
from ..._sql.session import Session


def executed_gtids(server: Session) -> str:
    variable = "gtid_binlog_pos" if isinstance(server.dialect, MariaDb) else "gtid_executed"
    return str(server.value(f"SELECT @@GLOBAL.{variable}") or "")


def own_sources(server: Session) -> list[str]:
    """Under which it numbers its transactions: the cluster's, and then any that bypass Galera."""
    if isinstance(server.dialect, MariaDb):
        return [str(server.variable("wsrep_gtid_domain_id"))]
    cluster = server.query("SHOW GLOBAL STATUS LIKE 'wsrep_cluster_state_uuid'")
    return [*(row["Value"] for row in cluster), str(server.variable("server_uuid"))]
