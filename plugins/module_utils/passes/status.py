"""Closing a pass: what is still missing, the resource's status, and events."""

from __future__ import annotations

from contextlib import suppress
from http import HTTPStatus

from .. import kinds
from ..components.maintenance import closed_until
from ..kube.client import ApiError, Client
from ..kube.events import post_event
from ..manifests import names
from ..manifests.labels import component_labels
from ..objects import Object, dig, is_ready, is_terminating, name_of
from ..procedures.members import SERVING, Phase
from ..procedures.ownership import is_labelled_for
from ..procedures.status import Outlook, Workload, write_conditions, write_counts
from ..sql.errors import SqlError
from .context import Pass
from .database import session
from .diagnosis import explain
from .health import WORKLOADS, is_observed, is_serving, live_workload
from .members import is_outdated, members


def assess(ctx: Pass) -> None:
    """Work the state of the pods into the report and into `ctx.status`."""
    workloads = {
        component: _assess_workload(ctx, component, live)
        for component in WORKLOADS
        if (live := live_workload(ctx, component)) and is_labelled_for(live, ctx.name)
    }
    ctx.status["host"] = _host(ctx, workloads)
    if is_serving(ctx):
        _note_synced_members(ctx)
    report = ctx.report
    outlook = Outlook(
        blocked=report.blocked,
        waiting=report.waiting,
        warnings=report.warnings,
        stopping=ctx.cluster.spec.pxc.size == 0 or is_terminating(ctx.resource),
    )
    write_counts(ctx.status, workloads, outlook)
    generation = dig(ctx.resource, "metadata", "generation", default=1)
    write_conditions(ctx.status, workloads, outlook, now=ctx.now, generation=generation)


def publish(ctx: Pass) -> None:
    """Write status if it differs. Events go with a change of status, so rest costs nothing."""
    before = dig(ctx.resource, "status", default={})
    changed = write_status(ctx.client, ctx.resource, ctx.status)
    if not (changed or ctx.report.due):
        return
    for reason, message in ctx.report.events:
        post_event(ctx.client, ctx.resource, reason, message)
    for reason, message in (*ctx.report.blocked, *ctx.report.warnings):
        post_event(ctx.client, ctx.resource, reason, message, warning=True)
    if ctx.status.get("state") == "ready" != before.get("state"):
        generation = ctx.status["observedGeneration"]
        post_event(ctx.client, ctx.resource, "Ready", f"generation {generation} is in service")


def write_status(client: Client, resource: Object, status: Object) -> bool:
    if status == resource.get("status"):
        return False
    try:
        client.replace(resource | {"status": status}, subresource="status")
    except ApiError as error:
        # Someone else has written since we read, and the next pass starts from their version.
        if error.status not in (HTTPStatus.CONFLICT, HTTPStatus.NOT_FOUND):
            raise
        return False
    return True


def _assess_workload(ctx: Pass, component: str, live: Object) -> Workload:
    pods, size = ctx.pods(component), live["spec"]["replicas"]
    serving = [pod for pod in pods if is_ready(pod)]
    states = {}
    if component == "pxc" and size:
        states = {member.name: member for member in members(ctx)}
        serving = [pod for pod in serving if states[name_of(pod)].phase in SERVING]
    outdated = [pod for pod in serving if is_outdated(ctx, pod, component)]
    if outdated and _restarts_wait(ctx, component, len(outdated)):
        outdated = []
    if not is_observed(live):
        ctx.waiting("Starting", f"StatefulSet {name_of(live)} has just changed")
    elif len(pods) > size:
        ctx.waiting("Scaling" if size else "Stopping", f"{name_of(pods[-1])} is to stop")
    elif outdated and not any(found.reason == "RollingUpdate" for found in ctx.report.waiting):
        ctx.waiting("RollingUpdate", f"{len(outdated)} {component} pods are still to restart")
    elif len(pods) < size and len(serving) == len(pods):
        ctx.waiting("Scaling", f"{len(pods)} of {size} {component} pods exist")
    for pod in pods[:size]:
        if pod not in serving:
            _report_pod(ctx, pod, str(states.get(name_of(pod)) or f"{name_of(pod)} is starting"))
    return Workload(
        size=size,
        pods=len(pods),
        serving=len(serving),
        ready=len(serving) - len(outdated),
        selector=",".join(map("=".join, sorted(component_labels(ctx.cluster, component).items()))),
        image=_image(live["spec"]["template"], component),
        running_images=sorted({_image(pod, component) for pod in pods}),
    )


def _restarts_wait(ctx: Pass, component: str, count: int) -> bool:
    strategy = dig(live_workload(ctx, component), "spec", "updateStrategy", "type")
    if strategy == ctx.cluster.spec.update_strategy == "OnDelete":
        why = "until you delete them (updateStrategy is OnDelete)"
    elif opening := closed_until(ctx):
        why = f"until the maintenance window opens at {opening}"
    else:
        return False
    ctx.warning("RestartPending", f"{count} {component} pods keep their old template {why}")
    return True


def _report_pod(ctx: Pass, pod: Object, state: str) -> None:
    trouble = None if is_terminating(pod) else explain(ctx, pod)
    told = any(state in found.message for found in ctx.report.waiting)
    if trouble is None or (told and not trouble.plain):
        if not told:
            ctx.waiting("Starting", state)
        return
    # A proxy cannot be well before the members are, and an outdated pod is about to be replaced.
    component = pod["metadata"]["labels"]["app.kubernetes.io/component"]
    live = live_workload(ctx, component)
    follows = component != "pxc" and trouble.reason == "CrashLoop" and not is_serving(ctx)
    final = trouble.plain and not follows and live is not None and is_observed(live)
    (ctx.blocked if final else ctx.waiting)(trouble.reason, f"{name_of(pod)}: {trouble.message}")


def _image(pod: Object, component: str) -> str:
    containers = pod["spec"]["containers"]
    return str(next(entry["image"] for entry in containers if entry["name"] == component))


def _host(ctx: Pass, workloads: dict[str, Workload]) -> str:
    front = next((name for name in ("haproxy", "proxysql") if name in workloads), "pxc")
    name = names.workload(ctx.cluster, front)
    service = ctx.get(kinds.SERVICE, name)
    if dig(service, "spec", "type") != "LoadBalancer":
        return f"{name}.{ctx.namespace}"
    address = dig(service, "status", "loadBalancer", "ingress", default=[{}])[-1]
    return str(address.get("hostname") or address.get("ip") or "")


def _note_synced_members(ctx: Pass) -> None:
    synced = {member.name: member.container for member in members(ctx)}
    if synced == ctx.recall("synced") or any(m.phase != Phase.SYNCED for m in members(ctx)):
        return
    with suppress(SqlError):
        version = session(ctx, ctx.pods("pxc")[0]).version
        ctx.status.setdefault("pxc", {})["version"] = version
        ctx.status.setdefault("extensions", {})["synced"] = synced
