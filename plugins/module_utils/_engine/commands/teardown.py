"""Removing a cluster: members in order, then its resource, and its data only when asked."""

from __future__ import annotations

import time
from contextlib import suppress

from ..._base import kinds
from ..._base.errors import PxcError
from ..._base.objects import Object, describe, finalizers_of, is_terminating
from ..._core.context import Pass
from ..._core.members import data_claims
from ..._core.task import Task
from ..._core.workloads import WORKLOADS, live_workload
from .. import finalizers
from ..runner import ClusterMissingError
from ..settle import blocked_error, settle
from ..targets import Journal

_POLL_SECONDS = 0.5


def tear_down(task: Task, name: str, namespace: str, *, delete_data: bool, timeout: int) -> Object:
    deadline = time.monotonic() + timeout
    resource = task.client.get(kinds.CLUSTER, name, namespace)
    if resource and not delete_data and finalizers.DELETE_DATA in finalizers.ours_on(resource):
        raise PxcError(
            f"{describe(resource)} has the finalizer {finalizers.DELETE_DATA}, which would delete "
            "its volumes and passwords, so nothing was changed. To delete them, set "
            "pxc_delete_data=true. To keep them, first remove that finalizer: "
            f"kubectl edit pxc {name} --namespace {namespace}"
        )
    journal = Journal(task)
    if resource is not None and not is_terminating(resource):
        if not task.check_mode:
            _start_deletion(task, resource)
        journal.note(name, f"deleted {describe(resource)}")
    if resource is not None and not task.check_mode:
        with suppress(ClusterMissingError):
            settle(task, name, namespace, timeout=timeout, until=_released, journal=journal)
        _await_gone(task, resource, deadline, claims_too=False)

    # What outlives the resource is found by its labels, so this also works long after.
    metadata = {"name": name, "namespace": namespace}
    kind = {"apiVersion": kinds.CLUSTER.api_version, "kind": kinds.CLUSTER.kind}
    former = resource or kind | {"metadata": metadata}
    ctx = _view(task, former)
    asked = list(finalizers.CLEAN_UPS) if delete_data else finalizers.ours_on(former)
    if finalizers.DELETE_DATA in asked and ctx.pods("pxc") and not task.check_mode:
        raise PxcError(f"members of {name} still run without a resource, so its data was kept")
    for clean_up in asked:
        finalizers.CLEAN_UPS[clean_up](ctx)
    journal.add(ctx)
    if finalizers.DELETE_DATA in asked and not task.check_mode:
        _await_gone(task, former, deadline, claims_too=True)
    kept = [describe(obj) for obj in (*ctx.find(kinds.CLAIM), *ctx.find(kinds.SECRET))]
    if resource is None and not journal.changes:
        task.warn(str(ClusterMissingError(name, namespace)))
    if kept:
        task.progress(f"{name}: kept {', '.join(kept)}")
    return journal.result() | {"kept": kept}


def _released(ctx: Pass) -> bool:
    held = finalizers.ours_on(ctx.resource)
    if held and ctx.report.blocked and not ctx.report.due:
        raise blocked_error(ctx)
    return not held


def _start_deletion(task: Task, resource: Object) -> None:
    if finalizers.STOP_IN_ORDER not in finalizers.ours_on(resource):
        in_order = finalizers.PREFIX + finalizers.STOP_IN_ORDER
        step: Object = {"op": "add", "path": "/metadata/finalizers/-", "value": in_order}
        if not finalizers_of(resource):
            step = {"op": "add", "path": "/metadata/finalizers", "value": [in_order]}
        task.client.patch(resource, [step], patch_type="json")
    task.client.delete(resource)


def _view(task: Task, former: Object) -> Pass:
    return Pass(task.client, former, finalizers.lenient_cluster(former), dry=task.check_mode)


def _await_gone(task: Task, former: Object, deadline: float, *, claims_too: bool) -> None:
    said = ""
    while True:
        ctx = _view(task, former)
        workloads = [live_workload(ctx, component) for component in WORKLOADS]
        resource = task.client.get(kinds.CLUSTER, ctx.name, ctx.namespace)
        left = [resource] if resource else [live for live in workloads if live and ctx.owns(live)]
        left += data_claims(ctx) if claims_too else []
        if not left:
            return
        pending = ", ".join(map(_with_finalizers, left))
        if time.monotonic() >= deadline:
            raise PxcError(f"the time ran out while waiting for the deletion of {pending}")
        if pending != said:
            task.progress(f"{ctx.name}: waiting: the deletion of {pending}")
        said = pending
        time.sleep(_POLL_SECONDS)


def _with_finalizers(obj: Object) -> str:
    holders = ", ".join(finalizers_of(obj))
    return describe(obj) + (f" (held by {holders})" if holders else "")
