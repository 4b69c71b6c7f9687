"""How the cluster is now, and the questions that one component asks about the pods of another."""

from __future__ import annotations

from .._base import kinds
from .._base.objects import Object, annotations_of, dig, is_ready, is_terminating, name_of
from .._features.health.decisions.verdict import SOME_MEMBER, Health, Observation, judge
from .._features.health.vitals import dormant_disks, taken_out, vitals
from .._features.lineage.record import read_lineage
from .._features.members.manifests import stateful_set as pxc
from .._features.proxies.manifests import haproxy, proxysql
from .._kube.reading import concurrently
from .._sql.errors import SqlError
from .context import Pass
from .decisions.effective_spec import member_limit
from .decisions.members import SERVING
from .manifests import names
from .manifests.mysql_config import has_option
from .members import is_outdated, members
from .sessions import writer_behind

WORKLOADS = {"pxc": pxc, "haproxy": haproxy, "proxysql": proxysql}

_READ_ONLY_OPTIONS = ("read_only", "read-only", "super_read_only", "super-read-only")


def health(ctx: Pass) -> Health:
    """Asked of the members and the proxies now. It writes nothing, to them or to Kubernetes."""
    if member_limit(ctx.declared, ctx.status) is not None or is_terminating(ctx.resource):
        return Health(stopped=True)
    disks, proxies = dormant_disks(ctx), [*ctx.pods("haproxy"), *ctx.pods("proxysql")]
    front = ctx.cluster.proxy or "pxc"
    service = names.workload(ctx.cluster, front)
    unmanaged = getattr(ctx.declared.spec.extensions.strategies, front) == "ignore"
    seen = Observation(
        members=members(ctx),
        vitals=vitals(ctx),
        lineage=read_lineage(ctx),
        routes=_routes(ctx, proxies) if proxies or not (front == "pxc" or unmanaged) else None,
        unready_proxies=[name_of(proxy) for proxy in proxies if not is_ready(proxy)],
        missing_service="" if unmanaged or ctx.get(kinds.SERVICE, service) else service,
        taken_out={*taken_out(ctx), *(name for name, disk in disks.items() if disk.kept_out)},
        asleep=[name for name, disk in disks.items() if disk.asleep],
        read_only_on_purpose=_is_read_only_on_purpose(ctx),
    )
    return judge(seen)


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
    desired = WORKLOADS[component].stateful_set(ctx.cluster, ctx.get)
    hashes = annotations_of(desired["spec"]["template"])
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


def _is_read_only_on_purpose(ctx: Pass) -> bool:
    channels = ctx.cluster.spec.pxc.replication_channels
    is_replica = any(not channel.is_source for channel in channels)
    return is_replica or any(has_option(ctx.cluster, option) for option in _READ_ONLY_OPTIONS)


def _routes(ctx: Pass, proxies: list[Object]) -> dict[str, str | None]:
    found = concurrently(lambda proxy: _route(ctx, proxy), proxies)
    return dict(zip(map(name_of, proxies), found, strict=True))


def _route(ctx: Pass, proxy: Object) -> str | None:
    if not (is_ready(proxy) and vitals(ctx)):
        return None
    is_haproxy = proxy in ctx.pods("haproxy")
    # That HAProxy speaks only to a load balancer, and ProxySQL calls no read-only member a writer.
    if is_haproxy and "accept-proxy" in ctx.cluster.spec.haproxy.configuration:
        return SOME_MEMBER
    if not is_haproxy and all(seen.read_only for seen in vitals(ctx).values()):
        return SOME_MEMBER
    try:
        return writer_behind(ctx, proxy)
    except SqlError as error:
        return SOME_MEMBER if error.is_refusal else None
