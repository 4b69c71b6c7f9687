"""The stages that bring the old data back after a restore has failed midway."""

from __future__ import annotations

from ..._base import kinds
from ..._base.objects import is_terminating, name_of
from ..._core.context import Pass
from ..lineage.record import reinstate_lineage
from .decisions.stages import DONE, Outcome
from .jobs import objects_of, run_job, stop_jobs
from .manifests.swap import return_job, undo_job
from .record import Run, set_mark
from .switch import await_stop, first_members_claim, has_its_claim


def abort(ctx: Pass, run: Run) -> Outcome:
    if running := stop_jobs(ctx, run):
        return Outcome(waiting=f"{name_of(running[0])} is to stop")
    return await_stop(ctx, run)


def undo(ctx: Pass, run: Run) -> Outcome:
    if run.made_claim or not _may_hold_the_swap(ctx):
        return DONE
    # The cluster owns these Jobs, because the Restore may be gone.
    return run_job(ctx, run, undo_job(ctx.cluster, run.plan), ctx.resource)


def undo_from_scratch(ctx: Pass, run: Run) -> Outcome:
    scratch = [c for c in objects_of(ctx, run, kinds.CLAIM) if not is_terminating(c)]
    job = return_job(ctx.cluster, run.plan, with_scratch=bool(scratch))
    if not _may_hold_the_swap(ctx):
        return abort(ctx, run)
    if ctx.get(kinds.JOB, name_of(job)) is None:
        if (stopping := abort(ctx, run)) != DONE:
            return stopping
        set_mark(ctx, run, "")
    outcome = run_job(ctx, run, job, ctx.resource)
    if outcome.error:
        return Outcome(error=f"{outcome.error}. Remove the cause, then delete that Job to retry")
    return outcome


def reinstate(ctx: Pass, run: Run) -> Outcome:
    if (stopping := abort(ctx, run)) != DONE:
        return stopping
    claim = first_members_claim(ctx)
    if claim and run.made_claim and has_its_claim(ctx, run):
        ctx.delete(claim, why="it was made for the restore")
    elif not run.made_claim and not has_its_claim(ctx, run):
        run.volume_replaced = True
    reinstate_lineage(ctx, run.history)
    return DONE


def _may_hold_the_swap(ctx: Pass) -> bool:
    """A claim that was made anew may be a copy of the swapped one, with the old data set aside."""
    claim = first_members_claim(ctx)
    return claim is not None and not is_terminating(claim)
