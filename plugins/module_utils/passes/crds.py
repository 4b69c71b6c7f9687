"""Which of the CRDs have to be installed or brought up to date."""

from __future__ import annotations

from http import HTTPStatus

from .. import kinds
from ..kube.client import ApiError, Client
from ..objects import Object, name_of
from ..spec.crds import crd_name, crds, is_current, replacement_for

_KINDS = (kinds.CLUSTER, kinds.BACKUP, kinds.RESTORE)


def due_crds(client: Client) -> list[Object]:
    try:
        installed = {name_of(crd): crd for crd in client.list(kinds.CRD, None, metadata_only=True)}
    except ApiError as error:
        # Someone who is confined to a namespace works with the CRDs that were installed for them.
        if error.status == HTTPStatus.FORBIDDEN and client.serves(kinds.CLUSTER):
            return []
        raise
    if all(is_current(installed.get(crd_name(kind))) for kind in _KINDS):
        return []
    return [
        replacement_for(client.get(kinds.CRD, name_of(crd), ""), crd)
        for crd in crds()
        if not is_current(installed.get(name_of(crd)))
    ]
