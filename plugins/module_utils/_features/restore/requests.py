"""A cluster's Restore resources: which one is taken up, which are refused, and their status."""

from __future__ import annotations

from datetime import timedelta
from functools import partial

from ..._base import kinds
from ..._base.errors import PxcError
from ..._base.objects import Object, describe, dig, is_terminating, name_of, timestamp
from ..._base.reasons import Reason
from ..._base.requests import FAILED, SUCCEEDED, is_finished, state_of
from ..._core.context import Pass
from ..._core.workloads import live_workload
from ..._kube.client import ApiError
from ..._spec.versions import Feature
from ..backups.decisions.history import history_of
from ..backups.manifests.storage import parse_destination
from ..backups.steps import backups
from ..binlogs.decisions.gaps import target_time
from ..lineage.record import read_lineage
from ..lineage.restores import note_refusal, past_restores
from .decisions.history import beyond_history
from .decisions.request import fingerprint, plan_restore, stored_at
from .decisions.stages import Route, Stage, stages_ahead
from .manifests.plan import Plan, summary_of
from .record import Run, save_run

_CLOCK_SLACK = timedelta(seconds=2)


def restores(ctx: Pass) -> list[Object]:
    """All of this cluster's, oldest first."""

    def read() -> list[Object]:
        listed = ctx.client.list(kinds.RESTORE, ctx.namespace)
        ours = (r for r in listed if dig(r, "spec", "pxcCluster") == ctx.name)
        return sorted(
            (restore for restore in ours if not is_terminating(restore)),
            key=lambda restore: (restore["metadata"]["creationTimestamp"], name_of(restore)),
        )

    return ctx.once(kinds.RESTORE, read)


def resource_of(ctx: Pass, run: Run) -> Object | None:
    return next((r for r in restores(ctx) if r["metadata"]["uid"] == run.plan.uid), None)


def admit(ctx: Pass, run: Run | None) -> Run | None:
    """Start the oldest waiting Restore unless one runs, and refuse the rest."""
    for restore in restores(ctx):
        if is_finished(restore) or (run and restore["metadata"]["uid"] == run.plan.uid):
            continue
        if run:
            refuse(ctx, restore, f"restore {run.plan.name} is under way")
        elif live_workload(ctx, "pxc") is None:
            ctx.waiting(
                Reason.RESTORING, f"restore {name_of(restore)}: the cluster is to be created"
            )
        else:
            run = _begin(ctx, restore)
    return run


def refuse(ctx: Pass, restore: Object, why: str) -> None:
    note_refusal(ctx, fingerprint(restore), restore["metadata"]["uid"])
    report(ctx, restore, FAILED, f"{why}. Nothing was changed")


def report(ctx: Pass, restore: Object, state: str, comments: str) -> None:
    status = {"state": state, "comments": comments or None}
    if status == {key: dig(restore, "status", key) for key in status}:
        return
    if state == SUCCEEDED:
        status["completed"] = timestamp(ctx.now)
    body = {"metadata": {"uid": restore["metadata"]["uid"]}, "status": status}
    write = partial(ctx.client.patch, restore, body, subresource="status")
    ctx.act(f"{describe(restore)} is {state}" + (f": {comments}" if comments else ""), write)
    restore["status"] = dig(restore, "status", default={}) | status


def warn_of_failure(ctx: Pass) -> None:
    newest = next(reversed(restores(ctx)), None)
    if newest and state_of(newest) == FAILED:
        why = dig(newest, "status", "comments", default="")
        ctx.warning(
            Reason.RESTORE_FAILED, f"restore {name_of(newest)} failed (delete it once seen): {why}"
        )


def plan_run(ctx: Pass, restore: Object) -> Run:
    """Raises PxcError with the reason for a refusal."""
    if state_of(restore) not in ("", "Starting"):
        raise PxcError("it was begun by another operator, or for data that has been deleted since")
    # Failed ones too: a forgotten document must not succeed on a later deploy, weeks afterwards.
    for earlier in past_restores(ctx):
        is_another = earlier["uid"] != dig(restore, "metadata", "uid")
        if is_another and earlier["fingerprint"] == fingerprint(restore):
            raise PxcError(
                f"this same Restore already ended as {earlier['state']} at {earlier['completed']}. "
                "Remove it from your files, or give it a new name to run it again"
            )
    plan = plan_restore(ctx.cluster, restore, ctx.client.list(kinds.BACKUP, ctx.namespace))
    place = parse_destination(plan.source["destination"])
    if place.storage_type == "filesystem" and not ctx.get(kinds.CLAIM, place.holder):
        raise PxcError(f"the backup's claim {place.holder} does not exist")
    if plan.target:
        _check_target(ctx, plan, plan.target)
    replay = plan.target is not None
    route = Route(prepare=ctx.cluster.has(Feature.PREPARE_JOB) and not replay, replay=replay)
    return Run(
        plan=plan, fingerprint=fingerprint(restore), cluster_uid=ctx.cluster.uid, route=route
    )


def _check_target(ctx: Pass, plan: Plan, target: Object) -> None:
    wanted, now = target_time(target), ctx.client.server_time()
    if wanted and wanted > now + _CLOCK_SLACK:
        raise PxcError(
            f"spec.pitr.date: {target['date']} is in the future, as it is now {timestamp(now)}. "
            "Times are in UTC; for everything there is, ask for latest"
        )
    lineage, destination = read_lineage(ctx), plan.source["destination"]
    for backup in [] if plan.despite_gaps else stored_at(plan.source, backups(ctx)):
        history = history_of(backup, lineage)
        if objection := beyond_history(lineage, history, target, destination, backups(ctx)):
            raise PxcError(objection)


def _begin(ctx: Pass, restore: Object) -> Run | None:
    try:
        run = plan_run(ctx, restore)
    except ApiError:
        raise
    except PxcError as refusal:
        refuse(ctx, restore, str(refusal))
        return None
    save_run(ctx, run)
    ctx.event(Reason.RESTORING, f"restore {run.plan.name} of {summary_of(run.plan)} has begun")
    ahead = stages_ahead(Stage.DOWNLOAD, run.route)
    steps = [f"replace all data by {summary_of(run.plan)}", *ahead]
    ctx.forecast(*(f"restore {run.plan.name}: {step}" for step in steps))
    return run
