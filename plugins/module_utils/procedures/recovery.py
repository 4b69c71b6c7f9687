"""Which member, if any, restarts a cluster that has no primary component."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .members import CANDIDATES, IN_PRIMARY, Member, Phase, Position, Wait

_FIELD = "spec.extensions.recovery"
_ACCEPT = f"set {_FIELD}.acceptDataLoss: true"


class Choice(NamedTuple):
    pod: str
    container: str


class Override(NamedTuple):
    bootstrap_from: str = ""
    accept_data_loss: bool = False


@dataclass(frozen=True)
class Bootstrap:
    member: Member


@dataclass(frozen=True)
class Stop:
    reason: str
    message: str


Step = Bootstrap | Wait | Stop


def next_step(
    members: Sequence[Member],
    *,
    known: Position | None,
    choice: Choice | None,
    override: Override,
    automatic: bool,
) -> Step | None:
    """None when there is nothing to recover from: a primary exists, or a start is under way."""
    if any(member.phase in IN_PRIMARY for member in members):
        return None
    chosen = next((m for m in members if choice == (m.name, m.container)), None)
    if chosen and override.bootstrap_from in ("", chosen.name):
        if chosen.phase == Phase.CRASHED:
            # The signal did not arrive. In any later phase it may have served and fallen behind.
            return Bootstrap(chosen)
        if chosen.phase in (Phase.STARTING, Phase.SEARCHING):
            return Wait(f"{chosen.name} was chosen to restart the cluster, and is starting")
    if not any(member.phase in (*CANDIDATES, Phase.EMPTY) for member in members):
        return None
    if unknown := _unknown_positions(members, override):
        return unknown
    step = _choose(members, _continued(members, known, choice), override)
    if isinstance(step, Bootstrap) and not automatic and override == Override():
        return Stop(
            "RecoveryIsManual",
            f"no member is primary and spec.pxc.autoRecovery is false ({_positions(members)}). "
            f"To recover, set {_FIELD}.bootstrapFrom: {step.member.name}",
        )
    return step


def _continued(
    members: Sequence[Member], known: Position | None, choice: Choice | None
) -> Position | None:
    """A member restarted from an unsafe state goes on under a new UUID, with the later writes."""
    for member in members:
        position = member.position
        renamed = known and position and position.is_valid and position.uuid != known.uuid
        if choice and member.name == choice.pod and renamed:
            return position
    return known


def _unknown_positions(members: Sequence[Member], override: Override) -> Step | None:
    """A member that has not told its position may have the newest data, or be primary."""
    silent = [m for m in members if m.has_volume and m.phase not in (*CANDIDATES, Phase.EMPTY)]
    if override.accept_data_loss:
        # Without a name, those that are about to answer are still worth waiting for.
        named = override.bootstrap_from
        silent = [m for m in silent if (m.name == named if named else not m.is_lost)]
    if not silent:
        return None
    told = "; ".join(map(str, silent))
    if override.accept_data_loss or not any(member.is_lost for member in silent):
        return Wait(f"no member is primary, and recovery needs every position: {told}")
    return Stop(
        "MemberMissing",
        f"no member is primary, and one that may hold the newest data cannot be asked: {told}. "
        f"Bring it back, or {_ACCEPT} to go on without it ({_positions(members)})",
    )


def _choose(members: Sequence[Member], known: Position | None, override: Override) -> Step:
    valid = {m: m.position for m in members if m.phase in CANDIDATES and m.position}
    valid = {member: position for member, position in valid.items() if position.is_valid}
    named = next((m for m in members if m.name == override.bootstrap_from), None)
    if override.bootstrap_from and (named is None or named.phase not in CANDIDATES):
        state = str(named) if named else f"{override.bootstrap_from} is not a member"
        return Stop("BadOverride", f"{_FIELD}.bootstrapFrom cannot be followed: {state}")
    if named and override.accept_data_loss:
        return Bootstrap(named)

    by_name = f"Name a member in {_FIELD}.bootstrapFrom and {_ACCEPT}"
    uuids = {known.uuid} if known else {position.uuid for position in valid.values()}
    if len(uuids) > 1:
        return Stop(
            "DifferentHistories",
            f"the members hold data of different clusters ({_positions(members)}). {by_name}",
        )
    ours = {member: position.seqno for member, position in valid.items() if position.uuid in uuids}
    if not ours:
        if all(member.phase not in CANDIDATES for member in members):
            return Stop(
                "NoData",
                "the cluster has held data, but no member's volume does now. Bring a volume back, "
                "restore a backup, or start afresh after a teardown with pxc_delete_data=true",
            )
        return Stop(
            "NoValidPosition",
            f"no member has a valid position of this cluster ({_positions(members)}). {by_name}",
        )

    newest = max(ours.values())
    # Among equals: an undamaged state, then a server that already runs, then the writer.
    best = min(ours, key=lambda m: (-ours[m], m.suspect, m.phase == Phase.CRASHED, m.ordinal))
    if named and ours.get(named) != newest:
        return Stop(
            "BehindNewest",
            f"{named.name} does not hold the newest data, {best.name} does "
            f"({_positions(members)}). Name that one, or {_ACCEPT}",
        )
    if known and newest < known.seqno and not override.accept_data_loss:
        return Stop(
            "BehindKnownPosition",
            f"the cluster had reached position {known.seqno}, but every member is behind it "
            f"({_positions(members)}). Bring the newer volume back, or {_ACCEPT}",
        )
    if not named and best.suspect and not all(member.suspect for member in ours):
        return Stop(
            "NewestIsSuspect",
            f"{best.name} is ahead, but Galera marked its state unsafe ({_positions(members)}). "
            f"Name it in {_FIELD}.bootstrapFrom; or name another member and {_ACCEPT}",
        )
    return Bootstrap(named or best)


def _positions(members: Sequence[Member]) -> str:
    return ", ".join(
        f"{member.name} at {member.position}"
        if member.position
        else f"{member.name} {member.phase.value}"
        for member in members
    )
