"""The objects in a user's files or variables, ready to be applied."""

from __future__ import annotations

import base64
import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from .._base import kinds
from .._base.errors import PxcError
from .._base.objects import KUBECTL_ANNOTATION, Object, describe, dig
from .limits import MAX_BYTES, TOO_DEEP, TOO_LARGE, InputError, plain_json
from .yaml_reader import read_yaml

_SERVER_METADATA = (
    "uid",
    "resourceVersion",
    "generation",
    "creationTimestamp",
    "deletionTimestamp",
    "deletionGracePeriodSeconds",
    "managedFields",
    "selfLink",
)


def _no_vault(_ciphertext: str) -> str:
    raise InputError("is encrypted with ansible-vault, and no password for it was given")


def load_documents(
    source: str | list[Any] | Object,
    folders: Sequence[Path] = (),
    decrypt: Callable[[str], str] = _no_vault,
) -> list[Object]:
    """Takes a path, YAML text, an object, or a list of these.

    A path is sought from the working directory, and then from each of `folders`.
    """
    if isinstance(source, list):
        entries = (entry for entry in source if entry is not None)
        return [obj for entry in entries for obj in load_documents(entry, folders, decrypt)]
    origin = "The given definition"
    try:
        if isinstance(source, Mapping):
            documents = [source]
        elif not (isinstance(source, str) and source):
            raise InputError("must be a file's path, YAML text or a mapping")
        elif source.isprintable() and ": " not in source:
            path = _find(Path(source).expanduser(), folders)
            origin = str(path)
            documents = _parse(_read(path), decrypt, is_json=path.suffix == ".json")
        else:
            documents = _parse(source.encode(), decrypt)
        objects = [_applicable(obj) for obj in _objects(plain_json(documents))]
        if not objects:
            raise InputError("holds no Kubernetes object")
    except InputError as error:
        raise PxcError(f"{origin} {error}") from None
    return objects


def _find(path: Path, folders: Sequence[Path]) -> Path:
    candidates = [path.absolute(), *(folder / path for folder in folders)]
    return next(filter(os.path.exists, candidates), candidates[0])


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None


def _parse(content: bytes, decrypt: Callable[[str], str], *, is_json: bool = False) -> list[Any]:
    if len(content) > MAX_BYTES:
        raise InputError(TOO_LARGE)
    if content.startswith(b"$ANSIBLE_VAULT"):
        content = decrypt(content.decode(errors="replace")).encode(errors="surrogateescape")
    return [_read_json(content)] if is_json else read_yaml(content, decrypt)


def _read_json(content: bytes) -> Any:
    def mapping(pairs: list[tuple[str, Any]]) -> Object:
        result: Object = {}
        for key, value in pairs:
            if key in result:
                raise InputError(f"repeats the key {key[:80]!r}")
            result[key] = value
        return result

    try:
        return json.loads(content, object_pairs_hook=mapping)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"is not valid JSON at {where}: {error.msg}") from None
    except ValueError:
        raise InputError("is not valid JSON: not UTF-8 text, or an endless number") from None
    except RecursionError:
        raise InputError(TOO_DEEP) from None


def _objects(documents: list[Any]) -> Iterator[Object]:
    for number, document in enumerate(documents, 1):
        if isinstance(document, list):
            yield from _objects(document)
        elif str(dig(document, "kind")).endswith("List") and isinstance(
            dig(document, "items"), list
        ):
            yield from _objects(document["items"])
        elif document is not None:
            for path in ("apiVersion", "kind", "metadata.name"):
                if not isinstance(dig(document, *path.split(".")), str):
                    raise InputError(f"has no {path} (as text) in document {number}")
            yield document


def _applicable(obj: Object) -> Object:
    """Without what the server added to an export, and with what YAML made a number as text."""
    metadata = obj["metadata"]
    if "uid" in metadata:
        # Where that owner's UID does not exist, the object would be collected at once.
        metadata.pop("ownerReferences", None)
    for key in _SERVER_METADATA:
        metadata.pop(key, None)
    annotations = metadata.get("annotations")
    if (
        isinstance(annotations, dict)
        and annotations.pop(KUBECTL_ANNOTATION, None)
        and not annotations
    ):
        del metadata["annotations"]
    obj.pop("status", None)

    version = dig(obj, "spec", "crVersion")
    if obj["kind"] == kinds.CLUSTER.kind and isinstance(version, float):
        # Two digits, since an unquoted 1.20 arrives as 1.2.
        obj["spec"]["crVersion"] = f"{version:.2f}.0"
    if obj["apiVersion"] == "v1" and obj["kind"] in (kinds.SECRET.kind, kinds.CONFIG_MAP.kind):
        _check_data(obj)
    return obj


def _check_data(obj: Object) -> None:
    for section in ("data", "stringData"):
        values = dig(obj, section, default={})
        if not isinstance(values, dict):
            raise InputError(f"has a {describe(obj)} whose {section} is not a mapping")
        for key, value in values.items():
            subject = f"has a {describe(obj)} whose {section}.{key[:80]}"
            # YAML reads the password 0123 as 83.
            if not isinstance(value, str | None):
                raise InputError(f"{subject} is not text: put it in quotes")
            if (obj["kind"], section) == (kinds.SECRET.kind, "data") and not _is_base64(value):
                raise InputError(f"{subject} is not base64: plain text goes under stringData")


def _is_base64(text: str | None) -> bool:
    try:
        base64.b64decode("".join((text or "").splitlines()), validate=True)
    except ValueError:
        return False
    return True
