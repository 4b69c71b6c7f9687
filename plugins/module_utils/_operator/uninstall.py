"""Removing the operator. The CRDs, the clusters and every namespace stay."""

from __future__ import annotations

from .._base import kinds
from .._base.errors import PxcError
from .._base.objects import Object, finalizers_of
from .._core.task import Task
from .._engine import finalizers
from .._engine.targets import Journal
from .._features.backups.decisions import terms
from .._kube.client import Client
from .._kube.polling import poll
from .manifests.deployment import OPERATOR, operator_selector, watched_by
from .removal import placed, remove, remove_installed

_HOW_TO_RELEASE = (
    "Nothing serves their finalizers now, so `kubectl delete` would hang on them. The playbooks "
    "pxc.k8s.teardown and pxc.k8s.backup do serve them. To skip the clean-up instead: "
    "kubectl patch KIND NAME --namespace NAMESPACE --type=merge "
    """--patch '{"metadata": {"finalizers": null}}'"""
)


def uninstall(task: Task, namespace: str, timeout: float, journal: Journal) -> list[str]:
    """Returns the resources that still carry a finalizer which the operator served."""
    client = task.client
    deployment = client.get(kinds.DEPLOYMENT, OPERATOR, namespace)
    held = _held(client, watched_by(deployment) if deployment else [])
    remove_installed(task, namespace, journal)

    def has_stopped() -> bool:
        return not client.list(kinds.POD, namespace, labels=operator_selector(namespace))

    if not task.check_mode and not poll(has_stopped, timeout):
        raise PxcError(f"the operator's pods in {namespace} have not stopped after {timeout:g} s")
    if lease := client.get(kinds.LEASE, OPERATOR, namespace):
        remove(task, lease, journal)
    if held:
        task.warn(f"Still with finalizers: {'; '.join(held)}. {_HOW_TO_RELEASE}")
    return held


def _held(client: Client, namespaces: list[str]) -> list[str]:
    return [
        f"{placed(resource)} ({', '.join(names)})"
        for namespace in namespaces or [""]
        for kind in (kinds.CLUSTER, kinds.BACKUP)
        for resource in client.list(kind, namespace, metadata_only=True)
        if (names := _served(resource))
    ]


def _served(resource: Object) -> list[str]:
    return [
        name
        for name in finalizers_of(resource)
        if name in terms.BACKUP_FINALIZERS
        or name.removeprefix(finalizers.PREFIX) in finalizers.CLEAN_UPS
    ]
