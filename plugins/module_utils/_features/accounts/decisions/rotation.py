"""Changing system passwords without a moment at which something holds a dead one.

Each account goes through Stage, Introduce, Commit and Retire. How far it has come is in the
internal Secret, and in what the servers accept.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from enum import Enum, auto
from typing import NamedTuple

from ...._core.decisions.system_passwords import (
    NEXT,
    PREVIOUS,
    Passwords,
    SystemPasswords,
)


class Observed(NamedTuple):
    # The accounts whose staged password logs in.
    accepted: Collection[str] = ()
    # The accounts whose staged password the server has turned down in this pass.
    refused: Collection[str] = ()
    # The pods that would start a server with an init file that is out of date.
    stale_init: Collection[str] = ()
    # For each retiring password, the pods that still use it.
    holders: Mapping[str, Collection[str]] = {}


class RotationAction(Enum):
    STAGE = auto()
    INTRODUCE = auto()
    COMMIT = auto()
    RETIRE = auto()
    AWAIT_INIT_FILE = auto()
    AWAIT_HOLDERS = auto()


class RotationStep(NamedTuple):
    action: RotationAction
    users: list[str]


def next_step(
    wanted: Passwords, ledger: SystemPasswords, observed: Observed
) -> RotationStep | None:
    due = ledger.due(wanted)
    staged = [user for user in due if user in ledger.staged]
    retiring = [user for user in due if user in ledger.retiring]
    # An account holds two passwords at most, so a further edit waits for the old one to go.
    unstaged = [u for u in due if u not in retiring and ledger.staged.get(u) != wanted[u]]
    untried = [user for user in staged if user not in observed.refused]
    choices = (
        RotationStep(RotationAction.COMMIT, [user for user in staged if user in observed.accepted]),
        RotationStep(RotationAction.STAGE, unstaged),
        RotationStep(
            RotationAction.RETIRE, [user for user in retiring if not observed.holders.get(user)]
        ),
        RotationStep(
            RotationAction.AWAIT_INIT_FILE if observed.stale_init else RotationAction.INTRODUCE,
            untried,
        ),
        RotationStep(RotationAction.AWAIT_HOLDERS, retiring),
    )
    return next((step for step in choices if step.users), None)


def recorded(
    step: RotationStep, wanted: Passwords, ledger: SystemPasswords
) -> dict[str, str | None]:
    """The keys of the internal Secret that a step sets, or with None removes."""
    changes: dict[str, str | None] = {}
    for user in step.users:
        if step.action == RotationAction.STAGE:
            changes[user + NEXT] = None if wanted[user] == ledger.applied[user] else wanted[user]
        elif step.action == RotationAction.COMMIT:
            changes[user] = ledger.staged[user]
            changes[user + NEXT] = None
            changes[user + PREVIOUS] = ledger.applied[user]
        elif step.action == RotationAction.RETIRE:
            changes[user + PREVIOUS] = None
    return changes
