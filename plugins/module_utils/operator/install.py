"""Installing the operator, or upgrading it in place: CRDs, then rights, then the Deployment."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from .. import kinds
from ..errors import PxcError
from ..kube.batch import reconcile_objects
from ..kube.client import Client
from ..kube.diff import ansible_diff
from ..kube.polling import poll
from ..manifests.labels import NAME
from ..manifests.operator import (
    OPERATOR,
    Installation,
    operator_labels,
    operator_namespace,
    operator_objects,
    watched_by,
)
from ..objects import Object, describe, dig, is_ready, is_terminating, name_of
from ..passes.crds import due_crds
from ..passes.targets import Journal
from ..procedures.pod_trouble import trouble_of
from ..task import Task
from .percona import overlap

# The Deployment comes first, so that an operator never outlives its rights.
_INSTALLED_KINDS = (
    kinds.DEPLOYMENT,
    kinds.SERVICE,
    kinds.ROLE_BINDING,
    kinds.CLUSTER_ROLE_BINDING,
    kinds.ROLE,
    kinds.CLUSTER_ROLE,
    kinds.SERVICE_ACCOUNT,
)


def refuse_second_operator(client: Client, setup: Installation) -> None:
    for other in client.list(kinds.DEPLOYMENT, None, labels=f"{NAME}={OPERATOR}"):
        home, watched = other["metadata"]["namespace"], watched_by(other)
        both_run = setup.replicas and other["spec"]["replicas"]
        if home != setup.namespace and both_run and overlap(watched, setup.watch):
            raise PxcError(
                f"the operator in namespace {home} already watches "
                f"{', '.join(watched) or 'all namespaces'}, so nothing was changed. Uninstall it, "
                "or give each operator its own pxc_operator_watch"
            )


def groundwork(client: Client, setup: Installation) -> list[Object]:
    """The CRDs that are due and the namespaces that are missing."""
    namespaces = dict.fromkeys([setup.namespace, *setup.watch])
    missing = [name for name in namespaces if client.get(kinds.NAMESPACE, name) is None]
    return [*due_crds(client), *map(operator_namespace, missing)]


def install(task: Task, setup: Installation, first: Sequence[Object], journal: Journal) -> None:
    wanted = operator_objects(setup)
    for objects in (first, wanted):
        for desired, outcome in reconcile_objects(task.client, objects, dry=task.check_mode):
            if outcome.action == "deferred":
                raise PxcError(
                    f"{_placed(desired)} is still being deleted; run again when it is gone"
                )
            if outcome.changed:
                # A CRD's schema would bury the rest.
                diff = ansible_diff(desired, outcome.diff) if objects is wanted else None
                journal.note("", f"{outcome.action} {_placed(desired)}", diff)


def remove_installed(
    task: Task, namespace: str, journal: Journal, keep: Collection[Object] = ()
) -> None:
    kept = set(map(_placed, keep))
    for kind in _INSTALLED_KINDS:
        for live in task.client.list(kind, None, labels=selector_of(namespace)):
            if _placed(live) not in kept:
                remove(task, live, journal)


def remove(task: Task, live: Object, journal: Journal) -> None:
    if not is_terminating(live):
        if not task.check_mode:
            task.client.delete(live)
        journal.note("", f"deleted {_placed(live)}")


def await_operator(task: Task, setup: Installation, timeout: float) -> None:
    pending = ""

    def is_done() -> bool:
        nonlocal pending
        said, pending = pending, _pending(task.client, setup)
        if pending not in ("", said):
            task.progress(f"waiting: {pending}")
        return not pending

    if not poll(is_done, timeout):
        raise PxcError(f"the operator is not ready after {timeout:g} s: {pending}")


def selector_of(namespace: str) -> str:
    return ",".join(map("=".join, operator_labels(namespace).items()))


def _pending(client: Client, setup: Installation) -> str:
    deployment = client.get(kinds.DEPLOYMENT, OPERATOR, setup.namespace)
    status = dig(deployment, "status", default={})
    if status.get("observedGeneration") != dig(deployment, "metadata", "generation", default=0):
        return f"Deployment {OPERATOR} has just changed"
    for condition in status.get("conditions", []):
        if condition["type"] == "ReplicaFailure":
            return f"Deployment {OPERATOR} cannot make its pod: {condition['message']}"
    pods = client.list(kinds.POD, setup.namespace, labels=selector_of(setup.namespace))
    if unready := [_state_of(client, pod) for pod in pods if not is_ready(pod)]:
        return "; ".join(unready)
    counts = {status.get(f"{word}Replicas", 0) for word in ("updated", "available")}
    if counts | {len(pods)} != {setup.replicas}:
        return f"Deployment {OPERATOR} has not {setup.replicas} current pods yet"
    label = f"kubernetes.io/service-name={OPERATOR}"
    slices = client.list(kinds.ENDPOINT_SLICE, setup.namespace, labels=label)
    endpoints = [endpoint for part in slices for endpoint in part.get("endpoints") or []]
    if setup.replicas and not any(dig(endpoint, "conditions", "ready") for endpoint in endpoints):
        return f"Service {OPERATOR} has no ready endpoint"
    return ""


def _state_of(client: Client, pod: Object) -> str:
    if is_terminating(pod):
        return f"{name_of(pod)} is stopping"
    trouble = trouble_of(pod, client.transport.server_time())
    return f"{name_of(pod)}: {trouble.message}" if trouble else f"{name_of(pod)} is starting"


def _placed(obj: Object) -> str:
    namespace = dig(obj, "metadata", "namespace")
    return describe(obj) + (f" in {namespace}" if namespace else "")
