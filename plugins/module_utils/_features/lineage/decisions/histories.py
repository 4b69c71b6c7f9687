"""The histories that a cluster's data has had, and which copy of the data continues which.

A history is one Galera UUID, within which positions only grow. A restore and an accepted loss each
begin a new one, so a position always names one state of the data.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from ...._base.objects import timestamp
from ...._core.decisions.members import CANDIDATES, Member, Phase, Position

_MOST_HISTORIES = 200


class Cause(StrEnum):
    FOUNDING = "founding"
    # It had begun before anything was recorded.
    FOUND = "found"
    RESTORE = "restore"
    # With no known loss: after a crash in a schema change, or from a claim that was made anew.
    RECOVERY = "recovery"
    ACCEPTED_LOSS = "accepted loss"


@dataclass(frozen=True, kw_only=True)
class Opening:
    """Why a history begins. It is recorded beforehand, as Galera picks the UUID when it starts."""

    cause: Cause
    began: datetime | None = None
    # The position in an earlier history that it goes on from.
    parent: Position | None = None
    # What the user agreed to lose.
    loss: str = ""


@dataclass(frozen=True, kw_only=True)
class History(Opening):
    uuid: str
    # The highest position that a member was seen at, and when.
    reached: int
    noted: datetime | None = None
    # The newest server that has written it.
    server: str = ""
    image: str = ""

    @property
    def position(self) -> Position:
        return Position(self.uuid, self.reached)


class Choice(NamedTuple):
    pod: str
    container: str


class Shutdown(NamedTuple):
    """The members were told to refuse queries, so that they stop at a known position."""

    # All did, and none has started since: no copy holds a row beyond the position reached.
    sealed: bool = False
    # The first member's claim, if that member stopped with the others.
    first_claim: str = ""


@dataclass(frozen=True, kw_only=True)
class Lineage:
    # Any of this many members may have been the last to serve.
    members: int
    histories: tuple[History, ...] = ()
    opening: Opening | None = None
    # The member that was told to restart the cluster, until all have joined it.
    choice: Choice | None = None
    shutdown: Shutdown | None = None
    # The claims that the members were last seen to serve from.
    claims: tuple[str, ...] = ()
    # The claims of members that could not get a volume while the others served, by pod name.
    unused: Mapping[str, str] = field(default_factory=dict)
    # How members came to serve data that does not continue the current history.
    fork: str = ""
    # An override serves one recovery: left in the spec, it must not decide the next as well.
    spent_override: str = ""
    # CLUSTER_HASH. It names MariaDB's GTID domain, so it must not change with the resource's UID.
    cluster_hash: str = ""

    @property
    def current(self) -> History | None:
        return self.histories[-1] if self.histories else None

    @property
    def known(self) -> Position | None:
        """What a copy must have reached. None if nothing is known, or the data is replaced."""
        replaced = self.opening and self.opening.cause in (Cause.FOUNDING, Cause.RESTORE)
        return self.current.position if self.current and not replaced else None

    @property
    def is_sealed(self) -> bool:
        return bool(self.shutdown and self.shutdown.sealed)

    def at(self, moment: datetime) -> History | None:
        """The history that was current then. One that was `found` covers all earlier times."""
        begun = (h for h in reversed(self.histories) if h.began is None or h.began <= moment)
        return next(begun, None)

    def is_foreign(self, position: Position) -> bool:
        """Whether nothing says that this copy's rows are in the current history, or given up."""
        return all(history.uuid != position.uuid for history in self.histories)

    def is_replaced(self, member: Member) -> bool:
        """A claim made from a snapshot may lack rows whose positions the binlog store has used."""
        return bool(self.known and self.claims and member.claim not in self.claims)

    def continues(self, position: Position) -> bool:
        return self.known is not None and self.known.uuid == position.uuid

    def advanced(self, position: Position, now: datetime) -> Lineage:
        """With a position that a member of the primary component was seen at."""
        current = self.current
        if not current or self.fork or not self.continues(position):
            return self
        if position.seqno <= current.reached:
            return self
        return self.with_current(replace(current, reached=position.seqno, noted=now))

    def with_current(self, history: History) -> Lineage:
        return replace(self, histories=(*self.histories[:-1], history))

    def opened(self, opening: Opening, position: Position, now: datetime | None) -> Lineage:
        """With a new history, which has reached this position."""
        history = History(**vars(opening), uuid=position.uuid, reached=position.seqno, noted=now)
        if self.current and opening.cause != Cause.RESTORE:
            history = replace(history, server=self.current.server, image=self.current.image)
        histories = (*self.histories, history)[-_MOST_HISTORIES:]
        return replace(self, histories=histories, opening=None, fork="")


