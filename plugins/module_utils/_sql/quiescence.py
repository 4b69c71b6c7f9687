"""Making a member refuse its clients' queries. SET and SHOW, and so the probes, still work."""

from __future__ import annotations

import time

from .session import Session

_WRITING = ("Query", "Execute")
_LOOKS, _PAUSE_SECONDS = 10, 0.1


def refuse(server: Session) -> None:
    server.query("SET GLOBAL wsrep_reject_queries = ALL")


def accept(server: Session) -> None:
    server.query("SET GLOBAL wsrep_reject_queries = NONE")


def refuses_queries(server: Session) -> bool:
    return server.variable("wsrep_reject_queries") != "NONE"


def is_quiet(server: Session, members: int) -> bool:
    """Whether no statement can still commit, here or on a member beyond those that were told."""
    [size] = server.query("SHOW GLOBAL STATUS LIKE 'wsrep_cluster_size'")
    if not refuses_queries(server) or int(size["Value"]) != members:
        return False
    for _ in range(_LOOKS):
        running = (row for row in server.query("SHOW PROCESSLIST") if row["Command"] in _WRITING)
        if all(str(row["Info"] or "SHOW").upper().startswith("SHOW") for row in running):
            return True
        time.sleep(_PAUSE_SECONDS)
    return False
