"""Making, watching and removing the objects of a restore."""

from __future__ import annotations

from functools import partial

from ..._base import kinds
from ..._base.errors import PxcError
from ..._base.kinds import Kind, kind_of
from ..._base.objects import (
    Object,
    describe,
    dig,
    is_terminating,
    labels_of,
    name_of,
    owner_reference,
)
from ..._core.context import Pass
from ..._core.decisions.job_outcome import (
    START_PATIENCE_SECONDS,
    failure_of,
    has_completed,
    has_ended,
    has_failed,
    pods_in,
)
from ..._core.jobs import REFUSED
from ..._core.manifests.pruning import spared
from ..._core.secrets import without_secrets
from ..._kube.client import ApiError
from ..._spec.restore import UNSAFE_PITR
from .decisions.stages import DONE, Outcome, Stage
from .manifests.plan import RESTORE_OF
from .record import Run, set_mark

# Clients are waiting, and the member has just left room on its node.
_SWAP_PATIENCE_SECONDS = 180
_LOG_LINES = 1_000_000


def objects_of(ctx: Pass, run: Run, kind: Kind) -> list[Object]:
    return [live for live in ctx.find(kind) if labels_of(live).get(RESTORE_OF) == run.plan.uid]


def restore_of(run: Run) -> Object:
    """Enough of the Restore to own an object."""
    metadata = {"name": run.plan.name, "uid": run.plan.uid}
    return {
        "apiVersion": kinds.RESTORE.api_version,
        "kind": kinds.RESTORE.kind,
        "metadata": metadata,
    }


def ensure(ctx: Pass, run: Run, desired: Object, owner: Object | None = None) -> Object | None:
    """The run's own object of that name, made if need be. None until there is one."""
    find = partial(ctx.get, kind_of(desired), name_of(desired))
    live = find()
    if live is None:
        create(ctx, desired, owner)
        return find()
    if RESTORE_OF not in labels_of(live):
        raise CannotCreateError(f"{describe(live)} exists already: give the Restore another name")
    if labels_of(live)[RESTORE_OF] == run.plan.uid:
        return live
    ctx.delete(live, why="an earlier restore of this name left it")
    return None


def run_job(ctx: Pass, run: Run, desired: Object, owner: Object) -> Outcome:
    """See the stage's Job through. It runs at most once: it is on record before it may start."""
    subject = describe(desired)
    if run.progress.mark:
        job = ctx.get(kinds.JOB, name_of(desired))
        if job is None or job["metadata"]["uid"] != run.progress.mark or is_terminating(job):
            return Outcome(error=f"{subject} was deleted")
    elif (job := ensure(ctx, run, desired, owner)) and not is_terminating(job):
        set_mark(ctx, run, job["metadata"]["uid"])
    else:
        return Outcome(waiting=f"{subject} is to be created")
    if job["spec"].get("suspend"):
        resume = {"metadata": {"uid": run.progress.mark}, "spec": {"suspend": False}}
        ctx.act(f"started {subject}", partial(ctx.client.patch, job, resume))
        return Outcome(waiting=f"{subject} is running")
    if has_completed(job):
        return DONE
    view = ctx.jobs.view(name_of(job))
    if view and has_completed(view.job):
        ctx.assume(view.job)
        return DONE
    # One pod's success completes the Job, but its controller takes a second or two to say so.
    if view and pods_in("Succeeded", view.pods) and not has_failed(view.job):
        return DONE
    patience = START_PATIENCE_SECONDS
    if run.progress.stage == Stage.SWAP:
        patience = _SWAP_PATIENCE_SECONDS
    cause = failure_of(view, ctx.now, patience) if view else None
    if cause is None:
        return Outcome(waiting=f"{subject} is running")
    message = without_secrets(ctx, f"{subject}: {cause.message}")
    return Outcome(error=message) if cause.final else Outcome(waiting=message)


def output_of(ctx: Pass, job: Object) -> str:
    live = ctx.get(kinds.JOB, name_of(job))
    return ctx.jobs.output(live, lines=_LOG_LINES) if live else ""


def unless_accepted(run: Run, objection: str) -> Outcome:
    """For transactions that a replay would, or may, go without."""
    if objection and not run.plan.despite_gaps:
        advice = f"To restore without what is missing, annotate the Restore with {UNSAFE_PITR}"
        return Outcome(error=f"{objection}. {advice}")
    if objection and objection not in run.accepted:
        run.accepted.append(objection)
    return DONE


def stop_jobs(ctx: Pass, run: Run) -> list[Object]:
    """End whatever still runs. Returns the pods that may yet write."""
    for job in objects_of(ctx, run, kinds.JOB):
        if not has_ended(job):
            ctx.delete(job, why="the restore does not go on", propagation="Foreground")
    running = [pod for pod in objects_of(ctx, run, kinds.POD) if _may_write(pod)]
    for pod in running:
        ctx.delete(pod, why="the restore does not go on")
    return running


def remove_source(ctx: Pass, run: Run) -> None:
    for service in objects_of(ctx, run, kinds.SERVICE):
        if pod := ctx.get(kinds.POD, name_of(service)):
            ctx.delete(pod)
        ctx.delete(service)


def clean_up(ctx: Pass, run: Run) -> None:
    """Finished Jobs stay with their Restore, but not their pods, which would keep claims alive."""
    stop_jobs(ctx, run)
    lifetime = ctx.cluster.spec.backup.ttl_seconds_after_finished
    for job in objects_of(ctx, run, kinds.JOB):
        if ctx.owns(job):
            ctx.delete(job)
        elif lifetime != job["spec"].get("ttlSecondsAfterFinished"):
            # Only now, or a Job could be gone before a run has seen how it ended.
            expiry = {"spec": {"ttlSecondsAfterFinished": lifetime}}
            ctx.act(f"set {describe(job)} to expire", partial(ctx.client.patch, job, expiry))
    for kind in (kinds.POD, kinds.SERVICE, kinds.CLAIM):
        for live in objects_of(ctx, run, kind):
            ctx.delete(live)


class CannotCreateError(PxcError):
    """The stage fails, as waiting would not help."""


def create(ctx: Pass, desired: Object, owner: Object | None = None) -> None:
    owners = {"ownerReferences": [owner_reference(owner)]} if owner else {}
    obj = spared(desired | {"metadata": desired["metadata"] | owners})
    try:
        ctx.create(obj)
    except ApiError as error:
        if error.status in REFUSED:
            raise CannotCreateError(str(error)) from None
        raise


def _may_write(pod: Object) -> bool:
    return dig(pod, "status", "phase") not in ("Succeeded", "Failed")
