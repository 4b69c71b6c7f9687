"""The stages of a restore that move a stopped cluster onto the restored data."""

from __future__ import annotations

from datetime import datetime

from ..._base import kinds
from ..._base.objects import Object, dig, is_ready, is_terminating, name_of, ordinal_of, timestamp
from ..._core.context import Pass
from ..._core.decisions.crash_report import RECOVERY_MARKER
from ..._core.decisions.members import Phase
from ..._core.diagnosis import explain
from ..._core.manifests import names
from ..._core.manifests.volumes import DATA_PATH, first_claim
from ..._core.members import data_claims, members
from ..._core.sessions import session, synced_member
from ..._core.workloads import is_observed, is_serving, is_stopped, live_workload
from ..._kube.client import ApiError
from ..._kube.streams import execute
from ..._spec.duration import format_duration
from ..accounts.steps import forget_applied
from ..binlogs.collector import collector_pods
from ..lineage.record import announce_restore, saved_lineage
from .decisions.stages import DONE, Outcome
from .jobs import create, restore_of, run_job
from .manifests.jobs import replay_job
from .manifests.swap import swap_job, work_directory
from .record import Run, save_run, set_mark
from .sql import gtids_before_replay
from .staging import unreachable_member


def await_stop(ctx: Pass, _run: Run) -> Outcome:
    live = live_workload(ctx, "pxc")
    if not is_stopped(ctx) or collector_pods(ctx) or (live and not is_observed(live)):
        return Outcome(waiting="the cluster's pods are to stop")
    # The snapshot's pods may be a moment older than its StatefulSet.
    if ctx.client.get(kinds.POD, names.pod(ctx.cluster, "pxc", 0), ctx.namespace):
        return Outcome(waiting="the cluster's pods are to stop")
    return DONE


def stop(ctx: Pass, run: Run) -> Outcome:
    if lost := unreachable_member(ctx):
        return Outcome(error=lost)
    if (stopping := await_stop(ctx, run)) != DONE:
        return stopping
    claim, live = first_members_claim(ctx), live_workload(ctx, "pxc")
    if claim is None and live is not None:
        run.made_claim = True
        save_run(ctx, run)
        create(ctx, first_claim(ctx.cluster, live))
        claim = first_members_claim(ctx)
    if claim is None or is_terminating(claim):
        return Outcome(waiting="the first member is to get a new claim")
    run.claim = claim["metadata"]["uid"]
    run.history = saved_lineage(ctx)
    return DONE


def swap(ctx: Pass, run: Run) -> Outcome:
    outcome = run_job(ctx, run, swap_job(ctx.cluster, run.plan), restore_of(run))
    if outcome == DONE:
        announce_restore(ctx)
        forget_applied(ctx)
    return outcome


def start(ctx: Pass, run: Run) -> Outcome:
    if is_serving(ctx):
        return _check_volume(ctx, run)
    pod = next(iter(ctx.pods("pxc")), None)
    live = live_workload(ctx, "pxc")
    if not run.progress.mark and dig(live, "spec", "replicas"):
        set_mark(ctx, run, timestamp(ctx.now))
    trouble = explain(ctx, pod) if pod and not is_terminating(pod) else None
    state = trouble.message if trouble else "; ".join(map(str, members(ctx))) or "it has no pod"
    if trouble and trouble.plain:
        return Outcome(error=f"the first member does not start on the restored data: {state}")
    if is_overdue(ctx, run):
        patience = ctx.cluster.spec.extensions.restore.start_timeout
        limit = f"spec.extensions.restore.startTimeout ({format_duration(patience)})"
        return Outcome(error=f"the first member did not start within {limit}: {state}")
    return Outcome(waiting="the first member is to start on the restored data")


def is_overdue(ctx: Pass, run: Run) -> bool:
    patience, since = ctx.cluster.spec.extensions.restore.start_timeout, run.progress.mark
    return bool(since) and ctx.now > datetime.fromisoformat(since) + patience


