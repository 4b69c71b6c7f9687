"""What a restore asks of a server: which transactions it has, and whether its tables open."""

from __future__ import annotations

from collections.abc import Sequence

from ..._sql.dialects import MariaDb
from ..._sql.errors import SqlError
from ..._sql.quoting import identifier
from ..._sql.session import Session
from ..binlogs.sql import executed_gtids

Table = tuple[str, str]

# Naming more columns would have MariaDB open each table, and leave out those that it cannot.
_LISTED = """SELECT table_schema AS db, table_name AS name FROM information_schema.tables
WHERE table_type NOT LIKE '%VIEW' AND table_schema <> 'performance_schema'"""
# MariaDB's list is that of the files. InnoDB has its own, in the spelling of file names.
_KNOWN_TO_INNODB = """SELECT
  CONVERT(CONVERT(BINARY SUBSTRING_INDEX(name, '/', 1) USING filename) USING utf8mb4) AS db,
  CONVERT(CONVERT(BINARY SUBSTRING_INDEX(SUBSTRING_INDEX(name, '/', -1), '#', 1) USING filename)
    USING utf8mb4) AS name
FROM information_schema.innodb_sys_tables
WHERE name LIKE '%/%' AND name NOT LIKE '%/#%' AND BINARY name NOT LIKE '%/FTS\\_%'"""
# A FEDERATED table's remote server, and an engine that this server was started without.
_NOT_ABOUT_FILES = (1286, 1429, 1430)


def write_nothing(server: Session) -> None:
    """Every engine writes this to the binlogs of all members, and it changes nothing."""
    server.query("FLUSH PRIVILEGES")


def gtids_before_replay(server: Session) -> str:
    if isinstance(server.dialect, MariaDb):
        # On restored data it tells no GTID before its first write.
        write_nothing(server)
    return executed_gtids(server)


def tables(server: Session) -> list[Table]:
    rows = server.query(_LISTED)
    if isinstance(server.dialect, MariaDb):
        rows += server.query(_KNOWN_TO_INNODB)
    # The file of a table that is named like a device of Windows has a mark, which decodes to NUL.
    return sorted({(row["db"].rstrip("\0"), row["name"].rstrip("\0")) for row in rows})


def unreadable(server: Session, batch: Sequence[Table]) -> list[str]:
    """Each with the server's reason. They are tried together first, to save round trips."""
    names = [f"{identifier(database)}.{identifier(name)}" for database, name in batch]
    try:
        server.query(" UNION ALL ".join(f"(SELECT 1 FROM {name} LIMIT 1)" for name in names))
    except SqlError as error:
        if not error.is_refusal:
            raise
        if len(batch) > 1:
            return [found for table in batch for found in unreadable(server, [table])]
        if error.code not in _NOT_ABOUT_FILES:
            return [f"{names[0]} ({str(error).removeprefix(f'{server.where}: ')})"]
    return []
