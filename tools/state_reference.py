"""The page on what a cluster stores, from the typed definitions."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from enum import Enum
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

from ansible_collections.pxc.k8s.plugins.module_utils._base import state_keys
from ansible_collections.pxc.k8s.plugins.module_utils._features.restore.record import Run

from .markdown import notice, table

_WORDS = {str: "text", int: "integer", bool: "boolean", Any: "any"}
_OPENING = """# Stored state

A run keeps nothing in memory. What it has to know later is stored in these places. Every later
release reads them, and a run refuses a cluster that a newer release has changed. Do not edit them.

| Place | Holds | Outlives the resource |
|---|---|---|
| `status.extensions` | [Steps under way, and what was decided](#statusextensions). | no |
| ConfigMap `<cluster>-pxc-history` | [The data's histories](../recovery.md#the-record). | yes |
| ConfigMap `<cluster>-restores` | [The restore under way](#run), and those that ended. | yes |
| ConfigMap `<cluster>-pxc-last-good-spec` | The spec in force while an edit is refused. | no |
| Secret `internal-<cluster>` | The system passwords in force, and those of a rotation. | yes |
| Secret `<cluster>-applied-users` | The accounts and grants of declared users. | yes |
| Annotation `pxc.k8s/record` | On a Backup: a copy of its outcome. | |
| Annotation `percona.com/last-config-hash` | On each object: its hash as last applied. | |
"""


def page() -> str:
    keys = [key for key in vars(state_keys).values() if isinstance(key, state_keys.Key)]
    named: dict[str, Any] = {}
    rows = [
        [f"`{key.name}`", _type(get_args(vars(key)["__orig_class__"])[0], named), key.about]
        for key in keys
    ]
    _type(Run, named)
    status = table("status.extensions", ["Key", "Type", "Meaning"], rows)
    return "\n".join([notice("_base/state_keys.py"), _OPENING, status, *_structures(named)])


def _structures(named: dict[str, Any]) -> Iterator[str]:
    done = 0
    while done < len(named):
        name, structure = list(named.items())[done]
        fields = get_type_hints(structure).items()
        yield table(name, ["Field", "Type"], [[f"`{f}`", _type(t, named)] for f, t in fields])
        done += 1


def _type(hint: Any, named: dict[str, Any]) -> str:
    """Adds the structures that it mentions to `named`."""
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return " or ".join(_type(each, named) for each in arguments if each is not NoneType)
    if origin is Literal:
        return " or ".join(f"`{word}`" for word in arguments)
    if origin is dict:
        return "object" if arguments[1] is Any else f"map of {_type(arguments[1], named)}"
    if origin in (list, tuple):
        return f"list of {_type(arguments[0], named)}"
    if hint in _WORDS:
        return _WORDS[hint]
    if issubclass(hint, Enum):
        return ", ".join(f"`{member.name}`" for member in hint)
    if is_typeddict(hint) or dataclasses.is_dataclass(hint):
        named[hint.__name__] = hint
        return f"[{hint.__name__}](#{hint.__name__.lower()})"
    return "list: " + ", ".join(f"`{field}`" for field in hint._fields)
