"""Changing system passwords without a moment at which something holds a dead one.

Each account goes through Stage, Introduce, Commit and Retire. How far it has come is in the
internal Secret, and in what the servers accept.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from .passwords import DATABASE_USERS, SYSTEM_USERS

NEXT = ".next"
PREVIOUS = ".previous"

Passwords = Mapping[str, str]


@dataclass(frozen=True)
class Ledger:
    """The system passwords in the internal Secret, by account."""

    applied: Passwords = field(repr=False)
    # Written down before any server hears of them, so that no kill can lose one.
    staged: Passwords = field(repr=False)
    # Replaced, but valid until nothing holds them.
    retiring: Passwords = field(repr=False)

    @classmethod
    def read(cls, data: Passwords) -> Ledger:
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


class Observed(NamedTuple):
    # The accounts whose staged password logs in.
    accepted: Collection[str] = ()
    # The accounts whose staged password the server has turned down in this pass.
    refused: Collection[str] = ()
    # The pods that would start a server with an init file that is out of date.
    stale_init: Collection[str] = ()
    # For each retiring password, the pods that still use it.
    holders: Mapping[str, Collection[str]] = {}


class Action(Enum):
    STAGE = auto()
    INTRODUCE = auto()
    COMMIT = auto()
    RETIRE = auto()
    AWAIT_INIT_FILE = auto()
    AWAIT_HOLDERS = auto()


class Step(NamedTuple):
    action: Action
    users: list[str]


def next_step(wanted: Passwords, ledger: Ledger, observed: Observed) -> Step | None:
    due = ledger.due(wanted)
    staged = [user for user in due if user in ledger.staged]
    retiring = [user for user in due if user in ledger.retiring]
    # An account holds two passwords at most, so a further edit waits for the old one to go.
    unstaged = [u for u in due if u not in retiring and ledger.staged.get(u) != wanted[u]]
    untried = [user for user in staged if user not in observed.refused]
    choices = (
        Step(Action.COMMIT, [user for user in staged if user in observed.accepted]),
        Step(Action.STAGE, unstaged),
        Step(Action.RETIRE, [user for user in retiring if not observed.holders.get(user)]),
        Step(Action.AWAIT_INIT_FILE if observed.stale_init else Action.INTRODUCE, untried),
        Step(Action.AWAIT_HOLDERS, retiring),
    )
    return next((step for step in choices if step.users), None)


def recorded(step: Step, wanted: Passwords, ledger: Ledger) -> dict[str, str | None]:
    """The keys of the internal Secret that a step sets, or with None removes."""
    changes: dict[str, str | None] = {}
    for user in step.users:
        if step.action == Action.STAGE:
            changes[user + NEXT] = None if wanted[user] == ledger.applied[user] else wanted[user]
        elif step.action == Action.COMMIT:
            changes[user] = ledger.staged[user]
            changes[user + NEXT] = None
            changes[user + PREVIOUS] = ledger.applied[user]
        elif step.action == Action.RETIRE:
            changes[user + PREVIOUS] = None
    return changes
