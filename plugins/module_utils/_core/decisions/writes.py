"""A change to an object, as a decision hands it to the driver of Jobs."""

from __future__ import annotations

from typing import Literal, NamedTuple

from ..._base.objects import Object, describe, owner_reference


class Write(NamedTuple):
    done: str
    verb: Literal["create", "patch", "status", "delete"]
    target: Object
    body: Object | None = None


def create(obj: Object, backup: Object, *, owned: bool = True) -> Write:
    metadata = obj["metadata"] | {"namespace": backup["metadata"]["namespace"]}
    if owned:
        metadata["ownerReferences"] = [owner_reference(backup)]
    return Write(f"created {describe(obj)}", "create", obj | {"metadata": metadata})


def delete(live: Object, why: str) -> Write:
    return Write(f"deleted {describe(live)}: {why}", "delete", live)
