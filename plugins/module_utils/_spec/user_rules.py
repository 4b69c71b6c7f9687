"""What a declared user has to look like."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .problems import Problem
from .security import User

_RESERVED = re.compile(
    r"root|operator|monitor|xtrabackup|replication|proxyadmin|pmmserver(key|token)?"
    r"|mysql\..*|mariadb\.sys"
)
# A privilege cannot be quoted, so it has to be plain words that leave the statement's shape alone.
_PRIVILEGE = re.compile(r"[A-Z][A-Z0-9_]*( (?!(ON|TO|FROM)\b)[A-Z]+)*")
_SECRET_KEY = re.compile(r"(?!\.\.|\.$)[-._a-zA-Z0-9]+")
_LONGEST_NAME, _LONGEST_HOST, _LONGEST_DATABASE = 32, 255, 64


def privileges(grant: str) -> list[str]:
    """The privileges in one entry of `grants`, each in one spelling."""
    words = (" ".join(part.upper().split()) for part in grant.split(","))
    return ["ALL" if privilege == "ALL PRIVILEGES" else privilege for privilege in words]


def database_name(entry: str) -> str:
    """Percona's operator does not quote names, so its users put some in backticks themselves."""
    quoted = re.fullmatch(r"`([^`]+)`", entry)
    return quoted[1] if quoted else entry


def user_problems(users: list[User]) -> Iterator[Problem]:
    for index, user in enumerate(users):
        for field, message in _problems(user):
            yield Problem(f"spec.users[{index}].{field}", message)


def _problems(user: User) -> Iterator[tuple[str, str]]:
    if _RESERVED.fullmatch(user.name):
        yield "name", f"{user.name} is a system account, whose password is in the users Secret"
    elif not _fits(user.name, _LONGEST_NAME):
        yield "name", f"must be 1 to {_LONGEST_NAME} printable characters"
    if user.password_secret_ref is None and not _SECRET_KEY.fullmatch(user.name):
        yield "passwordSecretRef", "is required, because this name cannot be the key of a Secret"
    if user.password_secret_ref and not user.password_secret_ref.name:
        yield "passwordSecretRef.name", "is required"
    if user.with_grant_option and not user.grants:
        yield "withGrantOption", "needs grants"
    for index, host in enumerate(user.hosts):
        if not _fits(host, _LONGEST_HOST):
            yield f"hosts[{index}]", f"must be 1 to {_LONGEST_HOST} printable characters"
    for index, database in enumerate(map(database_name, user.dbs)):
        if not _fits(database, _LONGEST_DATABASE):
            yield f"dbs[{index}]", f"must be 1 to {_LONGEST_DATABASE} printable characters"
    for index, grant in enumerate(user.grants):
        if not all(map(_PRIVILEGE.fullmatch, privileges(grant))):
            yield f"grants[{index}]", "must be the name of a privilege, such as SELECT or SHOW VIEW"


def _fits(text: str, longest: int) -> bool:
    return 0 < len(text) <= longest and text.isprintable()
