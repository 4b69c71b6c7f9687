"""Waiting until the installed operator runs, and saying what it still lacks."""

from __future__ import annotations

from .._base import kinds
from .._base.errors import PxcError
from .._base.objects import Object, dig, is_ready, is_terminating, name_of
from .._core.decisions.pod_trouble import trouble_of
from .._core.task import Task
from .._kube.client import Client
from .._kube.polling import poll
from .manifests.deployment import OPERATOR, Installation, operator_selector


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


def _pending(client: Client, setup: Installation) -> str:
    deployment = client.get(kinds.DEPLOYMENT, OPERATOR, setup.namespace)
    status = dig(deployment, "status", default={})
    if status.get("observedGeneration") != dig(deployment, "metadata", "generation", default=0):
        return f"Deployment {OPERATOR} has just changed"
    for condition in status.get("conditions", []):
        if condition["type"] == "ReplicaFailure":
            return f"Deployment {OPERATOR} cannot make its pod: {condition['message']}"
    pods = client.list(kinds.POD, setup.namespace, labels=operator_selector(setup.namespace))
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
    trouble = trouble_of(pod, client.server_time())
    return f"{name_of(pod)}: {trouble.message}" if trouble else f"{name_of(pod)} is starting"
