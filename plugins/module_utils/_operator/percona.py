"""Finding Percona's operator, so that two operators never work on one cluster."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from http import HTTPStatus
from typing import NamedTuple, TypeVar

from .._base import kinds
from .._base.errors import PxcError
from .._base.objects import Object, annotations_of, dig, name_of, owners_of
from .._kube.client import ApiError, Client
from .._spec.crds import crd_name, keeps_our_status

PROGRAM = "percona-xtradb-cluster-operator"
# Its manifests, its chart and its bundle all label the pods so, but not all the Deployment.
OPERATOR_LABEL = "app.kubernetes.io/component=operator"
T = TypeVar("T")


class ManagedByPerconaError(PxcError):
    """Nothing was changed."""


class PerconaOperator(NamedTuple):
    namespace: str
    deployment: str
    account: str
    # Empty for all.
    watched: frozenset[str]
    running: bool

    def __str__(self) -> str:
        return f"Percona's operator (Deployment {self.deployment} in namespace {self.namespace})"


def overlap(some: Collection[str], others: Collection[str]) -> bool:
    """Of two sets of namespaces, in which none stands for all."""
    return not some or not others or not set(some).isdisjoint(others)


def percona_operators(client: Client, namespaces: Collection[str]) -> list[PerconaOperator]:
    """All that the caller may see: with rights in `namespaces` only, those that run there."""
    replica_sets = _visible(client, None)
    if replica_sets is None:
        replica_sets = [found for name in namespaces for found in _visible(client, name) or []]
    operators = sorted(filter(None, map(as_operator, replica_sets)), key=lambda o: o.running)
    return list({(found.namespace, found.deployment): found for found in operators}.values())


def refuse_beside_percona(client: Client, namespaces: Collection[str]) -> list[PerconaOperator]:
    """Returns the installations of Percona's operator that are not in the way."""
    operators = percona_operators(client, namespaces)
    for found in operators:
        if (
            found.running
            and overlap(found.watched, namespaces)
            and _counts(client, found, namespaces)
        ):
            raise ManagedByPerconaError(
                f"{found} manages {_in_words(found.watched)}, so nothing was changed. To take its "
                "clusters over, run the playbook pxc.k8s.operator with "
                "pxc_operator_retire_percona=true"
            )
    return operators


def refuse_replacing_crds(client: Client, others: Collection[PerconaOperator]) -> None:
    """The CRDs are shared by all namespaces, also those that stay with Percona's operator."""
    running = next((found for found in others if found.running), None)
    if running and _has_perconas_crds(client):
        raise ManagedByPerconaError(
            f"{running} manages {_in_words(running.watched)} with the CRDs that would be replaced, "
            "so nothing was changed. To let both use this collection's, run the playbook "
            "pxc.k8s.operator with pxc_operator_share_crds=true"
        )


def as_operator(replica_set: Object) -> PerconaOperator | None:
    template, namespace = replica_set["spec"]["template"], replica_set["metadata"]["namespace"]
    container = next(filter(_is_perconas, template["spec"]["containers"]), None)
    if container is None:
        return None
    owners = owners_of(replica_set)
    return PerconaOperator(
        namespace=namespace,
        deployment=owners[0]["name"] if owners else name_of(replica_set),
        account=template["spec"].get("serviceAccountName", "default"),
        watched=frozenset(re.findall(r"[^,\s]+", _watch_setting(container, template, namespace))),
        running=any(dig(replica_set, part, "replicas") for part in ("spec", "status")),
    )


def is_perconas_pod(pod: Object) -> bool:
    return any(map(_is_perconas, pod["spec"]["containers"]))


def _has_perconas_crds(client: Client) -> bool:
    installed = _if_permitted(lambda: client.get(kinds.CRD, crd_name(kinds.CLUSTER)))
    return installed is not None and not keeps_our_status(installed)


def _is_perconas(container: Object) -> bool:
    return PROGRAM in " ".join([*container.get("command", [])[:1], container["image"]])


def _watch_setting(container: Object, template: Object, namespace: str) -> str:
    """A value that cannot be told from here counts as all namespaces."""
    setting: Object = next(
        (e for e in container.get("env", []) if e["name"] == "WATCH_NAMESPACE"), {}
    )
    fields = {f"metadata.annotations['{k}']": v for k, v in annotations_of(template).items()}
    fields["metadata.namespace"] = namespace
    return str(
        setting.get("value") or fields.get(dig(setting, "valueFrom", "fieldRef", "fieldPath"), "")
    )


def _visible(client: Client, namespace: str | None) -> list[Object] | None:
    return _if_permitted(lambda: client.list(kinds.REPLICA_SET, namespace, labels=OPERATOR_LABEL))


def _if_permitted(request: Callable[[], T]) -> T | None:
    try:
        return request()
    except ApiError as error:
        if error.status != HTTPStatus.FORBIDDEN:
            raise
        return None


def _counts(client: Client, found: PerconaOperator, namespaces: Collection[str]) -> bool:
    """A lookalike in one tenant's namespace must not halt our operator in everyone else's."""
    if not client.in_cluster or not namespaces or found.namespace in namespaces:
        return True
    return any(_may_write(client, found, namespace) for namespace in namespaces)


def _may_write(client: Client, found: PerconaOperator, namespace: str) -> bool:
    group, kind = kinds.STATEFUL_SET.api_version.partition("/")[0], kinds.ACCESS_REVIEW
    what = {"verb": "update", "group": group, "resource": kinds.STATEFUL_SET.plural}
    review = {
        "apiVersion": kind.api_version,
        "kind": kind.kind,
        "metadata": {"namespace": namespace},
        "spec": {
            "user": f"system:serviceaccount:{found.namespace}:{found.account}",
            "resourceAttributes": what | {"namespace": namespace},
        },
    }
    return bool(
        dig(_if_permitted(lambda: client.create(review)), "status", "allowed", default=True)
    )


def _in_words(namespaces: Collection[str]) -> str:
    return f"namespace {', '.join(sorted(namespaces))}" if namespaces else "all namespaces"
