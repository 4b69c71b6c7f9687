"""ProxySQL in front of the members."""

from __future__ import annotations

from ..._core.context import Pass
from ..._core.stateful_sets import apply_services, apply_workload, remove_workload
from ..tls.steps import is_issued
from .manifests.proxysql import stateful_set


def reconcile(ctx: Pass) -> None:
    if not ctx.cluster.spec.proxysql.enabled:
        remove_workload(ctx, "proxysql")
    elif is_issued(ctx):
        apply_workload(ctx, "proxysql", stateful_set(ctx.cluster, ctx.get))
    else:
        apply_services(ctx, "proxysql")
