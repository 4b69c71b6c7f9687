"""Kubernetes objects as plain JSON, and the questions that are often asked of them."""

from __future__ import annotations

import base64
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

Object = dict[str, Any]

KUBECTL_ANNOTATION = "kubectl.kubernetes.io/last-applied-configuration"
_NEVER_CREATED = "1970-01-01T00:00:00Z"


def dig(node: Any, *path: str, default: Any = None) -> Any:
    for key in path:
        node = node.get(key) if isinstance(node, Mapping) else None
    return default if node is None else node


def name_of(obj: Object) -> str:
    return str(obj["metadata"]["name"])


def describe(obj: Object) -> str:
    return f"{obj['kind']} {name_of(obj)}"


def labels_of(obj: Object | None) -> dict[str, str]:
    return dict(dig(obj, "metadata", "labels", default={}))


def annotations_of(obj: Object | None) -> dict[str, str]:
    return dict(dig(obj, "metadata", "annotations", default={}))


def owners_of(obj: Object) -> list[Object]:
    return list(dig(obj, "metadata", "ownerReferences", default=[]))


def uid_of(obj: Object) -> str:
    return str(dig(obj, "metadata", "uid", default=""))


def created_at(obj: Object) -> datetime:
    return datetime.fromisoformat(dig(obj, "metadata", "creationTimestamp", default=_NEVER_CREATED))


def finalizers_of(obj: Object) -> list[str]:
    return list(dig(obj, "metadata", "finalizers", default=[]))


def is_owned_by(obj: Object, owner: Object) -> bool:
    return any(reference["uid"] == uid_of(owner) for reference in owners_of(obj))


def unchanged_since_read(live: Object) -> Object:
    """Metadata that makes a patch fail if someone else got to the object first."""
    return {"resourceVersion": live["metadata"]["resourceVersion"]}


def is_terminating(obj: Object) -> bool:
    return dig(obj, "metadata", "deletionTimestamp") is not None


def condition_of(obj: Object | None, condition_type: str) -> Object:
    """The status condition of that type, or an empty one."""
    conditions = dig(obj, "status", "conditions", default=[])
    return next((entry for entry in conditions if entry.get("type") == condition_type), {})


def is_ready(pod: Object) -> bool:
    return condition_of(pod, "Ready").get("status") == "True" and not is_terminating(pod)


def ordinal_of(obj: Object) -> int:
    """The number that a StatefulSet put at the end of a pod's or a claim's name."""
    return int(name_of(obj).rpartition("-")[2])


def owner_reference(owner: Object) -> Object:
    return {
        "apiVersion": owner["apiVersion"],
        "kind": owner["kind"],
        "name": name_of(owner),
        "uid": owner["metadata"]["uid"],
        "controller": True,
    }


def secret_data(secret: Object | None) -> dict[str, bytes]:
    """A Secret's values as the API server would store them, with stringData on top."""
    stored = dig(secret, "data", default={})
    plain = dig(secret, "stringData", default={})
    return {key: base64.b64decode(value or "") for key, value in stored.items()} | {
        key: str(value).encode() for key, value in plain.items()
    }


def encode_data(values: Mapping[str, bytes]) -> dict[str, str]:
    return {key: base64.b64encode(value).decode() for key, value in values.items()}


def timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
