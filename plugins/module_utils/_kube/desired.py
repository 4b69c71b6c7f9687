"""A desired object, reduced to what its author decides, and its hash."""

from __future__ import annotations

import hashlib
import hmac
import json
import re
from collections.abc import Callable
from typing import Any

from .._base.errors import PxcError
from .._base.objects import (
    KUBECTL_ANNOTATION,
    Object,
    annotations_of,
    describe,
    dig,
    encode_data,
    secret_data,
)
from .schema import Path, Schema

HASH_ANNOTATION = "percona.com/last-config-hash"
RECORD_PREFIX = "applied.pxc.k8s/"

_AUTHORED_METADATA = ("name", "namespace", "labels", "annotations", "finalizers", "ownerReferences")


def is_bookkeeping(annotation: str) -> bool:
    return annotation in (HASH_ANNOTATION, KUBECTL_ANNOTATION) or annotation.startswith(
        RECORD_PREFIX
    )


def was_applied_here(live: Object) -> bool:
    """Percona's operator stores the whole spec in the annotation where we store a digest."""
    return bool(re.fullmatch("[0-9a-f]{64}", annotations_of(live).get(HASH_ANNOTATION, "")))


def prepare(obj: Object) -> Object:
    """A copy without nulls, status and the server's metadata, and with stringData in data."""
    if not isinstance(dig(obj, "metadata", "namespace", default=""), str):
        raise PxcError(f"{describe(obj)}: metadata.namespace must be text; put it in quotes.")
    schema = Schema(obj)
    desired: Object = _without_unset(schema, authored(obj), ())
    if schema.is_secret:
        data = encode_data(secret_data(desired))
        desired = {key: value for key, value in desired.items() if key != "stringData"}
        desired["data"] = data
    if "aggregationRule" in desired and not desired.get("rules"):
        # A controller fills in the rules of such a ClusterRole.
        desired.pop("rules", None)
    return desired


def authored(obj: Object) -> Object:
    """The object without what the server and our own bookkeeping put in it."""
    metadata = {key: obj["metadata"][key] for key in _AUTHORED_METADATA if obj["metadata"].get(key)}
    for name in ("labels", "annotations"):
        entries = metadata.pop(name, {})
        if not isinstance(entries, dict):
            raise PxcError(f"{describe(obj)}: metadata.{name} must be a dictionary.")
        if entries := {key: text for key, text in entries.items() if not is_bookkeeping(str(key))}:
            metadata[name] = entries
    return {key: value for key, value in obj.items() if key != "status"} | {"metadata": metadata}


def object_hash(obj: Object, salt: str = "") -> str:
    """SHA-256 of an object. A Secret's values count only with a salt; see `hash_of`."""
    return hash_of(prepare(obj), salt)


def hash_of(desired: Object, salt: str = "") -> str:
    """Leaves out the namespace and the owners, which a task's options may supply.

    Metadata is shown more widely than a Secret's values, and a hash of them would let its readers
    test guesses at a password. The reconciler compares the values themselves.
    """
    schema = Schema(desired)
    placed = ("namespace", "ownerReferences")
    metadata = {key: value for key, value in desired["metadata"].items() if key not in placed}
    content = desired | {"metadata": metadata}
    if schema.is_secret and not salt:
        content["data"] = sorted(content["data"])
    text = json.dumps(
        _map_leaves(schema.canonical, content, ()), sort_keys=True, separators=(",", ":")
    ).encode()
    return (hmac.new(salt.encode(), text, "sha256") if salt else hashlib.sha256(text)).hexdigest()


def _map_leaves(change: Callable[[Path, Any], Any], node: Any, path: Path) -> Any:
    if isinstance(node, dict):
        return {key: _map_leaves(change, value, (*path, key)) for key, value in node.items()}
    if isinstance(node, list):
        return [_map_leaves(change, item, (*path, "[]")) for item in node]
    return change(path, node)


def _without_unset(schema: Schema, node: Any, path: Path) -> Any:
    if isinstance(node, list | tuple):
        return [_without_unset(schema, item, (*path, "[]")) for item in node]
    if not isinstance(node, dict):
        return node
    return {
        str(key): _without_unset(schema, value, (*path, str(key)))
        for key, value in node.items()
        if value is not None and not schema.asks_for_default((*path, str(key)), value)
    }
