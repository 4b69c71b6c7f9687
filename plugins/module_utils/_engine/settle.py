"""Repeating passes until a cluster is settled, and showing how it goes."""

from __future__ import annotations

import math
import time
from collections.abc import Callable

from .._base.errors import PxcError
from .._base.reasons import Reason
from .._core.context import Pass
from .._core.task import Task
from .._kube.client import ApiError
from .._kube.events import post_event
from .failed_requests import report_failures
from .pause import pause_until_change
from .runner import read_cluster, run_pass
from .targets import Journal

_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.5, 4
# A pod that was just replaced or corrected can still show its old trouble for a pass.
_PASSES_TO_BE_SURE = 2
_MAY_UNBLOCK = (Reason.RECOVERING, Reason.RESTORING, Reason.EXPANDING_VOLUMES)
# A pass keeps the cluster alive in spite of these, so a run fails only once that is done.
_NO_HINDRANCE = (Reason.INVALID_SPEC, Reason.RECORD_LOST)


class UnsettledError(PxcError):
    """The time ran out. Nothing is lost: the next run goes on from here."""


def settle(
    task: Task,
    name: str,
    namespace: str,
    *,
    timeout: float,
    until: Callable[[Pass], bool] | None = None,
    journal: Journal | None = None,
    fails_for_requests: bool = True,
) -> Pass:
    """The last pass. With `until`, that alone ends the wait.

    Otherwise a failed Backup or Restore from a deployment's files is an error, once all is settled.
    """
    deadline, waits_for, blocked_passes = time.monotonic() + timeout, "", 0
    journal = journal or Journal(task)
    while True:
        started = time.monotonic()
        try:
            ctx = journal.add(run_pass(task.client, name, namespace))
        except ApiError as error:
            # An API server that restarts should not end a long wait.
            if not error.passing or time.monotonic() >= deadline:
                raise
            task.progress(f"{name}: waiting: {error}")
            time.sleep(_LONGEST_PAUSE)
            continue
        report = ctx.report
        if until(ctx) if until else report.settled:
            if fails_for_requests and not until:
                report_failures(ctx, task.client)
            return ctx
        recovering = any(found.reason in _MAY_UNBLOCK for found in report.waiting)
        carries_on = report.waiting and all(f.reason in _NO_HINDRANCE for f in report.blocked)
        stuck = bool(report.blocked) and not (report.due or recovering or carries_on or until)
        blocked_passes = blocked_passes + 1 if stuck else 0
        if blocked_passes >= _PASSES_TO_BE_SURE:
            raise blocked_error(ctx)
        pending = "; ".join(found.message for found in (*report.blocked, *report.waiting))
        if pending and pending != waits_for:
            task.progress(f"{name}: waiting: {pending}")
        waits_for = pending or waits_for
        if time.monotonic() >= deadline:
            raise UnsettledError(f"cluster {name} is not settled after {timeout:g} s: {waits_for}")
        if pending or not report.due:
            # A slow pass means a busy machine or API server, which looking harder will not help.
            pause = min(max(_SHORTEST_PAUSE, 2 * (time.monotonic() - started)), _LONGEST_PAUSE)
            if any(found.reason == Reason.RESTORING for found in report.waiting):
                pause_until_change(ctx, pause)
            else:
                time.sleep(pause)


def settle_briefly(
    task: Task, name: str, namespace: str, *, patience: float, timeout: float, journal: Journal
) -> Pass:
    """Go on while steps keep coming. Whoever calls this comes back when there are more."""
    started = progressed = time.monotonic()

    def at_rest(ctx: Pass) -> bool:
        nonlocal progressed
        now = time.monotonic()
        if ctx.report.due and not ctx.report.blocked:
            progressed = now
        return ctx.report.settled or now >= min(progressed + patience, started + timeout)

    try:
        return settle(task, name, namespace, timeout=math.inf, until=at_rest, journal=journal)
    except ApiError as error:
        # A refusal ends a pass before it writes status, and nobody is watching this run.
        resource = read_cluster(task.client, name, namespace)
        post_event(task.client, resource, Reason.RUN_FAILED, str(error), warning=True)
        raise


def blocked_error(ctx: Pass) -> PxcError:
    causes = "".join(f"\n- {finding.message}" for finding in ctx.report.blocked)
    return PxcError(f"cluster {ctx.name} cannot go on:{causes}")
