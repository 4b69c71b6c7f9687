"""The system accounts, which passwords the images can take, and making ones that they can."""

from __future__ import annotations

import secrets
import string
from collections.abc import Collection

from ...._base.objects import Object, dig

_PRINTABLE = frozenset(string.ascii_letters + string.digits + string.punctuation)
# Start-up scripts splice these accounts' passwords into configuration files, with sed.
_FORBIDDEN = {"xtrabackup": "'\\", "proxyadmin": ";:"}
_FORBIDDEN_BY_PROXYSQL = "/'\"\\"
_PROXYSQL_USERS = ("operator", "monitor", "proxyadmin")
# The server's container needs these only while it starts, and is given them anew at each start.
_READ_AT_START = {("pxc", "root"), ("pxc", "operator"), ("pxc", "monitor")}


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


def held_keys(pod: Object, secrets: Collection[str]) -> set[str]:
    """The keys of those Secrets that the pod's running containers go on using."""
    return {
        reference["key"]
        for container in pod["spec"]["containers"]
        for variable in container.get("env", [])
        if (reference := dig(variable, "valueFrom", "secretKeyRef"))
        and reference.get("name") in secrets
        and (container["name"], reference["key"]) not in _READ_AT_START
    }


def _forbidden(user: str, *, proxysql: bool) -> str:
    extra = _FORBIDDEN_BY_PROXYSQL if proxysql and user in _PROXYSQL_USERS else ""
    return _FORBIDDEN.get(user, "") + extra
