"""Making Jobs and following them."""

from __future__ import annotations

from http import HTTPStatus

from .._base.errors import PxcError
from .._base.objects import Object, describe, owner_reference
from .._kube.client import ApiError
from .context import Pass
from .manifests.pruning import spared

_REFUSALS = (HTTPStatus.BAD_REQUEST, HTTPStatus.FORBIDDEN, HTTPStatus.UNPROCESSABLE_ENTITY)


class CannotCreateError(PxcError):
    """The stage fails, as waiting would not help."""


def create(ctx: Pass, desired: Object, owner: Object | None = None) -> None:
    owners = {"ownerReferences": [owner_reference(owner)]} if owner else {}
    obj = spared(desired | {"metadata": desired["metadata"] | owners})
    try:
        ctx.act(f"created {describe(obj)}", lambda: ctx.snapshot.put(ctx.client.create(obj)))
    except ApiError as error:
        if error.status in _REFUSALS:
            raise CannotCreateError(str(error)) from None
        raise
