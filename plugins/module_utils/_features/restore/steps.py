"""Restores: taking the one that is under way through its stages, as far as it can go now."""

from __future__ import annotations

from collections.abc import Callable

from ..._base.objects import Object, is_terminating
from ..._base.reasons import Reason
from ..._base.requests import is_finished
from ..._core.context import Pass
from . import proof, staging, survey, switch, undo
from .decisions.stages import (
    DONE,
    ENDS,
    Outcome,
    Progress,
    Stage,
    advanced,
    is_revocable,
    is_untouched,
    needs_goal,
    state_at,
    uses_first_volume,
)
from .hold import hold_for_restore
from .jobs import CannotCreateError, clean_up
from .record import Run, close_run, read_run, save_run
from .requests import admit, refuse, report, resource_of, restores, warn_of_failure
from .silence import release_members, return_to_service

# A log line or a pod's event may be all that changes, and neither wakes the operator.
_LOOK_AGAIN_SECONDS = 3
_WORK: dict[Stage, Callable[[Pass, Run], Outcome]] = {
    Stage.DOWNLOAD: staging.download,
    Stage.PREPARE: staging.prepare,
    Stage.SURVEY: survey.survey,
    Stage.AWAIT_TURN: staging.await_turn,
    Stage.FLUSH: staging.flush,
    Stage.SURVEY_AGAIN: survey.survey_again,
    Stage.STOP: switch.stop,
    Stage.SWAP: switch.swap,
    Stage.START: switch.start,
    Stage.REPLAY: switch.replay,
    Stage.STOP_AGAIN: switch.await_stop,
    Stage.START_AGAIN: switch.start,
    Stage.PROVE: proof.prove,
    Stage.COMMIT: switch.commit,
    Stage.OPEN: switch.await_stop,
    Stage.REJOIN: switch.rejoin,
    Stage.ABORT: undo.abort,
    Stage.UNDO: undo.undo,
    Stage.UNDO_FROM_SCRATCH: undo.undo_from_scratch,
    Stage.REINSTATE: undo.reinstate,
}


def reconcile(ctx: Pass) -> None:
    hold_for_restore(ctx)
    run = admit(ctx, read_run(ctx))
    if run:
        _advance(ctx, run)
    else:
        return_to_service(ctx)
        warn_of_failure(ctx)


def finalize(ctx: Pass) -> None:
    run = read_run(ctx)
    if run and is_untouched(run.progress.stage):
        run.progress = Progress(stage=Stage.FAILED, error="the cluster was deleted")
    elif run and run.progress.stage in (Stage.OPEN, Stage.REJOIN):
        run.progress = Progress(stage=Stage.SUCCEEDED)
    if run and run.progress.stage in ENDS:
        _finish(ctx, run)
    elif run:
        ctx.warning(
            Reason.RESTORE_INTERRUPTED,
            f"restore {run.plan.name} has changed the volumes: keep them all, "
            "and the next deployment of this cluster will put them in order",
        )
    for restore in restores(ctx):
        if not is_finished(restore) and not (run and restore is resource_of(ctx, run)):
            refuse(ctx, restore, "the cluster was deleted")


def _advance(ctx: Pass, run: Run) -> None:
    ctx.wake_in(_LOOK_AGAIN_SECONDS)
    restore = resource_of(ctx, run)
    while run.progress.stage not in ENDS:
        if restore:
            report(ctx, restore, state_at(run.progress.stage), _comments(run))
        outcome = _work(ctx, run, restore)
        following = advanced(run.progress, outcome, run.route)
        if following == run.progress:
            note = ctx.blocked if outcome.error else ctx.waiting
            note(Reason.RESTORING, f"restore {run.plan.name}: {outcome.error or outcome.waiting}")
            return
        run.progress = following
        save_run(ctx, run)
        hold_for_restore(ctx)
        if ctx.dry:
            return
    _finish(ctx, run)


def _work(ctx: Pass, run: Run, restore: Object | None) -> Outcome:
    stage = run.progress.stage
    if restore is None and stage == Stage.REJOIN:
        return DONE
    if restore is None and is_revocable(stage):
        return Outcome(error="the Restore was deleted")
    if run.cluster_uid != ctx.cluster.uid and is_revocable(stage):
        return Outcome(error="the cluster was deleted")
    if needs_goal(stage, run.route) and run.goal is None:
        return Outcome(error="it was begun by release 0.1.0, so its replay cannot be checked")
    if uses_first_volume(stage) and (loss := switch.loss_of_volume(ctx, run)):
        run.volume_replaced = True
        return Outcome(error=loss)
    try:
        return _WORK[stage](ctx, run)
    except CannotCreateError as error:
        return Outcome(error=str(error))


def _finish(ctx: Pass, run: Run) -> None:
    if run.progress.stage == Stage.FAILED and not is_terminating(ctx.resource):
        release_members(ctx, run)
    clean_up(ctx, run)
    state = state_at(run.progress.stage)
    if restore := resource_of(ctx, run):
        report(ctx, restore, state, _comments(run))
    reason = (
        Reason.RESTORE_FAILED if run.progress.stage == Stage.FAILED else Reason.RESTORE_SUCCEEDED
    )
    ctx.event(reason, f"restore {run.plan.name}: {_comments(run) or state}")
    close_run(ctx, run)


def _comments(run: Run) -> str:
    progress = run.progress
    if progress.stage == Stage.FAILED and run.volume_replaced:
        return (
            f"{progress.error}. Old data may have gone with that volume: see the cluster's status"
        )
    if progress.stage == Stage.FAILED:
        return f"{progress.error}. The cluster keeps its old data"
    if progress.stage == Stage.SUCCEEDED:
        return "; ".join(f"as you accepted, {loss}" for loss in run.accepted)
    return f"{progress.error}; now to {progress.stage}" if progress.error else f"{progress.stage}"
