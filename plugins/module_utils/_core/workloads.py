"""The questions that features ask about the pods of the members and of the proxies."""

from __future__ import annotations

from .._base import kinds
from .._base.objects import Object, annotations_of, dig, is_ready
from .context import Pass
from .decisions.members import SERVING
from .manifests import names
from .manifests.workload import pod_annotations
from .members import is_outdated, members

WORKLOADS = ("pxc", "haproxy", "proxysql")


def is_serving(ctx: Pass) -> bool:
    """Whether every wanted member is Ready and holds the cluster's present data."""
    size = ctx.cluster.spec.pxc.size
    if size == 0 or sum(map(is_ready, ctx.pods("pxc"))) < size:
        return False
    wanted = [member for member in members(ctx) if member.ordinal < size]
    return len(wanted) == size and all(m.phase in SERVING for m in wanted)


def is_stopped(ctx: Pass) -> bool:
    return not any(
        ctx.pods(component) or dig(live_workload(ctx, component), "spec", "replicas")
        for component in WORKLOADS
    )


def is_rolled_out(ctx: Pass, component: str) -> bool:
    """Whether every pod is Ready and was started with today's Secrets and configuration."""
    live, pods = live_workload(ctx, component), ctx.pods(component)
    if live is None:
        return not pods
    hashes = pod_annotations(ctx.cluster, component, ctx.get)
    return (
        is_observed(live)
        and hashes.items() <= annotations_of(live["spec"]["template"]).items()
        and len(pods) == live["spec"]["replicas"]
        and all(is_ready(pod) and not is_outdated(ctx, pod, component) for pod in pods)
        and (component != "pxc" or not pods or is_serving(ctx))
    )


def live_workload(ctx: Pass, component: str) -> Object | None:
    return ctx.get(kinds.STATEFUL_SET, names.workload(ctx.cluster, component))


def is_observed(stateful_set: Object) -> bool:
    """Until its controller has seen the latest spec, a StatefulSet names a stale revision."""
    observed = dig(stateful_set, "status", "observedGeneration")
    return observed is not None and observed == dig(stateful_set, "metadata", "generation")
