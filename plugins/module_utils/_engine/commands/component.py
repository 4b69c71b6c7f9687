"""What the `cluster_component` module does: the passes of one role."""

from __future__ import annotations

import time

from ..._base.errors import PxcError
from ..._base.reasons import Reason
from ..._core.context import Pass
from ..._core.task import Task
from ..._kube.lease import DURATION_SECONDS
from ..runner import dry_pass, read_cluster, run_pass
from ..settle import blocked_error
from ..targets import Journal

# Long enough for the Lease of a killed run to expire.
_LEASE_PATIENCE_SECONDS = DURATION_SECONDS + 5
_PAUSE_SECONDS = 0.5


def run_component(task: Task, name: str, namespace: str, journal: Journal) -> Pass:
    client, role = task.client, task.params["component"]
    if task.check_mode:
        return journal.add(dry_pass(client, read_cluster(client, name, namespace), role=role))
    return journal.add(run_pass(client, name, namespace, role=role))


def run_component_alone(task: Task, name: str, namespace: str, journal: Journal) -> None:
    """No later pass follows, so this one has to have its turn and to tell what it found."""
    deadline = time.monotonic() + _LEASE_PATIENCE_SECONDS
    ctx = run_component(task, name, namespace, journal)
    while held := [found for found in ctx.report.waiting if found.reason == Reason.ANOTHER_RUN]:
        if time.monotonic() > deadline:
            raise PxcError(held[0].message)
        time.sleep(_PAUSE_SECONDS)
        ctx = run_component(task, name, namespace, journal)
    for finding in ctx.report.warnings:
        task.warn(f"{name}: {finding.message}")
    if ctx.report.blocked:
        raise blocked_error(ctx)
    for finding in ctx.report.waiting:
        task.progress(f"{name}: waiting: {finding.message}")
