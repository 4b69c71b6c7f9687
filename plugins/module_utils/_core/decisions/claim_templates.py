"""A StatefulSet's claim templates cannot change: which to keep, and what that leaves undone."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from ..._base.objects import Object, dig, name_of
from ..._spec.problems import Problem
from ..._spec.quantity import parse_quantity

_DATA_CLAIMS = ("datadir", "proxydata")
_SIZE = "resources.requests.storage"


class KeptTemplates(NamedTuple):
    templates: list[Object]
    # Fields of the spec whose new values the existing templates do not have.
    unapplied: list[str]
    # Templates that were added or removed; pods built on that spec would lack a volume.
    refused: list[Problem]


def kept_templates(component: str, desired: Object, live: Object) -> KeptTemplates:
    wanted, existing = _templates(desired), _templates(live)
    remedy = (
        f"Undo it, or delete StatefulSet {name_of(live)} with --cascade=orphan "
        "to have it made again, which keeps its claims"
    )
    refused = [
        Problem(
            _field(component, name),
            f"cannot be {'added to' if name in wanted else 'removed from'} existing pods. {remedy}",
        )
        for name in sorted(wanted.keys() ^ existing.keys())
    ]
    changed = [
        (name, path)
        for name in wanted
        if name in existing
        for path in _changed_paths(_comparable(wanted[name]), _comparable(existing[name]))
    ]
    # The size of the data claims is reached by growing them.
    unapplied = [
        f"{_field(component, name)}.{path.removeprefix('spec.') if name in _DATA_CLAIMS else path}"
        for name, path in changed
        if not (name in _DATA_CLAIMS and (path == f"spec.{_SIZE}" or path.startswith("metadata")))
    ]
    # The server's copy holds defaults, and would make an unchanged StatefulSet look changed.
    is_same = not changed and list(wanted) == list(existing)
    return KeptTemplates(list((wanted if is_same else existing).values()), unapplied, refused)


def _templates(stateful_set: Object) -> dict[str, Object]:
    templates = dig(stateful_set, "spec", "volumeClaimTemplates", default=[])
    return {name_of(template): template for template in templates}


def _field(component: str, name: str) -> str:
    if name in _DATA_CLAIMS:
        return f"spec.{component}.volumeSpec.persistentVolumeClaim"
    return f"spec.{component}.sidecarPVCs[{name}]"


def _comparable(template: Object) -> Object:
    spec = {"volumeMode": "Filesystem"} | dig(template, "spec", default={})
    spec["resources"] = {
        bound: {name: parse_quantity(amount) for name, amount in amounts.items()}
        for bound, amounts in dig(spec, "resources", default={}).items()
        if amounts
    }
    metadata = {key: dig(template, "metadata", key) or None for key in ("labels", "annotations")}
    return {"metadata": metadata, "spec": spec}


def _changed_paths(wanted: Any, existing: Any, path: str = "") -> Iterator[str]:
    if isinstance(wanted, dict) and isinstance(existing, dict):
        for key in sorted(wanted.keys() | existing.keys()):
            yield from _changed_paths(wanted.get(key), existing.get(key), f"{path}.{key}")
    elif wanted != existing:
        yield path.removeprefix(".")
