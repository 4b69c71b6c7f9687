"""Asking a member whether it can commit. Nothing here writes, or waits for replication."""

from __future__ import annotations

from ..._sql.session import Session
from .decisions.vitals import Vitals

# On a full disk MariaDB's threads say that they wait for space. MySQL's only stay in their commit.
HELD_UP = (
    "SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE STATE LIKE 'Waiting for%space'"
    " OR TIME >= 2 AND STATE IN ('waiting for handler commit', 'query end')"
)
_SETTINGS = (
    f"SELECT @@read_only AS read_only, @@wsrep_reject_queries AS rejects, ({HELD_UP}) AS waiting"
)


def read_vitals(member: Session) -> Vitals:
    """The session must have had its `galera_status` read, which turns causal reads off."""
    rows = member.query("SHOW GLOBAL STATUS LIKE 'wsrep%'")
    status = {row["Variable_name"].removeprefix("wsrep_"): row["Value"] for row in rows}
    [settings] = member.query(_SETTINGS)
    return Vitals(
        primary=status["cluster_status"] == "Primary",
        state=status["local_state_comment"],
        group_size=int(status["cluster_size"]),
        committed=int(status["last_committed"]),
        queued=int(status["local_recv_queue"]),
        paused_ns=int(status["flow_control_paused_ns"]),
        paused=status.get("flow_control_active") == "true",
        read_only=settings["read_only"] not in (0, "OFF"),
        rejects_queries=settings["rejects"] != "NONE",
        awaits_space=bool(settings["waiting"]),
    )
