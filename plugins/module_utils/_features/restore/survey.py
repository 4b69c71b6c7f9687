"""The stages that find out, while the old data is untouched, whether a replay can succeed."""

from __future__ import annotations

from functools import partial

from ..._base.errors import PxcError
from ..._base.objects import Object
from ..._core.context import Pass
from ..._core.decisions.effective_spec import is_replica
from ..._core.decisions.members import IN_PRIMARY
from ..._core.members import members, pod_of
from ..._core.sessions import session
from ..._sql import quiescence
from ..._sql.session import Session
from ..backups.decisions.history import recorded_history
from ..backups.steps import backups
from ..binlogs.collector import collector_store, observe_collector
from ..binlogs.decisions.gaps import target_time
from ..binlogs.decisions.gtids import last_of
from ..binlogs.rollback import last_transaction
from ..binlogs.sql import own_sources
from ..lineage.record import read_lineage
from .decisions.history import beyond_history
from .decisions.request import collects_into, stored_at
from .decisions.stages import DONE, Outcome
from .decisions.survey import (
    Survey,
    check_gtids,
    goal_of,
    hole_in,
    read_survey,
    rolled_back,
    runs_to_the_end,
    shortfall,
    successor_in,
    unknown_end,
)
from .jobs import output_of, restore_of, run_job, unless_accepted
from .manifests.jobs import survey_job
from .record import Run, save_run


def survey(ctx: Pass, run: Run) -> Outcome:
    target = run.plan.target or {}
    if not run.progress.mark:
        # Before the listing, or it could lack what counts as uploaded.
        run.route = run.route._replace(flush=_has_more_to_upload(ctx, run, target))
    found = _listed(ctx, run, "list-job")
    if isinstance(found, Outcome):
        return found
    lineage, servers = read_lineage(ctx), _servers(ctx, found.history)
    destination, current = run.plan.source["destination"], lineage and lineage.current
    objections = [beyond_history(lineage, found.history, target, destination, backups(ctx))]
    if runs_to_the_end(target) and servers:
        run.route = run.route._replace(flush=True)
    elif runs_to_the_end(target) and current and current.uuid == found.history:
        objections.append(unknown_end(found, current.reached))
    return _judge(ctx, run, found, objections, final=not run.route.flush)


def survey_again(ctx: Pass, run: Run) -> Outcome:
    found = _listed(ctx, run, "relist-job")
    if isinstance(found, Outcome):
        return found
    objections, servers = [], _servers(ctx, found.history)
    if runs_to_the_end(run.plan.target or {}) and servers:
        # From here to the stop not even root may write, as no replay would bring that back.
        run.silenced = True
        save_run(ctx, run)
        for server in servers:
            ctx.act(f"had {server.where} refuse queries", partial(quiescence.refuse, server))
    elif runs_to_the_end(run.plan.target or {}) and run.goal and run.goal.old_end is not None:
        objections.append(unknown_end(found, None))
    return _judge(ctx, run, found, objections, final=True)


def _has_more_to_upload(ctx: Pass, run: Run, target: Object) -> bool:
    if not (ctx.cluster.spec.pxc.size and collects_into(collector_store(ctx), run.plan.binlogs)):
        return False
    latest, wanted = observe_collector(ctx).latest, target_time(target)
    uploaded = latest and wanted and wanted <= latest
    return not uploaded and any(member.phase in IN_PRIMARY for member in members(ctx))


def _listed(ctx: Pass, run: Run, prefix: str) -> Survey | Outcome:
    wanted = target_time(run.plan.target or {})
    job = survey_job(ctx.cluster, run.plan, prefix, int(wanted.timestamp()) if wanted else None)
    outcome, found = run_job(ctx, run, job, restore_of(run)), Survey()
    if outcome == DONE:
        output = output_of(ctx, job)
        try:
            found = read_survey(output)
        except PxcError as error:
            outcome = Outcome(error=str(error))
    if outcome.error:
        outcome = unless_accepted(run, f"the binlogs cannot be checked: {outcome.error}")
    if outcome != DONE:
        return outcome
    recorded = (recorded_history(backup) for backup in stored_at(run.plan.source, backups(ctx)))
    history = found.history or next(recorded, "")
    local = tuple(uuid for server in _servers(ctx, history) for uuid in own_sources(server)[1:])
    return found._replace(history=history, local=local)


def _judge(ctx: Pass, run: Run, found: Survey, objections: list[str], *, final: bool) -> Outcome:
    target, old_end = run.plan.target or {}, last_transaction(_servers(ctx, found.history)) or None
    goal = goal_of(found, target, old_end)
    stored = last_of(found.runs(found.history)) if final else 0
    try:
        check_gtids(found, target, old_end or stored or None, replica=is_replica(ctx.cluster))
    except PxcError as error:
        return Outcome(error=str(error))
    objections = [*objections, successor_in(found, target), hole_in(found, goal)]
    if runs_to_the_end(target):
        objections.append(rolled_back(found, goal))
    if final:
        objections.append(shortfall(found, goal))
    run.goal = goal
    return unless_accepted(run, next(filter(None, objections), ""))


def _servers(ctx: Pass, history: str) -> list[Session]:
    """The members that serve this history now."""
    serving = [session(ctx, pod_of(ctx, m)) for m in members(ctx) if m.phase in IN_PRIMARY]
    return [server for server in serving if server.galera_status().uuid == history]
