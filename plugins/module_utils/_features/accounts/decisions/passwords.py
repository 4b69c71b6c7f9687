"""The system accounts, which passwords the images can take, and making ones that they can."""

from __future__ import annotations

import secrets
import string

DATABASE_USERS = ("root", "operator", "monitor", "xtrabackup", "replication")
SYSTEM_USERS = (*DATABASE_USERS, "proxyadmin")

_PRINTABLE = frozenset(string.ascii_letters + string.digits + string.punctuation)
# Start-up scripts splice these accounts' passwords into configuration files, with sed.
_FORBIDDEN = {"xtrabackup": "'\\", "proxyadmin": ";:"}
_FORBIDDEN_BY_PROXYSQL = "/'\"\\"
_PROXYSQL_USERS = ("operator", "monitor", "proxyadmin")


def hosts_of(user: str) -> tuple[str, ...]:
    return ("localhost", "%") if user == "root" else ("%",)


def objection(user: str, password: str, *, proxysql: bool) -> str | None:
    """Why the images cannot take this password for a system account, without showing it."""
    if password.endswith("\n"):
        return "ends with a newline (encode it with `printf`, not `echo`)"
    if not set(password) <= _PRINTABLE:
        return "may hold only printable ASCII characters, and no space"
    forbidden = _forbidden(user, proxysql=proxysql)
    if set(password) & set(forbidden):
        return f"may hold none of {' '.join(forbidden)}"
    if user == "proxyadmin" and password.startswith("*"):
        return "may not start with *, which ProxySQL takes for a hash"
    return None


def generate_password(user: str, symbols: str, min_length: int, max_length: int) -> str:
    """One that starts with a letter and holds every class that a password policy asks for."""
    usable = "".join(sorted(set(symbols) & _PRINTABLE - set(_forbidden(user, proxysql=True))))
    classes = [
        string.ascii_lowercase,
        string.ascii_uppercase,
        string.digits,
        *filter(None, [usable]),
    ]
    random = secrets.SystemRandom()
    length = random.randint(min_length, max(min_length, max_length))
    rest = [random.choice(characters) for characters in classes]
    rest += random.choices("".join(classes), k=length - len(rest) - 1)
    random.shuffle(rest)
    return random.choice(string.ascii_letters) + "".join(rest)


def _forbidden(user: str, *, proxysql: bool) -> str:
    extra = _FORBIDDEN_BY_PROXYSQL if proxysql and user in _PROXYSQL_USERS else ""
    return _FORBIDDEN.get(user, "") + extra
