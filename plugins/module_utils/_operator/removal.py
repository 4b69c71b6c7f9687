"""Deleting the objects of an operator, ours or Percona's."""

from __future__ import annotations

from collections.abc import Collection

from .._base import kinds
from .._base.objects import Object, describe, dig, is_terminating
from .._core.task import Task
from .._engine.targets import Journal
from .manifests.deployment import operator_selector

# The Deployment comes first, so that an operator never outlives its rights.
_INSTALLED_KINDS = (
    kinds.DEPLOYMENT,
    kinds.SERVICE,
    kinds.ADMISSION_BINDING,
    kinds.ADMISSION_POLICY,
    kinds.ROLE_BINDING,
    kinds.CLUSTER_ROLE_BINDING,
    kinds.ROLE,
    kinds.CLUSTER_ROLE,
    kinds.SERVICE_ACCOUNT,
)


def remove_installed(
    task: Task, namespace: str, journal: Journal, keep: Collection[Object] = ()
) -> None:
    kept = set(map(placed, keep))
    for kind in _INSTALLED_KINDS:
        for live in task.client.list(kind, None, labels=operator_selector(namespace)):
            if placed(live) not in kept:
                remove(task, live, journal)


def remove(task: Task, live: Object, journal: Journal) -> None:
    if not is_terminating(live):
        if not task.check_mode:
            task.client.delete(live)
        journal.note("", f"deleted {placed(live)}")


def placed(obj: Object) -> str:
    """Its kind, name and namespace."""
    namespace = dig(obj, "metadata", "namespace")
    return describe(obj) + (f" in {namespace}" if namespace else "")