def replay(ctx: Pass, run: Run) -> Outcome:
    job = replay_job(ctx.cluster, run.plan)
    if not run.progress.mark:
        ctx.act("noted where the replay begins", lambda: _note_beginning(ctx, run))
        # With this file the probes pass, even if the binlogs change the password that they use.
        _on_first_member(ctx, "suspended the first member's probes", "touch", RECOVERY_MARKER)
    outcome = run_job(ctx, run, job, restore_of(run))
    if outcome != DONE:
        return outcome
    _on_first_member(ctx, "resumed the first member's probes", "rm", "-f", RECOVERY_MARKER)
    return DONE


def commit(ctx: Pass, run: Run) -> Outcome:
    others = [claim for claim in data_claims(ctx) if ordinal_of(claim)]
    if not run.progress.mark or not all(map(is_terminating, others)):
        if (outcome := _check_volume(ctx, run)) != DONE:
            return outcome
        set_mark(ctx, run, timestamp(ctx.now))
    if others:
        for claim in others:
            ctx.delete(claim, why="its member will copy the restored data")
        return Outcome(waiting=f"claim {name_of(others[0])} is being deleted")
    _on_first_member(ctx, "deleted the old data", "rm", "-rf", _work_path(run))
    return DONE


def rejoin(ctx: Pass, _run: Run) -> Outcome:
    spec, proxy = ctx.cluster.spec, ctx.cluster.proxy
    if spec.pxc.size == 0:
        return DONE if is_stopped(ctx) else Outcome(waiting="the cluster is to pause again")
    proxied = proxy is None or sum(map(is_ready, ctx.pods(proxy))) >= getattr(spec, proxy).size
    if proxied and is_serving(ctx):
        return DONE
    return Outcome(waiting="the data is restored, and the other pods are to start")


def has_its_claim(ctx: Pass, run: Run) -> bool:
    claim = first_members_claim(ctx)
    return claim is not None and claim["metadata"]["uid"] == run.claim and not is_terminating(claim)


def loss_of_volume(ctx: Pass, run: Run) -> str:
    """Why the first member cannot hold the restored data any more, if it cannot."""
    if not has_its_claim(ctx, run):
        return "the first member's claim was deleted"
    empty = any(m.ordinal == 0 and m.phase == Phase.EMPTY for m in members(ctx))
    return "the first member's volume has lost its files" if empty else ""


def _check_volume(ctx: Pass, run: Run) -> Outcome:
    """A snapshot can take the place of the restored data inside the same claim."""
    argv = ["sh", "-c", 'test -d "$0" && echo there || echo gone', _work_path(run)]
    answer = execute(ctx.client, _first_member(ctx), "pxc", argv).stdout.strip()
    if answer != "gone":
        return DONE if answer == "there" else Outcome(waiting="the first member is to answer")
    run.volume_replaced = True
    cause = "the first member's files were exchanged during a restore"
    if run.history:
        # It has run alone on those files, so its position no longer tells which rows it has.
        run.history |= {"fork": cause}
    return Outcome(error=cause)


def _work_path(run: Run) -> str:
    return f"{DATA_PATH}/{work_directory(run.plan)}"


def _note_beginning(ctx: Pass, run: Run) -> None:
    run.gtids_before = gtids_before_replay(session(ctx, synced_member(ctx)))
    save_run(ctx, run)


def first_members_claim(ctx: Pass) -> Object | None:
    return ctx.get(kinds.CLAIM, names.data_claim(ctx.cluster, 0))


def _first_member(ctx: Pass) -> Object:
    pod = next(filter(is_ready, ctx.pods("pxc")), None)
    if pod is None:
        raise ApiError("the restore needs the first member, which is not Ready", passing=True)
    return pod


def _on_first_member(ctx: Pass, done: str, *argv: str) -> None:
    pod = _first_member(ctx)

    def action() -> None:
        result = execute(ctx.client, pod, "pxc", list(argv))
        if result.code:
            raise ApiError(f"{name_of(pod)}: {argv[0]}: {result.stderr.strip()}", passing=True)

    ctx.act(done, action)
