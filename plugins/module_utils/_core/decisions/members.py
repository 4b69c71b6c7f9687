"""The terms that recovery, rollout and scaling share: a Galera member as they see it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

ZERO_UUID = "00000000-0000-0000-0000-000000000000"


class Phase(Enum):
    MISSING = "has no pod"
    STARTING = "is starting"
    STOPPING = "is stopping"
    # Its container is not running, and will not before something is corrected or a back-off ends.
    STUCK = "cannot start"
    EMPTY = "has no data yet"
    UNREADABLE = "has data whose position cannot be read"
    # It started to join just before the primary was lost, and will neither answer nor give up.
    SEARCHING = "looks for a primary"
    CRASHED = "waits for crash recovery"
    NON_PRIMARY = "is outside the primary component"
    JOINING = "is catching up"
    DONOR = "is giving a state transfer"
    SYNCED = "is synced"


SERVING = (Phase.SYNCED, Phase.DONOR)
IN_PRIMARY = (*SERVING, Phase.JOINING)
# Outside any primary, but able to say how far their data goes.
CANDIDATES = (Phase.CRASHED, Phase.NON_PRIMARY)
# Outside any primary, and they have said all that they can.
ANSWERED = (*CANDIDATES, Phase.EMPTY, Phase.UNREADABLE)


class Position(NamedTuple):
    uuid: str
    seqno: int

    def __str__(self) -> str:
        return f"{self.uuid}:{self.seqno}"

    @property
    def is_valid(self) -> bool:
        return self.seqno >= 0 and self.uuid not in ("", ZERO_UUID)


@dataclass(frozen=True, kw_only=True)
class Member:
    name: str
    phase: Phase
    # Identifies one run of the container, so that a restart is told from a slow start.
    container: str = ""
    ready: bool = False
    outdated: bool = False
    drained: bool = False
    position: Position | None = None
    # Galera marked the state unsafe: the member died in a schema change or a transfer, or diverged.
    suspect: bool = False
    # Galera noted that no other member was left in the primary component with it.
    last_standing: bool = False
    # It has no data because a primary component was replacing it.
    mid_transfer: bool = False
    has_volume: bool = True
    # The UID of its claim. Empty if it has none, or the data is not kept on claims.
    claim: str = ""
    server: str = ""
    # It is stuck on something that may yet pass, such as a back-off or a busy scheduler.
    passing: bool = False
    detail: str = ""

    @property
    def ordinal(self) -> int:
        return int(self.name.rpartition("-")[2])

    @property
    def is_well(self) -> bool:
        return self.phase == Phase.SYNCED and self.ready

    @property
    def is_lost(self) -> bool:
        """It will not start until someone corrects something."""
        return self.phase == Phase.STUCK and not self.passing

    @property
    def valid_position(self) -> Position | None:
        return self.position if self.position and self.position.is_valid else None

    def __str__(self) -> str:
        unready = ", but not Ready" if self.phase == Phase.SYNCED and not self.ready else ""
        detail = f" ({self.detail})" if self.detail else ""
        return f"{self.name} {self.phase.value}{unready}{detail}"


@dataclass(frozen=True)
class Wait:
    message: str


def newest_position(members: Iterable[Member]) -> Position | None:
    """Of the primary component. None if there is none, or if its members disagree on the UUID."""
    seen = [m.valid_position for m in members if m.phase in SERVING and m.valid_position]
    return max(seen) if len({position.uuid for position in seen}) == 1 else None


def restart_order(names: Sequence[str], writer: str | None) -> list[str]:
    return sorted(names, key=lambda name: (name == writer, -int(name.rpartition("-")[2])))
