"""Asking the members and the proxies how the cluster is now."""

from __future__ import annotations

from ..._base import kinds, state_keys
from ..._base.objects import Object, is_ready, is_terminating, name_of
from ..._core.context import Pass
from ..._core.decisions.effective_spec import is_replica, member_limit
from ..._core.manifests import names
from ..._core.manifests.mysql_config import has_option
from ..._core.members import members
from ..._core.sessions import writer_behind
from ..._kube.reading import concurrently
from ..._sql.errors import SqlError
from ..lineage.record import read_lineage
from .decisions.verdict import SOME_MEMBER, Health, Observation, judge
from .vitals import dormant_disks, vitals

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
        taken_out={
            *ctx.recall(state_keys.TAKEN_OUT),
            *(name for name, disk in disks.items() if disk.kept_out),
        },
        asleep=[name for name, disk in disks.items() if disk.asleep],
        read_only_on_purpose=_is_read_only_on_purpose(ctx),
    )
    return judge(seen)


def _is_read_only_on_purpose(ctx: Pass) -> bool:
    configured = any(has_option(ctx.cluster, option) for option in _READ_ONLY_OPTIONS)
    return configured or is_replica(ctx.cluster)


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
