"""An open connection to one server, and what is often asked of a Galera member."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from .dialects import dialect_of
from .errors import SqlError
from .quoting import literal

with suppress(ImportError):
    import pymysql

Row = dict[str, Any]

_HOLDS_PASSWORD = re.compile("identified|password|credentials", re.IGNORECASE)
_QUOTED = re.compile("'.*'|'.*", re.DOTALL)
_NOT_CLIENTS = (
    "event_scheduler",
    "monitor",
    "operator",
    "replication",
    "system user",
    "unauthenticated user",
    "xtrabackup",
)


class GaleraStatus(NamedTuple):
    uuid: str
    last_committed: int
    primary: bool
    state: str
    drained: bool


@contextmanager
def translated_errors(where: str, statement: str = "") -> Iterator[None]:
    try:
        yield
    except pymysql.MySQLError as error:
        code = error.args[0] if error.args and isinstance(error.args[0], int) else 0
        text = str(error.args[-1] if error.args else "") or "the connection is closed"
        if _HOLDS_PASSWORD.search(statement):
            # Servers quote the part of a statement that they object to, whole or cut short.
            text = _QUOTED.sub("'...'", text)
        raise SqlError(f"{where}: {text} (error {code})", code) from None


class Session:
    def __init__(self, connection: pymysql.Connection[Any], where: str) -> None:
        self._connection = connection
        self.where = where
        # MariaDB 10 puts a made-up version first, for the sake of old replicas.
        self.version: str = connection.get_server_info().removeprefix("5.5.5-")
        self.dialect = dialect_of(self.version)

    def query(self, sql: str, args: Sequence[object] | None = None) -> list[Row]:
        with translated_errors(self.where, sql), self._connection.cursor() as cursor:
            cursor.execute(sql, args)
            return list(cursor.fetchall())

    def value(self, sql: str) -> Any:
        """The first column of the first row, or None."""
        return next((cell for row in self.query(sql) for cell in row.values()), None)

    def variable(self, name: str) -> str | None:
        """A global variable, or None if this engine has none of that name."""
        return self._show(f"VARIABLES LIKE {literal(name)}").get(name)

    def close(self) -> None:
        if self._connection.open:
            self._connection.close()

    def galera_status(self) -> GaleraStatus:
        # A causal read would wait for ever on a member outside the primary component.
        self.query("SET SESSION wsrep_sync_wait = 0")
        status = self._show("STATUS LIKE 'wsrep%'")
        return GaleraStatus(
            uuid=status["wsrep_local_state_uuid"],
            last_committed=int(status["wsrep_last_committed"]),
            primary=status["wsrep_cluster_status"] == "Primary",
            state=status["wsrep_local_state_comment"],
            drained=self.variable(self.dialect.drain_variable) != self.dialect.undrained,
        )

    def catch_up(self) -> None:
        """Return once this member has applied everything that the cluster has committed."""
        self.query("SET SESSION wsrep_sync_wait = 1")
        self.query("SELECT 1 FROM mysql.user LIMIT 1")
        self.query("SET SESSION wsrep_sync_wait = 0")

    def drain(self) -> None:
        """Fail the proxies' health check while still serving."""
        self.query(f"SET GLOBAL {self.dialect.drain_variable} = {self.dialect.drained}")

    def undrain(self) -> None:
        self.query(f"SET GLOBAL {self.dialect.drain_variable} = {self.dialect.undrained}")

    def client_sessions(self) -> int:
        """How many connections belong to applications."""
        return int(
            self.value(
                "SELECT COUNT(*) FROM information_schema.PROCESSLIST"
                " WHERE ID <> CONNECTION_ID() AND USER NOT LIKE 'mysql.%'"
                f" AND USER NOT IN ({', '.join(map(literal, _NOT_CLIENTS))})"
            )
        )

    def make_primary(self) -> None:
        """Declare this member's component the primary one."""
        self.query("SET GLOBAL wsrep_provider_options = 'pc.bootstrap=YES'")

    def _show(self, what: str) -> dict[str, str]:
        return {row["Variable_name"]: row["Value"] for row in self.query(f"SHOW GLOBAL {what}")}
