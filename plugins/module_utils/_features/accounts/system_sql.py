"""Statements about the system accounts."""

from __future__ import annotations

from collections.abc import Mapping

from ..._sql.dialects import alter_users
from ..._sql.quoting import account, literal
from ..._sql.session import Session
from .decisions.passwords import hosts_of

_INIT_PREAMBLE = (
    "SET SESSION wsrep_on=OFF",
    "SET SESSION sql_log_bin=0",
    "SET SESSION sql_mode=''",
)


def add_password(session: Session, user: str, old: str, new: str) -> None:
    session.query(session.dialect.add_password(_accounts(user), old, new))


def drop_old_password(session: Session, user: str, new: str) -> None:
    if statement := session.dialect.drop_old_password(_accounts(user), new):
        session.query(statement)


def lacks_grant_option(session: Session, user: str) -> bool:
    where = f"User = {literal(user)} AND Host = '%'"
    return bool(session.value(f"SELECT Grant_priv FROM mysql.user WHERE {where}") == "N")


def give_grant_option(session: Session, user: str) -> None:
    # ALL, because MySQL 8 keeps the option apart for each dynamic privilege.
    session.query(f"GRANT ALL ON *.* TO {account(user, '%')} WITH GRANT OPTION")


def init_file(passwords: Mapping[str, str]) -> str:
    """What a server of any engine runs as it starts, to itself alone, to have these passwords."""
    statements = [
        alter_users(_accounts(user), f"IDENTIFIED BY {literal(password)}")
        for user, password in passwords.items()
    ]
    return "".join(f"{statement};\n" for statement in (*_INIT_PREAMBLE, *statements))


def _accounts(user: str) -> list[str]:
    return [account(user, host) for host in hosts_of(user)]
