"""Logging in over a socket that is already open, with TLS when the server offers it."""

from __future__ import annotations

import select
import socket
from contextlib import suppress

from .errors import SqlError
from .session import Session, translated_errors

with suppress(ImportError):
    import pymysql

# The kernel accepts connections for a frozen server, so only its greeting shows that it lives.
GREETING_SECONDS = 5.0
# PXC takes 10 s to answer a switch to maintenance mode.
STATEMENT_SECONDS = 20.0
_PROXY_HEADER = b"PROXY TCP4 127.0.0.1 127.0.0.1 3306 3306\r\n"


def connect(
    sock: socket.socket,
    where: str,
    user: str,
    password: str,
    *,
    proxy_protocol: bool = False,
    proxysql_admin: bool = False,
) -> Session:
    """Take over the socket. `proxy_protocol` says that the server may want a PROXY header first."""
    if proxy_protocol and not _speaks(sock, GREETING_SECONDS / 5):
        with suppress(OSError):
            sock.sendall(_PROXY_HEADER)
    if not _speaks(sock, GREETING_SECONDS):
        sock.close()
        raise SqlError(f"{where}: the server did not answer within {GREETING_SECONDS:g} s")
    connection = pymysql.Connection(
        host=where,
        user=user,
        password=password.encode(errors="surrogateescape"),
        charset="utf8mb4",
        cursorclass=pymysql.cursors.DictCursor,
        # ProxySQL's admin interface is SQLite, which has neither setting.
        sql_mode=None if proxysql_admin else "",
        autocommit=None if proxysql_admin else True,
        read_timeout=STATEMENT_SECONDS,
        write_timeout=STATEMENT_SECONDS,
        defer_connect=True,
    )
    with translated_errors(where):
        connection.connect(sock)
    return Session(connection, where)


def _speaks(sock: socket.socket, seconds: float) -> bool:
    return bool(select.select([sock], [], [], seconds)[0])
