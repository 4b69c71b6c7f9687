"""Closing a pass: what is still missing, the resource's status, and events."""

from __future__ import annotations

from datetime import timedelta
from http import HTTPStatus

from .._base import kinds, state_keys
from .._base.objects import Object, dig, is_ready, is_terminating, name_of
from .._base.reasons import Reason
from .._core.context import Pass
from .._core.decisions.findings import Finding
from .._core.decisions.members import SERVING
from .._core.decisions.ownership import is_labelled_for
from .._core.decisions.pod_trouble import PodProblem
from .._core.diagnosis import explain
from .._core.maintenance import closed_until
from .._core.manifests import names
from .._core.manifests.labels import component_labels
from .._core.members import is_outdated, members
from .._core.workloads import WORKLOADS, is_observed, is_serving, live_workload
from .._features.health.check import health
from .._features.health.decisions.verdict import Fault, Health
from .._features.lineage.record import note_progress
from .._kube.client import ApiError, Client
from .._kube.events import post_event
from .decisions.status import Outlook, Workload, write_conditions, write_counts

_NOTE_WHILE_WAITING = timedelta(seconds=10)


def assess(ctx: Pass) -> Health:
    """Work the state of the pods and servers into the report and into `ctx.status`."""
    now = health(ctx)
    # The pods' own state, or a step of the pass, says more about these.
    told = {
        Reason.MEMBER_DOWN,
        Reason.PROXY_DOWN,
        Reason.NO_PRIMARY,
        *(found.reason for found in ctx.report.blocked),
    }
    faults = [fault for fault in now.faults if fault.reason not in told]
    for fault in faults:
        _report_fault(ctx, fault, now)
    workloads = {
        component: _assess_workload(ctx, component, live, {fault.pod for fault in faults})
        for component in WORKLOADS
        if (live := live_workload(ctx, component)) and is_labelled_for(live, ctx.name)
    }
    ctx.status["host"] = _host(ctx, workloads)
    _note_version(ctx)
    for key in state_keys.RETIRED:
        ctx.status.get("extensions", {}).pop(key, None)
    report = ctx.report
    if now.outage and not (report.blocked or report.waiting):
        ctx.waiting(now.outage.reason, now.outage.cause)
    outlook = Outlook(
        blocked=report.blocked,
        waiting=report.waiting,
        warnings=report.warnings,
        stopping=ctx.cluster.spec.pxc.size == 0 or is_terminating(ctx.resource),
        health=now,
        faults=[Finding(fault.reason, str(fault)) for fault in faults],
    )
    write_counts(ctx.status, workloads, outlook)
    generation = dig(ctx.resource, "metadata", "generation", default=1)
    write_conditions(ctx.status, workloads, outlook, now=ctx.now, generation=generation)
    return now


def publish(ctx: Pass, client: Client, *, note_every: timedelta | None = None) -> None:
    """Write status if it differs. Events go with a change of status, so rest costs nothing."""
    before = dig(ctx.resource, "status", default={})
    changed = write_status(client, ctx.resource, ctx.status)
    # The last pass of a run always notes the position, so that the next run has nothing to write.
    usual = timedelta() if ctx.report.settled else _NOTE_WHILE_WAITING
    with ctx.cleanup:
        note_progress(ctx, client, at_most_every=note_every or usual)
    if not (changed or ctx.report.due):
        return
    post_findings(ctx, client)
    if ctx.status.get("state") == "ready" != before.get("state"):
        generation = ctx.status["observedGeneration"]
        post_event(client, ctx.resource, Reason.READY, f"generation {generation} is in service")


def post_findings(ctx: Pass, client: Client) -> None:
    for reason, message in ctx.report.events:
        post_event(client, ctx.resource, reason, message)
    for reason, message in (*ctx.report.blocked, *ctx.report.warnings):
        post_event(client, ctx.resource, reason, message, warning=True)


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


def _report_fault(ctx: Pass, fault: Fault, now: Health) -> None:
    in_service = any(m.name == fault.pod and m.is_well for m in members(ctx))
    if not fault.lasting or ctx.report.changes:
        # What this pass has changed may be the cure.
        ctx.waiting(fault.reason, str(fault))
    elif in_service and now.serves and fault.reason != Reason.DISK_FULL:
        ctx.warning(fault.reason, str(fault))
    elif in_service or not now.outage or now.outage.lasting:
        ctx.blocked(fault.reason, str(fault))
    else:
        # The others need a few seconds to go on without a member that was taken out.
        ctx.waiting(fault.reason, str(fault))


def _assess_workload(ctx: Pass, component: str, live: Object, reported: set[str]) -> Workload:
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
        ctx.waiting(Reason.STARTING, f"StatefulSet {name_of(live)} has just changed")
    elif len(pods) > size:
        ctx.waiting(Reason.SCALING if size else Reason.STOPPING, f"{name_of(pods[-1])} is to stop")
    elif outdated and not any(
        found.reason == Reason.ROLLING_UPDATE for found in ctx.report.waiting
    ):
        ctx.waiting(Reason.ROLLING_UPDATE, f"{len(outdated)} {component} pods are still to restart")
    elif len(pods) < size and len(serving) == len(pods):
        ctx.waiting(Reason.SCALING, f"{len(pods)} of {size} {component} pods exist")
    for pod in pods[:size]:
        if pod not in serving and name_of(pod) not in reported:
            _report_pod(ctx, pod, str(states.get(name_of(pod)) or f"{name_of(pod)} is starting"))
    return Workload(
        size=size,
        pods=len(pods),
        serving=len(serving),
        current=len(serving) - len(outdated),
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
    ctx.warning(Reason.RESTART_PENDING, f"{count} {component} pods keep their old template {why}")
    return True


def _report_pod(ctx: Pass, pod: Object, state: str) -> None:
    trouble = None if is_terminating(pod) else explain(ctx, pod)
    told = any(state in found.message for found in ctx.report.waiting)
    if trouble is None or (told and not trouble.plain):
        if not told:
            ctx.waiting(Reason.STARTING, state)
        return
    # A proxy cannot be well before the members are, and an outdated pod is about to be replaced.
    component = pod["metadata"]["labels"]["app.kubernetes.io/component"]
    live = live_workload(ctx, component)
    follows = component != "pxc" and trouble.reason == PodProblem.CRASH_LOOP and not is_serving(ctx)
    final = trouble.plain and not follows and live is not None and is_observed(live)
    # A plan cannot know whether its changes are the cure.
    final = final and not (ctx.dry and ctx.report.changes)
    (ctx.blocked if final else ctx.waiting)(
        Reason.named(trouble.reason), f"{name_of(pod)}: {trouble.message}"
    )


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


def _note_version(ctx: Pass) -> None:
    if is_serving(ctx):
        ctx.status.setdefault("pxc", {})["version"] = members(ctx)[0].server
