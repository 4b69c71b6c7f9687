"""The mark on a resource that makes the Operator SDK's runtime run the roles for it.

The runtime heeds only resources with the label (see watches.yaml), and starts a run when an
annotation changes. The run's last task takes both off again.
"""

from __future__ import annotations

from datetime import UTC, datetime
from http import HTTPStatus

from .._base.objects import Object, is_terminating, labels_of
from .._kube.client import ApiError, Client

MARK = "pxc.k8s/run"


def is_marked(resource: Object) -> bool:
    """The runtime starts no run for a resource that is being deleted."""
    return MARK in labels_of(resource) and not is_terminating(resource)


def mark(client: Client, resource: Object) -> None:
    asked_at = datetime.now(UTC).isoformat(timespec="milliseconds")
    client.patch(resource, {"metadata": {"labels": {MARK: "due"}, "annotations": {MARK: asked_at}}})


def unmark(client: Client, resource: Object) -> None:
    try:
        client.patch(resource, {"metadata": {"labels": {MARK: None}, "annotations": {MARK: None}}})
    except ApiError as error:
        if error.status != HTTPStatus.NOT_FOUND:
            raise
