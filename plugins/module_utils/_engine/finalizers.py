"""Percona's finalizers on a cluster that is being deleted."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import nullcontext

from .._base import kinds
from .._base.objects import Object, dig, finalizers_of, name_of, unchanged_since_read
from .._base.reasons import Reason
from .._core.context import Pass
from .._core.decisions.ownership import check_ownership
from .._core.manifests.secrets import is_generated
from .._core.members import data_claims
from .._core.workloads import WORKLOADS, live_workload
from .._features.lineage.record import forget_history
from .._features.lineage.restores import forget_restores
from .._features.members.shutdown import finish_stopping, stopping
from .._features.tls.steps import delete_certificates
from .._spec.cluster import Cluster, parse_cluster
from .._spec.problems import SpecError

PREFIX = "percona.com/"
STOP_IN_ORDER = "delete-pxc-pods-in-order"
DELETE_DATA = "delete-pxc-pvc"
_SECRET_NAMES = ("secretsName", "sslSecretName", "sslInternalSecretName")


def reconcile(ctx: Pass) -> None:
    asked = ours_on(ctx.resource)
    if not asked:
        return
    if _members_stay(ctx):
        ctx.warning(
            Reason.CLEAN_UP_SKIPPED,
            f"StatefulSet {ctx.name}-pxc does not go with the resource, so nothing else is deleted",
        )
    elif _stop_pods(ctx):
        for name in asked:
            CLEAN_UPS[name](ctx)
    else:
        return
    ctx.act("released the cluster's resource", lambda: _release(ctx))


def ours_on(resource: Object) -> list[str]:
    """The finalizers that are ours to serve, under either spelling."""
    present = finalizers_of(resource)
    return [name for name in CLEAN_UPS if name in present or PREFIX + name in present]


def lenient_cluster(resource: Object) -> Cluster:
    """Enough of a cluster to delete it, whatever is wrong with its spec or its name."""
    try:
        return parse_cluster(resource)
    except SpecError:
        storage = {"persistentVolumeClaim": {"resources": {"requests": {"storage": "1Gi"}}}}
        spec: Object = {
            "pxc": {"size": 3, "volumeSpec": storage},
            "haproxy": {"enabled": True, "size": 2},
        }
        named = {key: dig(resource, "spec", key) for key in _SECRET_NAMES}
        try:
            return parse_cluster(resource | {"spec": spec | {k: v for k, v in named.items() if v}})
        except SpecError:
            return parse_cluster(resource | {"spec": spec}, any_name=True)


def delete_data(ctx: Pass) -> None:
    """The members' volumes, and the passwords that we generated for them."""
    if live := live_workload(ctx, "pxc"):
        # The claims are found by their names, which a stranger's StatefulSet would share.
        check_ownership(live, ctx.resource, ctx.resource)
    for claim in data_claims(ctx):
        ctx.delete(claim, why="you asked to delete the data")
    forget_history(ctx)
    forget_restores(ctx)
    for secret in ctx.find(kinds.SECRET):
        is_certificate = secret.get("type") == "kubernetes.io/tls"
        if is_generated(secret) and not is_certificate:
            ctx.delete(secret, why="you asked to delete the data")


def delete_proxy_data(ctx: Pass) -> None:
    for claim in ctx.find(kinds.CLAIM, "proxysql"):
        if name_of(claim).startswith(f"proxydata-{ctx.name}-proxysql-"):
            ctx.delete(claim, why="you asked to delete ProxySQL's data")


CLEAN_UPS: dict[str, Callable[[Pass], None]] = {
    STOP_IN_ORDER: lambda ctx: None,
    DELETE_DATA: delete_data,
    "delete-proxysql-pvc": delete_proxy_data,
    "delete-ssl": delete_certificates,
}


def _members_stay(ctx: Pass) -> bool:
    """Whether they are a stranger's, or `--cascade=orphan` means them to keep running."""
    live = live_workload(ctx, "pxc")
    # Kubernetes holds the resource with this finalizer until it has released the dependents.
    orphaning = "orphan" in ctx.resource["metadata"]["finalizers"]
    return live is not None and (orphaning or not ctx.owns(live))


def _stop_pods(ctx: Pass) -> bool:
    """Members stop from the last to the first, so that the first can start the cluster again."""
    ours = {
        component: live
        for component in WORKLOADS
        if (live := live_workload(ctx, component)) and ctx.owns(live)
    }
    for component, live in ours.items():
        if live["spec"]["replicas"]:
            with stopping(ctx) if component == "pxc" else nullcontext():
                _scale_to_zero(ctx, live)
    if "pxc" in ours:
        finish_stopping(ctx)
    running = [name_of(pod) for pod in ctx.pods("pxc")]
    if running:
        ctx.waiting(Reason.STOPPING, f"{running[-1]} is to stop")
    return not running


def _scale_to_zero(ctx: Pass, live: Object) -> None:
    patch = {"metadata": {"uid": live["metadata"]["uid"]}, "spec": {"replicas": 0}}
    ctx.act(f"scaled StatefulSet {name_of(live)} to 0", lambda: ctx.client.patch(live, patch))


def _release(ctx: Pass) -> None:
    present = ctx.resource["metadata"]["finalizers"]
    others = [name for name in present if name.removeprefix(PREFIX) not in CLEAN_UPS]
    metadata = unchanged_since_read(ctx.resource) | {"finalizers": others}
    ctx.client.patch(ctx.resource, {"metadata": metadata})
