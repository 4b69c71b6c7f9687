"""Opening a deployment: check everything, then store the CRDs and the user's documents."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from http import HTTPStatus

from ..._base import kinds
from ..._base.errors import PxcError
from ..._base.objects import Object, describe, dig, is_terminating, name_of
from ..._core.context import Pass
from ..._core.task import Task
from ..._kube.batch import Applied, reconcile_objects
from ..._kube.client import ApiError
from ..._spec.bundle import Bundle
from .. import finalizers
from ..crds import await_schema, due_crds
from ..failed_requests import recall_failures
from ..runner import dry_pass, publishing_refusals, read_cluster
from .teardown import tear_down

_DELETION_SECONDS = 900


@dataclass
class Deployment:
    """What was stored, or would be, and the dry pass of each cluster as it then stands."""

    stored: list[Applied] = field(default_factory=list)
    passes: list[Pass] = field(default_factory=list)


def open_deployment(task: Task, bundle: Bundle) -> Deployment:
    client = task.client
    documents = [*bundle.others, *bundle.clusters, *bundle.requests]
    trial = reconcile_objects(client, documents, dry=True)
    if any(entry.outcome.action == "deferred" for entry in trial):
        for cluster in bundle.clusters:
            _clear_the_way(task, cluster)
        trial = reconcile_objects(client, documents, dry=True)
    groundwork = due_crds(client)
    changing = [entry for entry in trial if entry.outcome.action != "unchanged"]
    passes = [
        dry_pass(client, _as_stored(entry), _given(changing, entry.desired), strict=True)
        for entry in trial
        if entry.desired["kind"] == kinds.CLUSTER.kind
    ]
    groundwork += _missing_namespaces(task, changing)

    # Every check has passed, so the first write may follow.
    for ctx in passes:
        recall_failures(ctx, client, bundle.requests, check_mode=task.check_mode)
    stored = reconcile_objects(client, groundwork, dry=task.check_mode)
    if not task.check_mode and any(entry.outcome.action == "updated" for entry in stored):
        await_schema(client, bundle.clusters[0])
    if changing and not task.check_mode:
        changing = [
            entry
            for group in (bundle.others, bundle.clusters, bundle.requests)
            for entry in reconcile_objects(client, group, dry=False)
            if entry.outcome.action != "unchanged"
        ]
    return Deployment([*stored, *changing], passes)


def open_stored(task: Task, name: str, namespace: str) -> Deployment:
    resource = read_cluster(task.client, name, namespace)
    with publishing_refusals(task.client, resource, unless=task.check_mode):
        return Deployment(passes=[dry_pass(task.client, resource)])


def _clear_the_way(task: Task, cluster: Object) -> None:
    """Finish a deletion that is under way, unless that would take the data with it."""
    name, namespace = name_of(cluster), cluster["metadata"]["namespace"]
    live = task.client.get(kinds.CLUSTER, name, namespace)
    if live is None or not is_terminating(live):
        return
    if finalizers.DELETE_DATA in finalizers.ours_on(live):
        raise PxcError(
            f"{describe(live)} is being deleted, and its finalizer {finalizers.DELETE_DATA} will "
            "delete its volumes. Run teardown with pxc_delete_data=true to finish that, or first "
            "remove the finalizer to keep them"
        )
    if not task.check_mode:
        tear_down(task, name, namespace, delete_data=False, timeout=_DELETION_SECONDS)


def _as_stored(entry: Applied) -> Object:
    return entry.outcome.object or entry.desired


def _given(changing: Sequence[Applied], cluster: Object) -> list[Object]:
    """The documents that a pass over this cluster will find changed."""
    read = (kinds.SECRET.kind, kinds.CONFIG_MAP.kind)
    return [
        _as_stored(entry)
        for entry in changing
        if entry.desired["kind"] in read
        and entry.desired["metadata"]["namespace"] == cluster["metadata"]["namespace"]
    ]


def _missing_namespaces(task: Task, changing: Sequence[Applied]) -> list[Object]:
    new = [entry.desired for entry in changing if entry.outcome.action == "created"]
    wanted = {dig(obj, "metadata", "namespace") for obj in new} - {None}
    wanted -= {name_of(obj) for obj in new if obj["kind"] == kinds.NAMESPACE.kind}
    try:
        missing = [
            name for name in sorted(wanted) if not task.client.get(kinds.NAMESPACE, name, "")
        ]
    except ApiError as error:
        # Someone who is confined to a namespace has one already.
        if error.status != HTTPStatus.FORBIDDEN:
            raise
        return []
    return [{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": n}} for n in missing]
