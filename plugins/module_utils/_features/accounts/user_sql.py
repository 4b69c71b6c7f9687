"""Statements about declared users: their databases, accounts and grants."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection
from itertools import groupby

from ..._sql.dialects import alter_users
from ..._sql.errors import SqlError
from ..._sql.quoting import account, exact_pattern, identifier, literal
from ..._sql.session import Session
from .decisions.declared_users import EVERYWHERE, AccountChanges, Grant

# The record lists a grant before it is tried, so it may hold one that was never given or is no
# privilege at all: bad syntax, no such grant, wrong level, unknown privilege.
_NOTHING_TO_REVOKE = frozenset({1064, 1141, 1144, 1149, 1221, 3619})


class UserAccounts:
    """A server's accounts, read once so that each user costs only the statements that it needs."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.hosts: dict[str, set[str]] = defaultdict(set)
        for row in session.query("SELECT User AS user, Host AS host FROM mysql.user"):
            self.hosts[row["user"]].add(row["host"])
        self._databases = {row["Database"] for row in session.query("SHOW DATABASES")}
        rows = session.query("SELECT User AS user, Host AS host, Db AS db FROM mysql.db")
        self._patterns = {(row["user"], row["host"], row["db"]) for row in rows}
        self._has_wildcards = session.variable("partial_revokes") != "ON"

    def apply(
        self, user: str, password: str, databases: Collection[str], work: AccountChanges
    ) -> None:
        query, identified = self._session.query, f"IDENTIFIED BY {literal(password)}"
        for database in sorted(set(databases) - self._databases):
            query(f"CREATE DATABASE IF NOT EXISTS {identifier(database)}")
            self._databases.add(database)
        for host in work.create_hosts:
            query(f"CREATE USER IF NOT EXISTS {account(user, host)} {identified}")
        if work.set_password_hosts:
            query(alter_users([account(user, h) for h in work.set_password_hosts], identified))
        # New grants come first, so that a refused one leaves the old ones in place.
        self._grant(user, work.grant)
        for grant in work.revoke:
            self._revoke(user, grant)
        if work.revoke:
            # Revoking ALL, or a synonym, takes wanted privileges with it.
            self._grant(user, work.grant)
        for host in work.drop_hosts:
            query(f"DROP USER IF EXISTS {account(user, host)}")

    def _grant(self, user: str, grants: list[Grant]) -> None:
        for (host, database), group in groupby(grants, lambda grant: grant[:2]):
            names = {grant.privilege for grant in group}
            option = " WITH GRANT OPTION" if "GRANT OPTION" in names else ""
            listed = "ALL" if "ALL" in names else ", ".join(sorted(names - {"GRANT OPTION"}))
            # A server heeds one row per database, so a second spelling would hide what the first
            # one grants.
            plain = (user, host, database) in self._patterns or not self._has_wildcards
            scope = _scope(database if plain else exact_pattern(database))
            self._session.query(
                f"GRANT {listed or 'USAGE'} ON {scope} TO {account(user, host)}{option}"
            )

    def _revoke(self, user: str, grant: Grant) -> None:
        host, database, privilege = grant
        for pattern in sorted({database, exact_pattern(database)}):
            if pattern == EVERYWHERE or (user, host, pattern) in self._patterns:
                try:
                    self._session.query(
                        f"REVOKE {privilege} ON {_scope(pattern)} FROM {account(user, host)}"
                    )
                except SqlError as error:
                    if error.code not in _NOTHING_TO_REVOKE:
                        raise


def _scope(pattern: str) -> str:
    return "*.*" if pattern == EVERYWHERE else f"{identifier(pattern)}.*"
