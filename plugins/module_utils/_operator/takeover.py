"""Retiring Percona's operator, once it is sure that its clusters can be adopted as they run."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from .._base import kinds
from .._base.errors import PxcError
from .._base.kinds import Kind
from .._base.objects import Object, dig, is_terminating, name_of, owners_of
from .._base.requests import is_finished, state_of
from .._core.task import Task
from .._engine.plan import restarts
from .._engine.runner import dry_pass
from .._engine.targets import Journal
from .._kube.client import Client
from .._kube.polling import poll
from .percona import OPERATOR_LABEL, PerconaOperator, is_perconas_pod, percona_operators
from .removal import placed, remove

_WEBHOOK = "percona-xtradbcluster-webhook"


def check_takeover(
    client: Client,
    retiring: Collection[PerconaOperator],
    namespaces: Collection[str],
    *,
    accept_restarts: bool,
) -> None:
    obstacles = [
        obstacle
        for operator in retiring
        for obstacle in _obstacles(client, operator, namespaces, accept_restarts)
    ]
    if obstacles:
        listed = "".join(f"\n- {obstacle}" for obstacle in obstacles)
        raise PxcError(f"Percona's operator was not retired, and nothing was changed:{listed}")


def retire(
    task: Task, retiring: Collection[PerconaOperator], timeout: float, journal: Journal
) -> None:
    for operator in retiring:
        for live in _parts(task.client, operator):
            remove(task, live, journal)
    for operator in () if task.check_mode else retiring:
        _await_stop(task.client, operator, timeout)
    # Last, since the operator makes it again when it starts. Unserved, it refuses every write.
    webhook = task.client.get(kinds.VALIDATING_WEBHOOK, _WEBHOOK)
    staying = {
        o.namespace for o in percona_operators(task.client, ()) if o.running and o not in retiring
    }
    hooks = dig(webhook, "webhooks", default=[])
    if webhook and staying.isdisjoint(
        dig(h, "clientConfig", "service", "namespace") for h in hooks
    ):
        remove(task, webhook, journal)


def _obstacles(
    client: Client, operator: PerconaOperator, namespaces: Collection[str], accept_restarts: bool
) -> Iterator[str]:
    for restore in _managed(client, operator, kinds.RESTORE):
        # Percona's restore edits the cluster's spec as it goes, and nothing else can finish it.
        if state_of(restore) and not is_finished(restore):
            yield f"{placed(restore)} is under way: let it end first"
    for cluster in _managed(client, operator, kinds.CLUSTER):
        if namespaces and cluster["metadata"]["namespace"] not in namespaces:
            yield f"{placed(cluster)} would be left with no operator: add it to pxc_operator_watch"
        elif not is_terminating(cluster):
            yield from _adoption_obstacles(client, cluster, accept_restarts)


def _adoption_obstacles(client: Client, cluster: Object, accept_restarts: bool) -> Iterator[str]:
    try:
        planned = restarts(dry_pass(client, cluster, strict=True))
    except PxcError as refusal:
        yield f"{placed(cluster)}: {refusal}"
        return
    if planned and not accept_restarts:
        pods = ", ".join(restart["pod"] for restart in planned)
        causes = "; ".join(dict.fromkeys(restart["because"] for restart in planned))
        yield (
            f"{placed(cluster)} would restart {pods}, because of {causes}. State in its spec what "
            "the pods have now, or set pxc_operator_accept_restarts=true"
        )


def _managed(client: Client, operator: PerconaOperator, kind: Kind) -> list[Object]:
    return [obj for name in sorted(operator.watched) or [""] for obj in client.list(kind, name)]


def _parts(client: Client, operator: PerconaOperator) -> Iterator[Object]:
    """Each before whatever it would make again."""
    deployment = client.get(kinds.DEPLOYMENT, operator.deployment, operator.namespace)
    for owner in owners_of(deployment or {}):
        if owner["kind"] == kinds.SERVICE_VERSION.kind:
            yield from _olm_parts(client, owner["name"], operator.namespace)
    if deployment:
        yield deployment


def _olm_parts(client: Client, version: str, namespace: str) -> Iterator[Object]:
    for subscription in client.list(kinds.SUBSCRIPTION, namespace):
        if version in (dig(subscription, "status", key) for key in ("installedCSV", "currentCSV")):
            yield subscription
    for plan in client.list(kinds.INSTALL_PLAN, namespace):
        # A plan that also installed other operators is theirs too.
        if dig(plan, "spec", "clusterServiceVersionNames") == [version]:
            yield plan
    if service_version := client.get(kinds.SERVICE_VERSION, version, namespace):
        yield service_version


def _await_stop(client: Client, operator: PerconaOperator, timeout: float) -> None:
    def has_stopped() -> bool:
        pods = client.list(kinds.POD, operator.namespace, labels=OPERATOR_LABEL)
        ours = [pod for pod in pods if name_of(pod).startswith(operator.deployment[:50])]
        return operator not in percona_operators(client, ()) and not any(map(is_perconas_pod, ours))

    if not poll(has_stopped, timeout):
        raise PxcError(
            f"{operator} still runs after {timeout:g} s. If Argo CD or Flux brings it back, "
            "remove it there, without its CRDs"
        )
