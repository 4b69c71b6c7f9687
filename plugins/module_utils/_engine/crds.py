"""Which of the CRDs have to be installed or brought up to date."""

from __future__ import annotations

from http import HTTPStatus

from .._base import kinds
from .._base.objects import Object
from .._kube.client import ApiError, Client
from .._kube.polling import poll
from .._kube.reading import concurrently
from .._spec.crd_revision import CRD_DIGEST
from .._spec.crds import crd_name, crds, digest_of, is_current, replacement_for

_KINDS = (kinds.CLUSTER, kinds.BACKUP, kinds.RESTORE)
_RELOAD_SECONDS = 30


def due_crds(client: Client) -> list[Object]:
    try:
        installed = concurrently(lambda kind: client.get(kinds.CRD, crd_name(kind)), _KINDS)
    except ApiError as error:
        # Someone who is confined to a namespace works with the CRDs that were installed for them.
        if error.status == HTTPStatus.FORBIDDEN and client.serves(kinds.CLUSTER):
            return []
        raise
    # The usual case needs none to be generated.
    if digest_of(filter(None, installed)) == CRD_DIGEST:
        return []
    return [
        replacement_for(live, crd)
        for live, crd in zip(installed, crds(), strict=True)
        if not is_current(live, crd)
    ]


def await_schema(client: Client, cluster: Object) -> None:
    """The API server goes on with a replaced schema for a moment, and would drop our fields."""
    metadata = {"generateName": "probe-", "namespace": cluster["metadata"]["namespace"]}
    probe = cluster | {"metadata": metadata, "spec": cluster["spec"] | {"extensions": {}}}

    def is_served() -> bool:
        try:
            client.create(probe, dry=True)
        except ApiError as error:
            return "unknown field" not in str(error)
        return True

    poll(is_served, _RELOAD_SECONDS)
