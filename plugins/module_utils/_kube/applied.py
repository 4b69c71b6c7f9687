"""Which fields of a live object are ours to remove, and which belong to others.

Each answer is an outline: an object of the same shape, in which only the presence of a field and
the keys of list items matter. What kubectl and Percona's operator recorded can be read as one too.
"""

from __future__ import annotations

import base64
import json
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from .._base.objects import KUBECTL_ANNOTATION, Object, annotations_of, dig
from .api import USER_AGENT
from .desired import HASH_ANNOTATION, RECORD_PREFIX
from .schema import Path, Schema

_PERCONA = "percona-xtradb-cluster-operator"
_KUBECTL = ("kubectl", "kubectl-client-side-apply")
_LARGEST_RECORD = 16 * 1024 * 1024
_LEAF = 0


class Record(NamedTuple):
    """What a manager applied last. `accepted` marks the values that the server stored otherwise."""

    fields: Object
    accepted: list[str]

    def encode(self) -> str:
        text = json.dumps(self, separators=(",", ":"))
        return base64.b64encode(zlib.compress(text.encode())).decode()


def read_record(live: Object, manager: str) -> Record:
    """The manager's record; an empty one, which removes nothing, if it is missing or damaged."""
    with suppress(KeyError, TypeError, ValueError, zlib.error):
        packed = base64.b64decode(annotations_of(live)[RECORD_PREFIX + manager])
        fields, accepted = json.loads(zlib.decompressobj().decompress(packed, _LARGEST_RECORD))
        return Record(dict(fields), list(map(str, accepted)))
    return Record({}, [])


def managers_of(live: Object) -> set[str]:
    keys = [key for key in annotations_of(live) if key.startswith(RECORD_PREFIX)]
    return {key.removeprefix(RECORD_PREFIX) for key in keys}


def outline(schema: Schema, node: Any, path: Path = ()) -> Any:
    if isinstance(node, dict) and not schema.is_whole(path):
        return {key: outline(schema, value, (*path, key)) for key, value in node.items()}
    if not isinstance(node, list):
        return _LEAF
    fields = schema.key_fields(path)
    if fields is None:
        return [outline(schema, item, (*path, "[]")) for item in node]
    return [
        outline(schema, item, (*path, "[]")) | {key: item[key] for key in fields if key in item}
        if isinstance(item, dict)
        else item
        for item in node
    ]


def inherited(schema: Schema, live: Object) -> list[Object]:
    """Outlines of what the tool that we take the object over from had set."""
    first_time = not managers_of(live)
    outlines = []
    if schema.is_custom:
        outlines.append(_decode(annotations_of(live).get(KUBECTL_ANNOTATION, "")))
        if first_time:
            outlines += [fields for name, fields in _managed(live) if name in _KUBECTL]
    # In its own resources Percona's operator records choices, such as crVersion, that must stay.
    if not live["apiVersion"].startswith("pxc.percona.com/"):
        outlines += [_safe_to_drop(schema, fields) for fields in _perconas(live, first_time)]
    return [fields for fields in outlines if fields]


def fields_of_others(schema: Schema, live: Object) -> set[Path]:
    """The paths that the API server attributes to managers other than us and our predecessors."""
    ours = {USER_AGENT}
    if not schema.is_secret:
        ours |= {_PERCONA, *(_KUBECTL if schema.is_custom else ())}
    return {
        path
        for name, fields in _managed(live)
        if name not in ours
        for path in _paths(schema, fields, ())
    }


def _perconas(live: Object, first_time: bool) -> list[Object]:
    last = {}
    with suppress(ValueError):
        last = _decode(base64.b64decode(annotations_of(live).get(HASH_ANNOTATION, "")))
    if not last and not first_time:
        return []
    managed = [fields for name, fields in _managed(live) if name == _PERCONA]
    if not last:
        return managed
    # The annotation is the better witness: a manager is also credited with the server's defaults.
    whole = last if "metadata" in last else {"spec": last}
    return [whole, *({"metadata": fields.get("metadata")} for fields in managed)]


def _safe_to_drop(schema: Schema, fields: Object) -> Object:
    """Leaves a Secret its keys, and a pod template the labels and annotations that it has.

    Percona's operator carries those over from whoever set them, and losing one restarts the pods.
    """
    kept = ("labels", "annotations", "ownerReferences")
    metadata = {key: dig(fields, "metadata", key) for key in kept}
    if schema.is_secret:
        return {"metadata": metadata}
    fields = {key: fields[key] for key in fields.keys() - {"status"}} | {"metadata": metadata}
    if isinstance(template := dig(fields, "spec", "template"), dict):
        fields["spec"] = fields["spec"] | {"template": template | {"metadata": None}}
    return fields


def _decode(text: str | bytes) -> Object:
    with suppress(TypeError, ValueError):
        return dict(json.loads(text))
    return {}


def _managed(live: Object) -> Iterator[tuple[str, Object]]:
    for entry in dig(live, "metadata", "managedFields", default=[]):
        if entry.get("subresource") != "status":
            fields = _from_fields_v1(entry.get("fieldsV1", {})) or {}
            # `kubectl scale` has the name of `kubectl apply --server-side`.
            yield entry.get("manager", "") + entry.get("subresource", ""), fields


def _from_fields_v1(fields: Object) -> Any:
    if not fields:
        return _LEAF
    items = [
        json.loads(key[2:])
        if key[0] == "v"
        else (_from_fields_v1(inner) or {}) | json.loads(key[2:])
        for key, inner in fields.items()
        if key[:2] in ("k:", "v:")
    ]
    return items or {key[2:]: _from_fields_v1(fields[key]) for key in fields if key[:2] == "f:"}


def _paths(schema: Schema, node: Any, path: Path) -> Iterator[Path]:
    yield path
    children = node if isinstance(node, dict) else schema.by_key(path, node)
    for key, child in children.items():
        yield from _paths(schema, child, (*path, key))
