"""Installing the operator, or upgrading it in place: CRDs, then rights, then the Deployment."""

from __future__ import annotations

from collections.abc import Sequence

from .._base import kinds
from .._base.errors import PxcError
from .._base.objects import Object
from .._core.manifests.labels import NAME
from .._core.task import Task
from .._engine.crds import due_crds
from .._engine.targets import Journal
from .._kube.batch import reconcile_objects
from .._kube.client import Client
from .._kube.diff import ansible_diff
from .manifests.deployment import (
    OPERATOR,
    Installation,
    operator_namespace,
    operator_objects,
    watched_by,
)
from .percona import overlap
from .removal import placed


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
    if not task.client.serves(kinds.ADMISSION_POLICY):
        task.warn(
            "Kubernetes before 1.30 has no admission policies, so the author of a resource "
            "can stall the operator with the Operator SDK's annotations"
        )
        wanted = [obj for obj in wanted if obj["apiVersion"] != kinds.ADMISSION_POLICY.api_version]
    for objects in (first, wanted):
        for desired, outcome in reconcile_objects(task.client, objects, dry=task.check_mode):
            if outcome.action == "deferred":
                raise PxcError(
                    f"{placed(desired)} is still being deleted; run again when it is gone"
                )
            if outcome.changed:
                # A CRD's schema would bury the rest.
                diff = ansible_diff(desired, outcome.diff) if objects is wanted else None
                journal.note("", f"{outcome.action} {placed(desired)}", diff)
