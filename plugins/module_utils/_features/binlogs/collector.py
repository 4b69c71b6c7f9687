"""The binlog collector, and what its progress means for the Backups."""

from __future__ import annotations

from contextlib import suppress

from ..._base import kinds, state_keys
from ..._base.objects import Object, created_at, dig, is_terminating, name_of
from ..._base.reasons import Reason
from ..._core.context import Pass
from ..._core.diagnosis import explain
from ..._core.manifests import names
from ..._core.secrets import without_secrets
from ..._core.workloads import is_observed, is_serving
from ..._kube.client import ApiError
from ..._kube.streams import execute
from ..backups.decisions.history import binlog_folder, history_of, served_history
from ..backups.manifests.binlog_folder import folder_after, in_folder
from ..backups.manifests.templates import storage_source
from ..backups.steps import latest_backup, lineage_of
from ..lineage.restores import is_restoring, succeeded_restores
from .decisions.gaps import Collected, exits_in_a_loop, has_gap, read_collected
from .gap_marks import mark_gaps
from .manifests.collector import COMPONENT, collector_objects
from .reach import note_gap, note_reach
from .rollback import note_rollback
from .script_texts import INSPECT_COLLECTOR

_EXEC_SECONDS = 10
_LOOK_AGAIN_SECONDS = 300


def reconcile(ctx: Pass, *, may_upload: bool) -> None:
    if ctx.cluster.spec.backup.pitr.enabled or _was_on(ctx):
        _reconcile_collector(ctx, may_upload)
    mark_gaps(ctx)


def _reconcile_collector(ctx: Pass, may_upload: bool) -> None:
    name = names.workload(ctx.cluster, COMPONENT)
    last = next(reversed(succeeded_restores(ctx)), {})
    wanted = collector_objects(ctx.cluster, ctx.get, last.get("uid", ""), _folder(ctx))
    live = ctx.get(kinds.DEPLOYMENT, name)
    if not (wanted and may_upload):
        _remove(ctx, live)
        return
    ctx.remember(state_keys.BINLOG_COLLECTOR, True)
    lineage = lineage_of(ctx)
    if live is None and (is_restoring(ctx) or not is_serving(ctx) or (lineage and lineage.opening)):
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
    return _answer(ctx) or Collected()


def _answer(ctx: Pass) -> Collected | None:
    def observe() -> Collected | None:
        asked = ((pod, _ask(ctx, pod)) for pod in sorted(collector_pods(ctx), key=created_at))
        answers = [(pod, collected) for pod, collected in asked if collected]
        for pod, collected in answers:
            note_gap(ctx, pod, collected)
        if not answers:
            return None
        pod, collected = answers[-1]
        collector = ctx.get(kinds.DEPLOYMENT, names.workload(ctx.cluster, COMPONENT))
        if not collected.error:
            note_rollback(ctx, pod)
            note_reach(ctx, pod, collected.latest, collector or pod)
        return collected

    return ctx.once(COMPONENT, observe)


def _folder(ctx: Pass) -> str:
    lineage = lineage_of(ctx)
    return binlog_folder(lineage.current if lineage else None, ctx.namespace)


def _was_on(ctx: Pass) -> bool:
    return bool(ctx.recall(state_keys.BINLOG_COLLECTOR) or collector_pods(ctx))


def _remove(ctx: Pass, live: Object | None) -> None:
    if live:
        # Its files go with it.
        observe_collector(ctx)
    ctx.prune([live, ctx.get(kinds.SERVICE, names.workload(ctx.cluster, COMPONENT))])
    if live is None:
        for pod in collector_pods(ctx):
            ctx.delete(pod, why="its Deployment is gone", grace_seconds=1)
    if not (ctx.cluster.spec.backup.pitr.enabled or ctx.create_only):
        ctx.remember(state_keys.BINLOG_COLLECTOR, False)


def _ask(ctx: Pass, pod: Object) -> Collected | None:
    states = [entry["state"] for entry in dig(pod, "status", "containerStatuses", default=[])]
    if not is_terminating(pod) and any("running" in state for state in states):
        with suppress(ApiError):
            answer = execute(
                ctx.client, pod, COMPONENT, ["sh", "-c", INSPECT_COLLECTOR], timeout=_EXEC_SECONDS
            )
            return None if answer.code else read_collected(answer.stdout)
    return None


def _assess(ctx: Pass, deployment: Object) -> None:
    backup = latest_backup(ctx)
    if backup and has_gap(backup):
        ctx.warning(
            Reason.BINLOG_GAP,
            f"the binlogs after backup {name_of(backup)} have a gap: take a new backup, "
            "or no later point in time can be restored",
        )
    elif backup and _is_elsewhere(ctx, backup):
        ctx.warning(
            Reason.BACKUP_NEEDED,
            f"the binlogs go to another folder than that of backup {name_of(backup)}: take a "
            "new backup, or no later point in time can be restored",
        )
    if trouble := _trouble(ctx):
        ctx.warning(Reason.BINLOGS_NOT_COLLECTED, trouble)
    elif not (is_observed(deployment) and _is_rolled_out(deployment) and _answer(ctx)):
        ctx.waiting(Reason.STARTING, "the binlog collector is starting")


def _is_elsewhere(ctx: Pass, backup: Object) -> bool:
    """As for one from another namespace, or from before its history was recorded."""
    lineage, destination = lineage_of(ctx), backup["status"].get("destination", "")
    history = served_history(lineage)
    ours = history and history.uuid == history_of(backup, lineage) and "://" in destination
    return bool(ours) and folder_after(destination) != _folder(ctx)


def _is_rolled_out(deployment: Object) -> bool:
    """A pod of the old settings says nothing about the new."""
    counts = ("replicas", "updatedReplicas", "readyReplicas")
    return all(dig(deployment, "status", count) == 1 for count in counts)


def _trouble(ctx: Pass) -> str:
    collected = observe_collector(ctx)
    if collected.error:
        return f"no binlogs are uploaded: {without_secrets(ctx, collected.error)}"
    for pod in (pod for pod in collector_pods(ctx) if not is_terminating(pod)):
        if (trouble := explain(ctx, pod)) and trouble.plain:
            return f"{name_of(pod)}: {trouble.message}"
        if not collected.latest and exits_in_a_loop(pod, ctx.now):
            return f"{name_of(pod)} keeps exiting with an error: see kubectl logs --previous"
    return ""
