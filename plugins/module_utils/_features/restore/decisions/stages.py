"""The stages of a restore, and which one follows when a stage ends, fails or is called off.

Until COMMIT the old data is whole: untouched before SWAP, and set aside from then on.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple


class Stage(StrEnum):
    DOWNLOAD = "download the backup onto a scratch volume"
    PREPARE = "give the restored data this cluster's passwords"
    SURVEY = "check that the stored binlogs lead to the target"
    AWAIT_TURN = "wait until the cluster can be stopped"
    FLUSH = "stop the proxies and upload the last binlogs"
    SURVEY_AGAIN = "check that the last binlogs are stored"
    STOP = "stop the cluster"
    SWAP = "set the first member's data aside and copy the restored data in"
    START = "start the first member on the restored data"
    REPLAY = "replay the binlogs"
    STOP_AGAIN = "stop the first member, as binlogs may have changed passwords"
    START_AGAIN = "start the first member again"
    PROVE = "check the restored data"
    COMMIT = "delete the old data"
    OPEN = "stop the first member, so that it starts again open to clients"
    REJOIN = "start the other members and the proxies"
    SUCCEEDED = "clean up"

    ABORT = "stop whatever uses the restored data"
    UNDO = "put the old data back"
    UNDO_FROM_SCRATCH = "copy the old data back from the scratch volume"
    REINSTATE = "hand the cluster back to its old data"
    FAILED = "clean up after the failure"


class Route(NamedTuple):
    """The optional stages that a restore takes."""

    prepare: bool = False
    flush: bool = False
    replay: bool = False


@dataclass(frozen=True, kw_only=True)
class Progress:
    stage: Stage = Stage.DOWNLOAD
    # What the stage has begun: its Job's UID, or when its clock started. The next starts without.
    mark: str = ""
    # The first failure.
    error: str = ""


class Outcome(NamedTuple):
    """Of a stage's work. With neither text, the stage is done."""

    waiting: str = ""
    error: str = ""


DONE = Outcome()
ENDS = (Stage.SUCCEEDED, Stage.FAILED)

_ORDER = list(Stage)


def _between(first: Stage, end: Stage) -> list[Stage]:
    return _ORDER[_ORDER.index(first) : _ORDER.index(end)]


_FORWARD = _between(Stage.DOWNLOAD, Stage.ABORT)
_UNTOUCHED = _between(Stage.DOWNLOAD, Stage.SWAP)
_REVOCABLE = _between(Stage.DOWNLOAD, Stage.COMMIT)
_SURVEYED = _between(Stage.AWAIT_TURN, Stage.COMMIT)
# It begins and ends while no member runs, so that no pod is restarted for it.
_FENCED = _between(Stage.SWAP, Stage.OPEN)
_ONE_MEMBER = (Stage.START, Stage.REPLAY, Stage.START_AGAIN, Stage.PROVE, Stage.COMMIT)
_WITHOUT_PROXIES = (Stage.FLUSH, Stage.SURVEY_AGAIN)
_UNHELD = (Stage.DOWNLOAD, Stage.PREPARE, Stage.SURVEY, Stage.AWAIT_TURN, Stage.REJOIN, *ENDS)
_AFTER_UNDOING = {
    Stage.ABORT: Stage.UNDO,
    Stage.UNDO: Stage.REINSTATE,
    Stage.UNDO_FROM_SCRATCH: Stage.REINSTATE,
    Stage.REINSTATE: Stage.FAILED,
}
# Percona's names. Any other stage counts as Restoring.
_STATES = {
    Stage.PREPARE: "Preparing Cluster",
    Stage.REPLAY: "Point-in-time recovering",
    Stage.SUCCEEDED: "Succeeded",
    Stage.FAILED: "Failed",
    **dict.fromkeys(_between(Stage.AWAIT_TURN, Stage.SWAP), "Stopping Cluster"),
    **dict.fromkeys(_between(Stage.STOP_AGAIN, Stage.SUCCEEDED), "Starting Cluster"),
    Stage.ABORT: "Stopping Cluster",
    Stage.START: "Starting Cluster",
}


def state_at(stage: Stage) -> str:
    return _STATES.get(stage, "Restoring")


def members_at(stage: Stage, size: int) -> int | None:
    """How many members may run, with no proxy; None where the cluster is left to itself."""
    if stage in _UNHELD:
        return None
    return size if stage in _WITHOUT_PROXIES else int(stage in _ONE_MEMBER)


def keeps_clients_out(stage: Stage) -> bool:
    return stage in _FENCED


def uses_first_volume(stage: Stage) -> bool:
    return stage in (Stage.SWAP, *_ONE_MEMBER)


def needs_goal(stage: Stage, route: Route) -> bool:
    return route.replay and stage in _SURVEYED


def is_untouched(stage: Stage) -> bool:
    return stage in _UNTOUCHED


def is_revocable(stage: Stage) -> bool:
    return stage in _REVOCABLE


def stages_ahead(stage: Stage, route: Route) -> list[Stage]:
    """What follows if nothing fails."""
    if stage in _AFTER_UNDOING:
        return [_AFTER_UNDOING[stage], *stages_ahead(_AFTER_UNDOING[stage], route)]
    taken = {Stage.PREPARE: route.prepare} | dict.fromkeys(_WITHOUT_PROXIES, route.flush)
    taken |= dict.fromkeys((Stage.SURVEY, *_between(Stage.REPLAY, Stage.PROVE)), route.replay)
    return [later for later in _FORWARD[_ORDER.index(stage) + 1 :] if taken.get(later, True)]


def advanced(progress: Progress, outcome: Outcome, route: Route) -> Progress:
    """The same progress if the stage has to wait, or has failed with no way left to go."""
    stage = progress.stage
    if outcome.waiting or stage in ENDS:
        return progress
    if not outcome.error:
        return Progress(stage=stages_ahead(stage, route)[0], error=progress.error)
    if stage == Stage.UNDO:
        return replace(progress, stage=Stage.UNDO_FROM_SCRATCH, mark="")
    if is_untouched(stage):
        return Progress(stage=Stage.FAILED, error=outcome.error)
    if is_revocable(stage) or stage == Stage.COMMIT:
        return Progress(stage=Stage.ABORT, error=outcome.error)
    return progress
