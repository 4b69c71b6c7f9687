"""What differs between two states of an object, in a form that is safe to show."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from .._base.objects import Object, annotations_of, describe, dig
from .api_error import HIDDEN
from .desired import HASH_ANNOTATION, authored, is_bookkeeping
from .schema import Path, Schema

with suppress(ImportError):
    import yaml

_CHANGED = "(hidden, changed)"
_OUR_HASH = re.compile(r"[0-9a-f]{64}")
# Tools keep copies of an object, as JSON or packed, in annotations of their own.
_MAYBE_A_COPY = re.compile(r'.*"(data|stringData)".*|[\w+/=]{80,}', re.DOTALL)


class Difference(NamedTuple):
    path: Path
    before: Any
    after: Any

    def fingerprint(self) -> str:
        return hashlib.sha256(json.dumps(self, sort_keys=True).encode()).hexdigest()[:12]


def differences(before: Object, after: Object) -> list[Difference]:
    """Every authored field that differs, down to single values and whole list items."""
    return list(_compare(Schema(after), authored(before), authored(after), ()))


def readable_paths(found: list[Difference]) -> list[str]:
    """Such as spec.containers[pxc].image. Owners and the server's own aliases are left out."""
    return [
        "".join(name if name[:1] == "[" else f".{name}" for name in path)[1:]
        for path, _before, _after in found
        if path[:2] != ("metadata", "ownerReferences")
        and path[-3:] != ("template", "spec", "serviceAccount")
    ]


def masked(obj: Object) -> Object:
    """An object fit for output: no values of a Secret, and no bookkeeping but our hash."""
    metadata = {key: value for key, value in obj["metadata"].items() if key != "managedFields"}
    is_secret = Schema(obj).is_secret
    if "annotations" in metadata:
        metadata["annotations"] = {
            key: HIDDEN if is_secret and _MAYBE_A_COPY.fullmatch(str(text)) else text
            for key, text in annotations_of(obj).items()
            if not is_bookkeeping(key) or (key == HASH_ANNOTATION and _OUR_HASH.fullmatch(text))
        }
    sections = [name for name in ("data", "stringData") if is_secret and obj.get(name)]
    hidden = {name: dict.fromkeys(obj[name], HIDDEN) for name in sections}
    if packed := obj.get("binaryData"):
        hidden["binaryData"] = {key: _summary_of(text) for key, text in packed.items()}
    return obj | hidden | {"metadata": metadata}


def masked_diff(before: Object | None, after: Object | None) -> Object:
    old, new = (masked(authored(obj)) if obj else {} for obj in (before, after))
    if before and after and Schema(after).is_secret:
        for key, value in dig(after, "data", default={}).items():
            if dig(before, "data", key) not in (None, value):
                new["data"][key] = _CHANGED
    return {"before": old, "after": new}


def ansible_diff(obj: Object, diff: Object) -> Object:
    """One entry for the `diff` list of a module's result."""
    sides = {
        side: yaml.safe_dump(state, width=1000, allow_unicode=True) if state else ""
        for side, state in diff.items()
    }
    return sides | {"before_header": describe(obj), "after_header": describe(obj)}


def _summary_of(encoded: str) -> str:
    digest = hashlib.sha256(encoded.encode()).hexdigest()[:12]
    return f"({len(encoded) * 3 // 4000} kB, {digest})"


def _compare(schema: Schema, before: Any, after: Any, path: Path) -> Iterator[Difference]:
    if before == after:
        return
    found: list[Difference] = []
    old, new = _children(schema, before, path), _children(schema, after, path)
    is_item = path[-1:] != () and path[-1][:1] == "["
    added_or_removed_item = is_item and (before is None or after is None)
    if old is not None and new is not None and not added_or_removed_item:
        positional = isinstance(before or after, list) and schema.key_fields(path) is None
        if not positional or len(old) == len(new):
            for key in old | new:
                found += _compare(schema, old.get(key), new.get(key), (*path, key))
            reordered = [key for key in old if key in new] != [key for key in new if key in old]
            if reordered and isinstance(before, list):
                found.append(Difference(path, before, after))
    yield from found or [Difference(path, before, after)]


def _children(schema: Schema, node: Any, path: Path) -> dict[str, Any] | None:
    """The parts to compare one by one, or None for a single value."""
    if node is None or isinstance(node, dict):
        return node or {}
    if not isinstance(node, list):
        return None
    if schema.key_fields(path) is not None:
        return schema.by_key(path, node)
    if not all(isinstance(item, dict) for item in node):
        return None
    return {f"[{index}]": item for index, item in enumerate(node)}
