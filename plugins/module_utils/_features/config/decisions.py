"""The next step in proving a new configuration: one member starts with it, and has to join."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from enum import Enum, auto

from ..._core.decisions.members import IN_PRIMARY, Member, Phase, restart_order


class TrialProgress(Enum):
    """How far the member on trial has come."""

    OLD_POD = auto()
    FIRST_START = auto()
    # From here on it runs with the proven configuration again.
    SERVER_ENDED = auto()


class TrialStep(Enum):
    RESTART = auto()
    WAIT = auto()
    ACCEPT = auto()
    REJECT = auto()
    # The trial says nothing about the configuration, and begins again later.
    WITHDRAW = auto()


def choose_member(
    members: Sequence[Member], crashing: Collection[str], writer: str | None
) -> str | None:
    """One that the cluster can do without. One that keeps crashing may need the new text."""
    names = [member.name for member in members]
    preferred = [name for name in names if name in crashing] + restart_order(names, writer)
    return next((name for name in preferred if _can_be_spared(members, name, crashing)), None)


def next_step(
    members: Sequence[Member], tried: str, progress: TrialProgress, crashing: Collection[str]
) -> TrialStep:
    member = next((member for member in members if member.name == tried), None)
    if member is None or not _has_a_cluster_to_join(members, tried):
        return TrialStep.WITHDRAW
    if progress is TrialProgress.SERVER_ENDED:
        return TrialStep.REJECT
    if progress is TrialProgress.FIRST_START:
        return TrialStep.ACCEPT if member.is_well else TrialStep.WAIT
    if member.phase in (Phase.MISSING, Phase.STOPPING):
        return TrialStep.WAIT
    return TrialStep.RESTART if _can_be_spared(members, tried, crashing) else TrialStep.WITHDRAW


def _has_a_cluster_to_join(members: Sequence[Member], name: str) -> bool:
    others = [member for member in members if member.name != name]
    return not others or any(member.phase in IN_PRIMARY for member in others)


def _can_be_spared(members: Sequence[Member], name: str, crashing: Collection[str]) -> bool:
    if name in crashing:
        return _has_a_cluster_to_join(members, name)
    return all(member.is_well for member in members)
