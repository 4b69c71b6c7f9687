"""What differs between the engines: PXC 5.7, MySQL and PXC 8, and MariaDB."""

from __future__ import annotations

import re
from collections.abc import Sequence

from .quoting import literal


class Dialect:
    """PXC 5.7, which the others extend."""

    # The proxies' health check fails while this variable has the first of these values.
    drain_variable = "pxc_maint_mode"
    drained, undrained = "MAINTENANCE", "DISABLED"

    def add_password(self, accounts: Sequence[str], old: str, new: str) -> str:
        """Make the new password valid, and keep the old one if the engine can."""
        return alter_users(accounts, f"IDENTIFIED BY {literal(new)}")

    def drop_old_password(self, accounts: Sequence[str], new: str) -> str | None:
        return None


class MySql8(Dialect):
    def add_password(self, accounts: Sequence[str], old: str, new: str) -> str:
        return alter_users(accounts, f"IDENTIFIED BY {literal(new)} RETAIN CURRENT PASSWORD")

    def drop_old_password(self, accounts: Sequence[str], new: str) -> str | None:
        return alter_users(accounts, "DISCARD OLD PASSWORD")


class MySql8WithFailover(MySql8):
    """From 8.0.23 a replication channel can move to another source by itself."""


class MariaDb(Dialect):
    # It has no maintenance mode. The check tests this too, and it only affects a donor.
    drain_variable = "wsrep_sst_donor_rejects_queries"
    drained, undrained = "ON", "OFF"

    def add_password(self, accounts: Sequence[str], old: str, new: str) -> str:
        methods = (f"mysql_native_password USING PASSWORD({literal(one)})" for one in (new, old))
        return alter_users(accounts, "IDENTIFIED VIA " + " OR ".join(methods))

    def drop_old_password(self, accounts: Sequence[str], new: str) -> str | None:
        return alter_users(accounts, f"IDENTIFIED BY {literal(new)}")


def alter_users(accounts: Sequence[str], clause: str) -> str:
    return "ALTER USER IF EXISTS " + ", ".join(f"{account} {clause}" for account in accounts)


def version_numbers(version: str) -> tuple[int, ...]:
    return tuple(int(number) for number in re.findall(r"\d+", version)[:3])


def dialect_of(version: str) -> Dialect:
    if "MariaDB" in version:
        return MariaDb()
    numbers = version_numbers(version)
    if numbers >= (8, 0, 23):
        return MySql8WithFailover()
    return MySql8() if numbers >= (8, 0, 14) else Dialect()
