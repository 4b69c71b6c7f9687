"""What the three kinds share: a name, metadata and a spec."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from .._base.kinds import Kind
from .._base.objects import Object, dig
from .embedded import read_embedded
from .formats import check_name, check_short_name
from .limits import InputError, plain_json
from .node import Node, Unsupported
from .problems import MOST_SHOWN, Problem, SpecError, suggestion
from .validation import validate

N = TypeVar("N", bound=Node)

_ROOT_FIELDS = ("apiVersion", "kind", "metadata", "spec", "status")


@dataclass(frozen=True)
class Resource:
    name: str
    namespace: str
    # Empty until the API server has stored the resource.
    uid: str


def identity(resource: Object) -> dict[str, Any]:
    return {key: dig(resource, "metadata", key, default="") for key in ("name", "namespace", "uid")}


def read_spec(
    kind: Kind,
    root: type[N],
    resource: Object,
    *,
    name_check: Callable[[str], str] = check_name,
    unsupported: Mapping[str, Unsupported] | None = None,
) -> tuple[N, list[Problem]]:
    """The spec without its faulty fields, and the problems so far. Raises if none can be built."""
    try:
        given = plain_json(resource.get("spec") or {})
    except InputError as error:
        raise _invalid(kind, resource, [Problem("spec", str(error))]) from None
    spec, spec_problems = validate(root, given, "spec")
    problems = [
        *_root_problems(kind, root, resource, unsupported or {}),
        *_metadata_problems(resource, name_check),
        *spec_problems,
    ]
    if spec is None:
        raise _invalid(kind, resource, problems)
    return spec, problems


def raise_problems(
    kind: Kind, resource: Object, of_fields: list[Problem], of_rules: Iterable[Problem] = ()
) -> None:
    """Rules saw the spec without its faulty fields, so what they say about those is left out."""
    shown = of_fields[:MOST_SHOWN]
    problems = of_fields + [each for each in of_rules if not any(map(each.may_follow_from, shown))]
    if problems:
        raise _invalid(kind, resource, problems)


def _invalid(kind: Kind, resource: Object, problems: list[Problem]) -> SpecError:
    return SpecError(f"{kind.kind} {identity(resource)['name']!s:.80}".strip(), problems)


def _root_problems(
    kind: Kind, root: type[Node], resource: Object, unsupported: Mapping[str, Unsupported]
) -> Iterator[Problem]:
    for key, expected in (("apiVersion", kind.api_version), ("kind", kind.kind)):
        if resource.get(key, expected) != expected:
            yield Problem(key, f"must be {expected}")
    for key, value in resource.items():
        if key in unsupported:
            if value:
                yield Problem(key, unsupported[key].reason)
        elif any(setting.json == key for setting in root.settings.values()):
            yield Problem(key, "belongs under spec: indent it")
        elif key not in _ROOT_FIELDS:
            yield Problem(key, "unknown field" + suggestion(key, _ROOT_FIELDS))


def _metadata_problems(resource: Object, name_check: Callable[[str], str]) -> Iterator[Problem]:
    metadata = dig(resource, "metadata", default={})
    # What the API server has stored, it has checked, perhaps with fields newer than our list.
    if not dig(metadata, "resourceVersion"):
        _read, problems = read_embedded("ObjectMeta", plain_json(metadata))
        yield from (problem.below("metadata") for problem in problems)
    name, namespace = dig(metadata, "name", default=""), dig(metadata, "namespace") or "default"
    for key, value, check in (
        ("name", name, name_check),
        ("namespace", namespace, check_short_name),
    ):
        try:
            check(str(value))
        except ValueError as error:
            yield Problem(f"metadata.{key}", str(error))
