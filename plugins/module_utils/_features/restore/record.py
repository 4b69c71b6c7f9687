"""The record of a cluster's restores. Like the volumes, it outlives the cluster's resource.

A cluster that is deleted midway and deployed again thus finds out what its volumes hold.
"""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from ..._base import kinds
from ..._base.objects import Object, dig, timestamp
from ..._core.context import Pass
from ..._core.manifests.labels import component_labels
from ..._core.manifests.parts import manifest
from ..backups.decisions.terms import FAILED, SUCCEEDED
from .decisions.stages import Progress, Route, Stage, state_at
from .manifests.jobs import COMPONENT
from .manifests.plan import Plan

_REMEMBERED = 500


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
    # The Goal of the replay, and what the server had executed before it.
    goal: Object | None = None
    gtids_before: str = ""
    # How far the examination of the tables has got, and the first few that failed it.
    tables_opened: int = 0
    broken: list[str] = field(default_factory=list)
    broken_count: int = 0
    # The losses that the Restore's annotations let pass.
    accepted: list[str] = field(default_factory=list)


def read_run(ctx: Pass) -> Run | None:
    stored = _read(ctx, "running")
    if stored is None:
        return None
    progress = stored["progress"] | {"stage": Stage[stored["progress"]["stage"]]}
    parts = {"plan": Plan(**stored["plan"]), "route": Route(*stored["route"])}
    return Run(**stored | parts | {"progress": Progress(**progress)})


def past_restores(ctx: Pass) -> list[Object]:
    """Oldest first, each with its `fingerprint`, `uid`, `state` and `completed`."""
    return _read(ctx, "past") or []


def succeeded_restores(ctx: Pass) -> list[Object]:
    return [entry for entry in past_restores(ctx) if entry["state"] == SUCCEEDED]


def save_run(ctx: Pass, run: Run) -> None:
    stored = asdict(run)
    stored["progress"]["stage"] = run.progress.stage.name
    _write(ctx, stored, past_restores(ctx))


def set_mark(ctx: Pass, run: Run, mark: str) -> None:
    run.progress = replace(run.progress, mark=mark)
    save_run(ctx, run)


def close_run(ctx: Pass, run: Run) -> None:
    state = state_at(run.progress.stage)
    _write(ctx, None, _past_with(ctx, run.fingerprint, run.plan.uid, state))


def note_refusal(ctx: Pass, fingerprint: str, uid: str) -> None:
    if all(entry["fingerprint"] != fingerprint for entry in past_restores(ctx)):
        _write(ctx, _read(ctx, "running"), _past_with(ctx, fingerprint, uid, FAILED))


def forget_restores(ctx: Pass) -> None:
    """For when the cluster's data is deleted on purpose."""
    for kind in (kinds.CLAIM, kinds.CONFIG_MAP):
        for live in ctx.find(kind, COMPONENT):
            ctx.delete(live, why="you asked to delete the data")


def _past_with(ctx: Pass, fingerprint: str, uid: str, state: str) -> list[Object]:
    entry = {
        "fingerprint": fingerprint,
        "uid": uid,
        "state": state,
        "completed": timestamp(ctx.now),
    }
    return [*past_restores(ctx), entry][-_REMEMBERED:]


def _read(ctx: Pass, key: str) -> Any:
    found = next(iter(ctx.find(kinds.CONFIG_MAP, COMPONENT)), None)
    return json.loads(dig(found, "data", key, default="null"))


def _write(ctx: Pass, running: Object | None, past: list[Object]) -> None:
    data = {"running": json.dumps(running), "past": json.dumps(past)}
    labels = component_labels(ctx.cluster, COMPONENT)
    record = manifest(ctx.cluster, kinds.CONFIG_MAP, f"{ctx.name}-restores", labels, data=data)
    reported = len(ctx.report.changes)
    ctx.apply(record, outlives_cluster=True)
    # Bookkeeping, like `ctx.remember`: it makes a pass due, but is no news to the user.
    if ctx.report.changes[reported:]:
        del ctx.report.changes[reported:]
        ctx.report.remembered.append(ctx.component)
