"""Which member, if any, restarts a cluster that has no primary component."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..._base.reasons import Reason
from ..._core.decisions.members import ANSWERED, CANDIDATES, IN_PRIMARY, Member, Phase, Wait
from ..lineage.decisions.histories import Lineage, loss_from, may_be_ahead, unaccounted
from ..lineage.decisions.override import ACCEPT, OVERRIDE_FIELD, Override

_BY_NAME = f"Name a member in {OVERRIDE_FIELD}.bootstrapFrom and {ACCEPT}"


@dataclass(frozen=True)
class Bootstrap:
    member: Member
    # With a loss, the member starts a new history.
    loss: str = ""


@dataclass(frozen=True)
class Stop:
    reason: Reason
    message: str


RecoveryStep = Bootstrap | Wait | Stop


def next_step(
    members: Sequence[Member], lineage: Lineage, *, override: Override, automatic: bool
) -> RecoveryStep | None:
    """None when there is nothing to recover from: a primary exists, or a start is under way."""
    if any(member.phase in IN_PRIMARY for member in members):
        return None
    chosen = next((m for m in members if lineage.choice == (m.name, m.container)), None)
    if chosen and override.bootstrap_from in ("", chosen.name):
        if chosen.phase == Phase.CRASHED:
            # The signal did not arrive. In any later phase it may have served and fallen behind.
            return Bootstrap(chosen, lineage.opening.loss if lineage.opening else "")
        if chosen.phase in (Phase.STARTING, Phase.SEARCHING):
            return Wait(f"{chosen.name} was chosen to restart the cluster, and is starting")
    if not any(member.phase in ANSWERED for member in members):
        return None
    if coming := _about_to_answer(members, lineage, override):
        told = "; ".join(map(str, coming))
        return Wait(f"no member is primary, and recovery needs every position: {told}")
    step = _choose(members, lineage, override)
    if isinstance(step, Bootstrap) and step.loss and (cut_off := _may_still_serve(members)):
        return Stop(
            Reason.MEMBER_MAY_SERVE,
            f"{cut_off.name} may still take writes where it cannot be seen ({cut_off.detail}). "
            "Switch its node off, and then delete the node or force the pod's deletion",
        )
    if isinstance(step, Bootstrap) and not automatic and override == Override():
        return Stop(
            Reason.RECOVERY_IS_MANUAL,
            f"no member is primary and spec.pxc.autoRecovery is false ({_positions(members)}). "
            f"To recover, set {OVERRIDE_FIELD}.bootstrapFrom: {step.member.name}",
        )
    return step


def _may_still_serve(members: Sequence[Member]) -> Member | None:
    return next((m for m in members if m.phase == Phase.STUCK and m.container), None)


def _about_to_answer(
    members: Sequence[Member], lineage: Lineage, override: Override
) -> list[Member]:
    """A member that has not told its position may have the newest data, or be primary."""
    silent = [
        member
        for member in unaccounted(lineage, members)
        if member.phase not in ANSWERED and not member.is_lost
        # With neither pod nor claim, there is nothing to wait for.
        if member.has_volume or member.claim or member.phase != Phase.MISSING
    ]
    if override.accept_data_loss and override.bootstrap_from:
        return [member for member in silent if member.name == override.bootstrap_from]
    return silent


def _choose(members: Sequence[Member], lineage: Lineage, override: Override) -> RecoveryStep:
    named = next((m for m in members if m.name == override.bootstrap_from), None)
    if override.bootstrap_from and (named is None or named.phase not in CANDIDATES):
        state = str(named) if named else f"{override.bootstrap_from} is not a member"
        return Stop(
            Reason.BAD_OVERRIDE, f"{OVERRIDE_FIELD}.bootstrapFrom cannot be followed: {state}"
        )
    if named and override.accept_data_loss:
        return Bootstrap(named, loss_from(lineage, members, named))

    told = {m: m.valid_position for m in members if m.phase in CANDIDATES and m.valid_position}
    uuids = {lineage.known.uuid} if lineage.known else {p.uuid for p in told.values()}
    foreign = [p for p in told.values() if p.uuid not in uuids and lineage.is_foreign(p)]
    if len(uuids) > 1 or foreign:
        return Stop(
            Reason.DIFFERENT_HISTORIES,
            f"the members hold data of different clusters ({_positions(members)}). {_BY_NAME}",
        )
    ours = {member: position.seqno for member, position in told.items() if position.uuid in uuids}
    if not ours:
        return _nothing_to_start_from(members, lineage)

    # Among equals: an undamaged state, then a server that already runs, then the writer.
    best = min(ours, key=lambda m: (-ours[m], m.suspect, m.phase == Phase.CRASHED, m.ordinal))
    if named and ours.get(named) != ours[best]:
        return Stop(
            Reason.BEHIND_NEWEST,
            f"{named.name} does not hold the newest data, {best.name} does "
            f"({_positions(members)}). Name that one, or {ACCEPT} to lose "
            f"{loss_from(lineage, members, named)}",
        )
    start = named or best
    loss = loss_from(lineage, members, start)
    if loss and not override.accept_data_loss:
        return _refuse_loss(members, lineage, start, loss)
    if not named and best.suspect and not all(member.suspect for member in ours):
        return Stop(
            Reason.NEWEST_IS_SUSPECT,
            f"{best.name} is ahead, but Galera marked its state unsafe ({_positions(members)}). "
            f"Name it in {OVERRIDE_FIELD}.bootstrapFrom; or name another member and {ACCEPT}",
        )
    return Bootstrap(start, loss)


def _nothing_to_start_from(members: Sequence[Member], lineage: Lineage) -> Stop:
    if silent := [m for m in unaccounted(lineage, members) if m.phase == Phase.STUCK]:
        told = "; ".join(map(str, silent))
        return Stop(
            Reason.MEMBER_MISSING,
            f"no member is primary, and only those that cannot be asked may hold the data: {told}",
        )
    if any(member.phase in (*CANDIDATES, Phase.UNREADABLE) for member in members):
        return Stop(
            Reason.NO_VALID_POSITION,
            f"no member has a valid position of this cluster ({_positions(members)}). {_BY_NAME}",
        )
    held = f"had reached {lineage.known}" if lineage.known else "has been started before"
    return Stop(
        Reason.NO_DATA,
        f"the cluster {held}, but no member's volume has data now. Bring a volume back, "
        "restore a backup, or start afresh after a teardown with pxc_delete_data=true",
    )


def _refuse_loss(members: Sequence[Member], lineage: Lineage, start: Member, loss: str) -> Stop:
    doubtful = may_be_ahead(lineage, members, start)
    told = "; ".join(map(str, doubtful))
    if any(member.phase == Phase.STUCK for member in doubtful):
        reason, remedy = Reason.MEMBER_MISSING, "Bring it back"
        cause = f"one that may hold the newest data cannot be asked: {told}"
    elif doubtful:
        reason, remedy = Reason.VOLUME_LOST, "Bring its volume back"
        cause = f"a copy that may have been the newest is gone or damaged: {told}"
    elif lineage.fork:
        reason, remedy = (
            Reason.HISTORY_FORKED,
            f"Name the right copy in {OVERRIDE_FIELD}.bootstrapFrom",
        )
        cause = "the members last served data that does not continue the cluster's"
    else:
        reason, remedy = Reason.BEHIND_KNOWN_POSITION, "Bring the newer volume back"
        cause = f"every member is behind the position that the cluster had reached, {lineage.known}"
    return Stop(
        reason,
        f"no member is primary, and {cause} ({_positions(members)}). {remedy}. "
        f"If that cannot be done, {ACCEPT} to go on from {start.name} and lose {loss}",
    )


def _positions(members: Sequence[Member]) -> str:
    return ", ".join(
        f"{member.name} at {member.position}"
        if member.position
        else f"{member.name} {member.phase.value}"
        for member in members
    )
