"""The restore that is under way, as it is kept in the record of restores."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cache
from typing import TYPE_CHECKING

from ..._base.errors import PxcError
from ..._base.objects import Object
from ..._core.context import Pass
from ..lineage.restores import past_restores, past_with, read_entry, write_entries
from .decisions.stages import Progress, Route, Stage, state_at
from .decisions.survey import Goal
from .manifests.plan import Plan

if TYPE_CHECKING:
    from pydantic import TypeAdapter


@dataclass(kw_only=True)
class Run:
    """The restore that is under way."""

    plan: Plan
    fingerprint: str
    cluster_uid: str
    route: Route
    progress: Progress = field(default_factory=Progress)
    # The first member's claim: its UID, and whether it had to be made for this restore.
    claim: str = ""
    made_claim: bool = False
    # The claim or its files were lost or exchanged midway, and the old data on it with them.
    volume_replaced: bool = False
    # The record of the old data's history.
    history: Object | None = None
    # What was done to the old members: the UIDs of those made read-only, and refusing queries.
    made_read_only: list[str] = field(default_factory=list)
    silenced: bool = False
    # What the replay has to reach, and what the server had executed before it.
    goal: Goal | None = None
    gtids_before: str = ""
    # How far the examination of the tables has got, and the first few that failed it.
    tables_opened: int = 0
    broken: list[str] = field(default_factory=list)
    broken_count: int = 0
    # The losses that the Restore's annotations let pass.
    accepted: list[str] = field(default_factory=list)


def read_run(ctx: Pass) -> Run | None:
    stored = read_entry(ctx, "running")
    if stored is None:
        return None
    try:
        stored["progress"]["stage"] = Stage[stored["progress"]["stage"]]
        return _format().validate_python(stored)
    except (LookupError, TypeError, ValueError) as error:
        cause = str(error).partition(" [type=")[0]
        raise PxcError(f"ConfigMap {ctx.name}-restores is damaged: {cause}") from None


def save_run(ctx: Pass, run: Run) -> None:
    stored = _format().dump_python(run, mode="json")
    # By name, as a stage's text may be reworded.
    stored["progress"]["stage"] = run.progress.stage.name
    write_entries(ctx, stored, past_restores(ctx))


def set_mark(ctx: Pass, run: Run, mark: str) -> None:
    run.progress = replace(run.progress, mark=mark)
    save_run(ctx, run)


def close_run(ctx: Pass, run: Run) -> None:
    state = state_at(run.progress.stage)
    write_entries(ctx, None, past_with(ctx, run.fingerprint, run.plan.uid, state))


@cache
def _format() -> TypeAdapter[Run]:
    # Only a run that meets a restore pays for this import.
    from pydantic import TypeAdapter

    return TypeAdapter(Run)
