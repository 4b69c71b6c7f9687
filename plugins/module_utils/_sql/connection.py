"""Logging in over a socket that is already open, to a server that proves who it is."""

from __future__ import annotations

import select
import socket
import ssl
from contextlib import suppress
from typing import Any

from .errors import SqlError, UnverifiedServerError
from .server_identity import Identity
from .session import Session, translated_errors

with suppress(ImportError):
    import pymysql

# The kernel accepts connections for a frozen server, so only its greeting shows that it lives.
GREETING_SECONDS = 5.0
# PXC takes 10 s to answer a switch to maintenance mode.
STATEMENT_SECONDS = 20.0
_PROXY_HEADER = b"PROXY TCP4 127.0.0.1 127.0.0.1 3306 3306\r\n"
_NO_TLS = 2026
_ADVICE = (
    "so it was sent no password. If its TLS Secret was replaced, delete the pod. "
    "Otherwise look for TLS settings in its configuration"
)


class _Verifier(ssl.SSLContext):
    """Judges the certificate after the handshake, which proves its key, and before the login.

    OpenSSL's own check would turn down an expired certificate, and any that lacks its root.
    """

    identity: Identity

    def wrap_socket(self, sock: socket.socket, *args: Any, **options: Any) -> ssl.SSLSocket:
        secured = super().wrap_socket(sock)
        if not self.identity.is_proved_by(secured.getpeercert(binary_form=True) or b""):
            secured.close()
            raise UnverifiedServerError("its certificate is not the cluster's", _NO_TLS)
        return secured


def connect(
    sock: socket.socket,
    where: str,
    user: str,
    password: str,
    *,
    identity: Identity | None = None,
    proxy_protocol: bool = False,
    proxysql_admin: bool = False,
) -> Session:
    """Take over the socket. `proxy_protocol` says that the server may want a PROXY header first.

    Without an `identity`, TLS is used if the server offers it, and nothing is verified.
    """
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
        ssl=_verifier(identity) if identity else None,
    )
    try:
        with translated_errors(where):
            connection.connect(sock)
    except SqlError as error:
        if error.code != _NO_TLS:
            raise
        cause = error if isinstance(error, UnverifiedServerError) else "it offers no TLS"
        raise UnverifiedServerError(f"{where}: {cause}, {_ADVICE}", _NO_TLS) from None
    return Session(connection, where)


def _verifier(identity: Identity) -> ssl.SSLContext:
    context = _Verifier(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    context.identity = identity
    return context


def _speaks(sock: socket.socket, seconds: float) -> bool:
    return bool(select.select([sock], [], [], seconds)[0])