def after_serving(lineage: Lineage, position: Position, now: datetime) -> Lineage:
    """With the history that a primary component serves, which has caught up to this position."""
    known, opening = lineage.known, lineage.opening
    if known is None:
        return lineage.opened(opening or Opening(cause=Cause.FOUND), position, now)
    if opening and lineage.is_foreign(position):
        return lineage.opened(opening, position, now)
    if lineage.fork:
        return lineage
    if position.uuid != known.uuid:
        return replace(lineage, fork=f"they serve {position}, but the cluster had reached {known}")
    if position.seqno < known.seqno:
        behind = known.seqno - position.seqno
        return replace(lineage, fork=f"they went back by {behind} or more from {known}")
    return replace(lineage, opening=None)


def after_unseen_start(lineage: Lineage, members: Sequence[Member]) -> Lineage:
    """The chosen member may have begun the announced history, and stopped before anyone looked."""
    for member in members:
        position, chosen = member.valid_position, lineage.choice and lineage.choice.pod
        if member.name == chosen and lineage.opening and position and lineage.is_foreign(position):
            # A foreign copy that was chosen, and has not started yet, is still at its parent.
            parent = lineage.opening.parent
            if parent is None or parent.uuid != position.uuid:
                return lineage.opened(lineage.opening, position, None)
    return lineage


def unaccounted(lineage: Lineage, members: Sequence[Member]) -> list[Member]:
    """Those that tell no position, and may have served. What is unknown counts as newer."""
    doubtful, held_back = [], False
    for member in members:
        unchanged = not member.has_volume and lineage.unused.get(member.name) == member.claim
        # The StatefulSet makes no claim while an earlier pod waits for its volume.
        unused = unchanged and (held_back or bool(member.claim))
        held_back |= unused
        blank = member.phase == Phase.EMPTY or not member.has_volume
        newcomer = blank and member.ordinal >= lineage.members
        told = member.phase in CANDIDATES and member.valid_position
        if not (told or unused or newcomer or member.mid_transfer):
            doubtful.append(member)
    return doubtful


def may_be_ahead(lineage: Lineage, members: Sequence[Member], best: Member) -> list[Member]:
    """Of the unaccounted members, those that are not shown to have had no row beyond `best`."""
    position, known = best.valid_position, lineage.known
    reaches = position and (not known or (position.uuid == known.uuid and position >= known))
    if reaches and lineage.is_sealed:
        return []
    doubtful = [member for member in unaccounted(lineage, members) if member != best]
    # A member that was chosen since may have served without it.
    passed_over = lineage.choice and lineage.choice.pod != best.name
    if reaches and best.last_standing and not passed_over:
        # A copy that exists is still read first: `best` may be a snapshot of an earlier day.
        return [m for m in doubtful if m.has_volume and m.phase != Phase.EMPTY]
    return doubtful


def loss_from(lineage: Lineage, members: Sequence[Member], start: Member) -> str:
    """What is lost if the cluster restarts from this member. Empty if nothing can be."""
    position, known, losses = start.valid_position, lineage.known, []
    copies = {m.name: m.valid_position for m in members if m.phase in CANDIDATES and m != start}
    others = {name: other for name, other in copies.items() if other}
    uuid = known.uuid if known else position.uuid if position else ""
    newest = max((p for p in (known, *others.values()) if p and p.uuid == uuid), default=None)
    if newest and not (position and position.uuid == uuid):
        losses.append(f"any of the {newest.seqno} transactions up to {newest} that it lacks")
    elif newest and position and newest > position:
        count = newest.seqno - position.seqno
        losses.append(f"up to {count} transactions, from {position.seqno + 1} to {newest.seqno}")
    losses += [
        f"the data of another cluster on {name}, at {other}"
        for name, other in others.items()
        if other.uuid not in (uuid, position and position.uuid) and lineage.is_foreign(other)
    ]
    if doubtful := may_be_ahead(lineage, members, start):
        names = " or ".join(member.name for member in doubtful)
        losses.append(f"whatever only {names} held beyond that{_last_seen(lineage)}")
    if lineage.fork:
        losses.append(f"what the members had left behind when {lineage.fork}")
    return "; ".join(losses)


def _last_seen(lineage: Lineage) -> str:
    current = lineage.current
    if current is None or current.noted is None:
        return ""
    return f" (the cluster was last seen at position {current.reached}, {timestamp(current.noted)})"
