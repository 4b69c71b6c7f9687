"""The stage that examines the restored data, while the old can still be put back."""

from __future__ import annotations

import time

from ..._base.objects import timestamp
from ..._core.context import Pass
from ..._core.decisions.effective_spec import is_replica
from ..._core.sessions import session, synced_member
from ..._core.workloads import is_serving
from ..._spec.restore import ACCEPT_DAMAGE
from ..._sql.errors import SqlError
from ..._sql.session import Session
from ..binlogs.sql import executed_gtids, own_sources
from ..lineage.record import read_lineage
from .decisions.proof import foreign_sources, missing, mixture, replayed
from .decisions.stages import DONE, Outcome
from .decisions.survey import Goal
from .jobs import unless_accepted
from .record import Run, set_mark
from .sql import tables, unreadable
from .switch import is_overdue, start

_BATCH = 50
_SECONDS_IN_ONE_PASS = 10
_MOST_NAMED = 3


def prove(ctx: Pass, run: Run) -> Outcome:
    if not is_serving(ctx):
        return start(ctx, run)
    if ctx.dry:
        ctx.act("examined the restored data", lambda: None)
        return Outcome(waiting="the restored data is being examined")
    try:
        server = session(ctx, synced_member(ctx))
        if run.goal and (outcome := _prove_replay(ctx, run, server, run.goal)) != DONE:
            return outcome
        return _prove_tables(ctx, run, server)
    except SqlError as error:
        if error.is_refusal or is_overdue(ctx, run):
            return Outcome(error=f"the restored data cannot be examined: {error}")
        if not run.progress.mark:
            set_mark(ctx, run, timestamp(ctx.now))
        raise


def _prove_replay(ctx: Pass, run: Run, server: Session, goal: Goal) -> Outcome:
    target, lineage = run.plan.target or {}, read_lineage(ctx)
    after, own = executed_gtids(server), own_sources(server)
    result = replayed(goal, target, run.gtids_before, after, own)
    histories = [history.uuid for history in lineage.histories] if lineage else []
    if mixed := mixture(goal, [source for source in result.grown if source in histories]):
        return Outcome(error=mixed)
    # A replica's binlogs rightly hold the transactions of its sources.
    foreign = [] if is_replica(ctx.cluster) else foreign_sources(goal, result)
    if (outcome := unless_accepted(run, mixture(goal, foreign))) != DONE:
        return outcome
    # Without a listing, the user has already agreed to do without this check.
    return unless_accepted(run, missing(goal, target, result) if goal.stored else "")


def _prove_tables(ctx: Pass, run: Run, server: Session) -> Outcome:
    known, deadline = tables(server), time.monotonic() + _SECONDS_IN_ONE_PASS
    while run.tables_opened < len(known):
        if time.monotonic() > deadline:
            # This saves the count, and starts the clock of `is_overdue` anew.
            set_mark(ctx, run, timestamp(ctx.now))
            return Outcome(waiting=f"{run.tables_opened} of {len(known)} tables are examined")
        broken = unreadable(server, known[run.tables_opened : run.tables_opened + _BATCH])
        run.tables_opened += _BATCH
        run.broken_count += len(broken)
        run.broken = [*run.broken, *broken][:_MOST_NAMED]
    if not run.broken:
        return DONE
    damage = f"{run.broken_count} of {len(known)} tables do not open: {', '.join(run.broken)}"
    if run.plan.despite_damage:
        run.accepted.append(damage)
        return DONE
    return Outcome(error=f"{damage}. Annotate the Restore with {ACCEPT_DAMAGE} to do without them")
