"""Failures of a SQL connection or statement."""

from __future__ import annotations

from .._base.errors import PxcError

ACCESS_DENIED = 1045
_CLIENT_CODES = range(2000, 3000)
# Too many connections, not ready, shutting down, lock timeout, deadlock, interrupted, killed.
_PASSING_CODES = frozenset({0, 1040, 1047, 1053, 1205, 1213, 1317, 1927})


class SqlError(PxcError):
    """`code` is the server's or the client library's error number, or 0 if there is none."""

    def __init__(self, message: str, code: int = 0) -> None:
        super().__init__(message)
        self.code = code

    @property
    def is_refusal(self) -> bool:
        """The server understood and said no, so trying again will not help."""
        return self.code not in _CLIENT_CODES and self.code not in _PASSING_CODES


class UnverifiedServerError(SqlError):
    """The server did not prove to be the cluster's, and so was sent no password."""

    @property
    def is_refusal(self) -> bool:
        return True
