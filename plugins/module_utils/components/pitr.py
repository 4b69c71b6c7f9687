"""The binlog collector, and what its progress means for the Backups."""

from __future__ import annotations

import copy
from contextlib import suppress
from datetime import datetime
from functools import partial

from .. import kinds
from ..kube.client import ApiError
from ..kube.streams import execute
from ..manifests import names
from ..manifests.backup_templates import storage_source
from ..manifests.binlog_folder import in_folder
from ..manifests.pitr import COMPONENT, collector_objects, folder_of
from ..objects import (
    Object,
    dig,
    is_terminating,
    name_of,
    timestamp,
    unchanged_since_read,
)
from ..passes.context import Pass
from ..passes.diagnosis import explain
from ..passes.health import is_serving
from ..procedures.backup_history import binlog_folder, continued_in, relying_on
from ..procedures.binlogs import (
    GAP_FILE,
    GAP_MESSAGE,
    INSPECT,
    PITR_READY,
    Collected,
    cut_off_by,
    has_gap,
    read_collected,
)
from ..procedures.conditions import set_condition
from ..procedures.drill import newest_backup
from ..procedures.restore_stages import Stage, members_at
from .backups import backups, latest_backup, lineage_of
from .restore_gap_marks import mark_gaps
from .restore_record import read_run, succeeded_restores

_EXEC_SECONDS = 10
_LOOK_AGAIN_SECONDS = 300


def reconcile(ctx: Pass) -> None:
    if ctx.cluster.spec.backup.pitr.enabled or _was_on(ctx):
        _reconcile_collector(ctx)
    mark_gaps(ctx)


def _reconcile_collector(ctx: Pass) -> None:
    name = names.workload(ctx.cluster, COMPONENT)
    last = next(reversed(succeeded_restores(ctx)), {})
    wanted = collector_objects(ctx.cluster, ctx.get, last.get("uid", ""), _folder(ctx))
    live = ctx.get(kinds.DEPLOYMENT, name)
    if not wanted or _is_switching(ctx):
        _remove(ctx, live)
        return
    ctx.remember("binlogCollector", True)
    lineage = lineage_of(ctx)
    if live is None and (read_run(ctx) or not is_serving(ctx) or (lineage and lineage.opening)):
        return
    deployment, *_others = [ctx.apply(obj) for obj in wanted]
    observe_collector(ctx)
    _assess(ctx, deployment)
    ctx.wake_in(max(ctx.cluster.spec.backup.pitr.time_between_uploads, _LOOK_AGAIN_SECONDS))


def collector_store(ctx: Pass) -> Object | None:
    """Where the collector puts the binlogs of the current history."""
    settings = ctx.cluster.spec.backup
    if not settings.pitr.enabled:
        return None
    return in_folder(storage_source(settings.storages[settings.pitr.storage_name]), _folder(ctx))


def collector_pods(ctx: Pass) -> list[Object]:
    ended = ("Succeeded", "Failed")
    return [p for p in ctx.find(kinds.POD, COMPONENT) if dig(p, "status", "phase") not in ended]


def observe_collector(ctx: Pass) -> Collected:
    """Ask the collector once in a pass, and put what it says on the Backups."""
    if COMPONENT not in ctx.shared:
        ctx.shared[COMPONENT] = Collected()
        for pod in collector_pods(ctx):
            if collected := _ask(ctx, pod):
                ctx.shared[COMPONENT] = collected
                _note_gap(ctx, pod, collected)
                _note_reach(ctx, pod, collected.latest)
    found: Collected = ctx.shared[COMPONENT]
    return found


def _folder(ctx: Pass) -> str:
    lineage = lineage_of(ctx)
    return binlog_folder(lineage.current if lineage else None, ctx.namespace)


def _was_on(ctx: Pass) -> bool:
    return bool(ctx.recall("binlogCollector") or collector_pods(ctx))


def _is_switching(ctx: Pass) -> bool:
    """Nothing of restored data may be uploaded before it is sure to stay."""
    run = read_run(ctx)
    stage = run.progress.stage if run else Stage.SUCCEEDED
    return stage != Stage.FLUSH and members_at(stage, 1) is not None


