"""The system accounts, and the passwords that each may have during a rotation."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

DATABASE_USERS = ("root", "operator", "monitor", "xtrabackup", "replication")
SYSTEM_USERS = (*DATABASE_USERS, "proxyadmin")
NEXT = ".next"
PREVIOUS = ".previous"
Passwords = Mapping[str, str]


@dataclass(frozen=True)
class SystemPasswords:
    """The system passwords in the internal Secret, by account."""

    applied: Passwords = field(repr=False)
    # Written down before any server hears of them, so that no kill can lose one.
    staged: Passwords = field(repr=False)
    # Replaced, but valid until nothing holds them.
    retiring: Passwords = field(repr=False)

    @classmethod
    def read(cls, data: Passwords) -> SystemPasswords:
        def part(suffix: str) -> Passwords:
            return {user: data[user + suffix] for user in SYSTEM_USERS if data.get(user + suffix)}

        return cls(part(""), part(NEXT), part(PREVIOUS))

    @property
    def at_rest(self) -> Passwords:
        """What a starting server may set on its own, without undoing a step of a rotation."""
        moving = {*self.staged, *self.retiring}
        return {user: self.applied[user] for user in DATABASE_USERS if user not in moving}

    def candidates(self, user: str) -> list[str]:
        return [part[user] for part in (self.applied, self.staged, self.retiring) if user in part]

    def due(self, wanted: Passwords) -> list[str]:
        """The accounts that have a step left."""
        changed = {user for user in wanted if wanted[user] != self.applied[user]}
        return [user for user in SYSTEM_USERS if user in {*changed, *self.staged, *self.retiring}]
