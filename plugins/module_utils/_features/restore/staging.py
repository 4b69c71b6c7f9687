"""The stages of a restore during which the cluster's data is not touched."""

from __future__ import annotations

from datetime import datetime, timedelta

from ..._base import kinds
from ..._base.objects import Object, dig, is_ready, is_terminating, name_of, timestamp
from ..._core.context import Pass
from ..._core.decisions.job_outcome import START_PATIENCE_SECONDS
from ..._core.decisions.pod_trouble import PodProblem, age_of, trouble_of
from ..._core.diagnosis import explain
from ..._core.manifests import names
from ..._core.sessions import session, synced_member
from ..._sql.errors import SqlError
from ..backups.steps import backups, running_backup
from ..binlogs.collector import collector_pods, collector_store, observe_collector
from ..binlogs.decisions.gaps import gap_objection
from .decisions.request import collects_into, stored_at
from .decisions.stages import DONE, Outcome
from .decisions.survey import runs_to_the_end
from .jobs import ensure, remove_source, restore_of, run_job, unless_accepted
from .manifests.jobs import download_job, prepare_job, scratch_claim, source_objects
from .record import Run, set_mark
from .silence import make_read_only
from .sql import write_nothing

_UPLOAD_PATIENCE = timedelta(minutes=5)


def download(ctx: Pass, run: Run) -> Outcome:
    scratch = ensure(ctx, run, scratch_claim(ctx.cluster, run.plan, ctx.get))
    if scratch and is_terminating(scratch):
        return Outcome(error=f"the scratch claim {name_of(scratch)} was deleted")
    on_claim = run.plan.source["storage_type"] == "filesystem"
    if on_claim and not run.progress.mark and (serving := _serve_claim(ctx, run)) != DONE:
        return serving
    place = _first_members_place(ctx)
    if place is None and not run.progress.mark:
        return Outcome(waiting="the first member is to get a volume")
    job = download_job(ctx.cluster, run.plan, **place or {})
    outcome = run_job(ctx, run, job, restore_of(run))
    if outcome == DONE:
        remove_source(ctx, run)
    return outcome


def prepare(ctx: Pass, run: Run) -> Outcome:
    return run_job(ctx, run, prepare_job(ctx.cluster, run.plan, ctx.get), restore_of(run))


def await_turn(ctx: Pass, run: Run) -> Outcome:
    if backup := running_backup(ctx):
        return Outcome(waiting=f"backup {backup} is still running")
    if lost := unreachable_member(ctx):
        return Outcome(waiting=lost)
    return _unless_gap(ctx, run)


def flush(ctx: Pass, run: Run) -> Outcome:
    """With no client left, have the collector upload up to a transaction of our own."""
    if proxies := [*ctx.pods("haproxy"), *ctx.pods("proxysql")]:
        return Outcome(waiting=f"{name_of(proxies[0])} is to stop")
    latest = observe_collector(ctx).latest
    if not run.progress.mark:
        try:
            if runs_to_the_end(run.plan.target or {}):
                make_read_only(ctx, run)
            if not collects_into(collector_store(ctx), run.plan.binlogs):
                return DONE
            ctx.act("marked the end of the binlogs", lambda: _mark_the_end(ctx, run))
        except SqlError as error:
            return _without_last_binlogs(run, str(error))
        for pod in collector_pods(ctx):
            ctx.delete(pod, why="its successor uploads at once", grace_seconds=1)
    elif latest and latest >= datetime.fromisoformat(run.progress.mark):
        return _unless_gap(ctx, run)
    elif ctx.now > datetime.fromisoformat(run.progress.mark) + _UPLOAD_PATIENCE:
        return _without_last_binlogs(run, "see the collector's log")
    return Outcome(waiting="the collector is to upload the last binlogs")


def unreachable_member(ctx: Pass) -> str:
    for pod in ctx.pods("pxc"):
        if _has_lost_its_node(ctx, pod):
            return (
                f"{name_of(pod)} cannot be stopped, as its node does not answer. "
                "If the node is off for good, delete the node or force the pod's deletion"
            )
    return ""


def _has_lost_its_node(ctx: Pass, pod: Object) -> bool:
    trouble = trouble_of(pod, ctx.now)
    return trouble is not None and trouble.reason == PodProblem.NODE_UNREACHABLE


def _first_members_place(ctx: Pass) -> dict[str, str] | None:
    """None while its StatefulSet is about to choose one; empty if the restore is free to."""
    first = names.pod(ctx.cluster, "pxc", 0)
    for pod in ctx.pods("pxc"):
        node = dig(pod, "spec", "nodeName")
        staying = not (is_terminating(pod) or _has_lost_its_node(ctx, pod))
        if name_of(pod) == first and node and staying:
            return {"node": node}
    claim = ctx.get(kinds.CLAIM, names.data_claim(ctx.cluster, 0))
    if claim and dig(claim, "spec", "volumeName") and not is_terminating(claim):
        return {"claim": name_of(claim)}
    return None if ctx.cluster.spec.pxc.size else {}


def _serve_claim(ctx: Pass, run: Run) -> Outcome:
    desired, service = source_objects(ctx.cluster, run.plan)
    exposed = ensure(ctx, run, service, restore_of(run))
    pod = ensure(ctx, run, desired, restore_of(run))
    if pod and exposed and is_ready(pod):
        return DONE
    trouble = explain(ctx, pod) if pod else None
    if pod is None or trouble is None:
        return Outcome(waiting=f"{name_of(desired)} is starting")
    message = f"{name_of(pod)}: {trouble.message}"
    hopeless = trouble.plain and trouble.reason != PodProblem.UNSCHEDULABLE
    if hopeless or age_of(pod, ctx.now) >= START_PATIENCE_SECONDS:
        return Outcome(error=message)
    return Outcome(waiting=message)


def _mark_the_end(ctx: Pass, run: Run) -> None:
    server = session(ctx, synced_member(ctx))
    # The collector tells the time in whole seconds, so the mark needs one to itself.
    server.query("DO SLEEP(1)")
    moment = datetime.fromtimestamp(int(server.value("SELECT UNIX_TIMESTAMP()")), ctx.now.tzinfo)
    write_nothing(server)
    set_mark(ctx, run, timestamp(moment))


def _without_last_binlogs(run: Run, why: str) -> Outcome:
    return unless_accepted(run, f"the last binlogs could not be uploaded ({why})")


def _unless_gap(ctx: Pass, run: Run) -> Outcome:
    """The collector may have found a gap since the restore began."""
    if run.plan.target and not run.plan.despite_gaps:
        for backup in stored_at(run.plan.source, backups(ctx)):
            if objection := gap_objection(backup, run.plan.target):
                return Outcome(error=objection)
    return DONE