def _remove(ctx: Pass, live: Object | None) -> None:
    if live:
        # Its files go with it.
        observe_collector(ctx)
    ctx.prune([live, ctx.get(kinds.SERVICE, names.workload(ctx.cluster, COMPONENT))])
    if live is None:
        for pod in collector_pods(ctx):
            ctx.delete(pod, why="its Deployment is gone", grace_seconds=1)
    if not (ctx.cluster.spec.backup.pitr.enabled or ctx.create_only):
        ctx.remember("binlogCollector", None)


def _ask(ctx: Pass, pod: Object) -> Collected | None:
    states = [entry["state"] for entry in dig(pod, "status", "containerStatuses", default=[])]
    if not is_terminating(pod) and any("running" in state for state in states):
        with suppress(ApiError):
            answer = execute(
                ctx.client, pod, COMPONENT, ["sh", "-c", INSPECT], timeout=_EXEC_SECONDS
            )
            return read_collected(answer.stdout)
    return None


def _note_gap(ctx: Pass, pod: Object, collected: Collected) -> None:
    if collected.gap_at is None:
        return
    message = f"{GAP_MESSAGE} {collected.gap_after} were not found"
    for backup in cut_off_by(collected.gap_at, _served_by(ctx, pod)):
        write = _status_write(ctx, backup, False, "BinlogGapDetected", message)
        ctx.act(f"marked backup {name_of(backup)} as followed by a gap in the binlogs", write)
    remove = partial(execute, ctx.client, pod, COMPONENT, ["rm", "-f", GAP_FILE])
    ctx.act("acknowledged the collector's gap", remove)


def _note_reach(ctx: Pass, pod: Object, latest: datetime | None) -> None:
    backup = newest_backup(_continued_by(ctx, pod), ctx.name)
    if backup is None or latest is None or has_gap(backup):
        return
    status = backup["status"]
    known = status.get("latestRestorableTime") or status.get("completed", "")
    if timestamp(latest) > known:
        message = "binlogs are stored up to latestRestorableTime"
        write = _status_write(
            ctx, backup, True, "BinlogsUploaded", message, latestRestorableTime=timestamp(latest)
        )
        # It moves with every upload, so it is bookkeeping and not a change to report.
        ctx.report.remembered.append(ctx.component)
        if not ctx.dry:
            write()


def _served_by(ctx: Pass, pod: Object) -> list[Object]:
    return relying_on(folder_of(pod), lineage_of(ctx), backups(ctx))


def _continued_by(ctx: Pass, pod: Object) -> list[Object]:
    restored = [datetime.fromisoformat(entry["completed"]) for entry in succeeded_restores(ctx)]
    return continued_in(folder_of(pod), lineage_of(ctx), backups(ctx), restored)


def _status_write(
    ctx: Pass, backup: Object, ready: bool, reason: str, message: str, **fields: str
) -> partial[None]:
    status = {
        "conditions": copy.deepcopy(dig(backup, "status", "conditions", default=[])),
        **fields,
    }
    set_condition(status, PITR_READY, ready, now=ctx.now, reason=reason, message=message)
    body = {"metadata": unchanged_since_read(backup), "status": status}
    backup["status"] = dig(backup, "status", default={}) | status
    return partial(_patch, ctx, backup, body)


def _patch(ctx: Pass, backup: Object, body: Object) -> None:
    backup.update(ctx.client.patch(backup, body, subresource="status"))


def _assess(ctx: Pass, deployment: Object) -> None:
    backup = latest_backup(ctx)
    if backup and has_gap(backup):
        ctx.warning(
            "BinlogGap",
            f"the binlogs after backup {name_of(backup)} have a gap: take a new backup, "
            "or no later point in time can be restored",
        )
    pods = [pod for pod in collector_pods(ctx) if not is_terminating(pod)]
    for pod in pods:
        if (trouble := explain(ctx, pod)) and trouble.plain:
            ctx.warning("BinlogsNotCollected", f"{name_of(pod)}: {trouble.message}")
            return
    if not dig(deployment, "status", "readyReplicas"):
        ctx.waiting("Starting", "the binlog collector is starting")
