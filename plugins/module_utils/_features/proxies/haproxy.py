"""HAProxy in front of the members."""

from __future__ import annotations

from ..._base.objects import dig
from ..._core.context import Pass
from ..._core.stateful_sets import apply_workload, remove_workload
from ..._core.workloads import live_workload
from ..._spec.problems import Problem, invalid_cluster
from ..._spec.versions import Feature
from .manifests.haproxy import stateful_set


def reconcile(ctx: Pass) -> None:
    if ctx.cluster.spec.haproxy.enabled:
        apply_workload(ctx, "haproxy", stateful_set(ctx.cluster, ctx.get))
    else:
        _check_switch_to_proxysql(ctx)
        remove_workload(ctx, "haproxy")


def _check_switch_to_proxysql(ctx: Pass) -> None:
    """Behind HAProxy, MySQL 8 gave accounts a password hash that an older ProxySQL cannot use."""
    cluster = ctx.cluster
    if not cluster.spec.proxysql.enabled or cluster.has(Feature.CACHING_SHA2_WITH_PROXYSQL):
        return
    live = live_workload(ctx, "haproxy")
    version = dig(ctx.status, "pxc", "version", default="")
    if live and ctx.owns(live) and not version.startswith("5.7"):
        reason = (
            f"cannot replace HAProxy at crVersion {cluster.version}, whose ProxySQL cannot check "
            "the accounts' caching_sha2_password: move to crVersion "
            f"{Feature.CACHING_SHA2_WITH_PROXYSQL.since} first"
        )
        raise invalid_cluster(ctx.name, Problem("spec.proxysql.enabled", reason))
