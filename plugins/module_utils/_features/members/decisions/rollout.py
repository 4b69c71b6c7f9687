"""The next step of a rolling update: readers first, the writer last and drained."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ...._core.decisions.members import Member, Phase, Wait, restart_order

# Percona's proxy checks need 20 s to notice a drained member. Sessions that bypass the proxy
# never leave, so the wait has to end.
DRAIN_SECONDS = 30


@dataclass(frozen=True)
class Restart:
    member: Member
    why: str


@dataclass(frozen=True)
class Drain:
    member: Member


@dataclass(frozen=True)
class Undrain:
    member: Member


RolloutStep = Restart | Drain | Undrain | Wait


@dataclass(frozen=True, kw_only=True)
class Traffic:
    """Where writes go, and how far the drain of a member has come."""

    writer: str | None
    draining: str = ""
    drain_seconds: float = 0
    sessions_left: int = 0


def broken_members(members: Sequence[Member]) -> list[Member]:
    """Those that an old template keeps from becoming Ready, and that the quorum can spare."""
    unwell = [member for member in members if not member.is_well]
    return [
        member
        for member in unwell
        if member.outdated
        # A server on a node that only misses its heartbeats still runs.
        and (
            (member.phase == Phase.STUCK and not member.container)
            or (member.phase == Phase.SYNCED and len(unwell) == 1)
        )
    ]


def next_step(
    members: Sequence[Member], traffic: Traffic, *, held_by: str = ""
) -> RolloutStep | None:
    """`held_by` says what forbids a restart just now, such as a backup."""
    outdated = {member.name: member for member in members if member.outdated}
    unwell = [member for member in members if not member.is_well]
    drained = next((m for m in members if m.name == traffic.draining and m.drained), None)
    if drained and (unwell or held_by or not drained.outdated):
        return Undrain(drained)
    if not outdated:
        return None
    if unwell:
        return Wait(str(unwell[0]))
    if held_by:
        return Wait(held_by)
    if drained:
        moved = traffic.writer not in (None, drained.name) and not traffic.sessions_left
        if moved or traffic.drain_seconds >= DRAIN_SECONDS:
            return Restart(drained, "it has been drained")
        return Wait(f"clients are leaving {drained.name}")
    if len(members) == 1:
        return Restart(members[0], "it is the only member")
    if traffic.writer is None:
        return Wait("the proxy does not name a writer yet")
    member = outdated[restart_order(list(outdated), traffic.writer)[0]]
    return Drain(member) if member.name == traffic.writer else Restart(member, "it is a reader")
