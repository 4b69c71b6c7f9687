"""What the three kinds share: a name, metadata and a spec."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, TypeVar

from ..kinds import Kind
from ..objects import Object, dig
from .node import Node
from .problems import Problem, SpecError
from .validation import validate

N = TypeVar("N", bound=Node)


@dataclass(frozen=True)
class Resource:
    name: str
    namespace: str
    # Empty until the API server has stored the resource.
    uid: str


def identity(resource: Object) -> dict[str, Any]:
    return {key: dig(resource, "metadata", key, default="") for key in ("name", "namespace", "uid")}


def read_spec(kind: Kind, root: type[N], resource: Object) -> tuple[N, list[Problem]]:
    """The spec without its faulty fields, and the problems so far. Raises if none can be built."""
    spec, problems = validate(root, resource.get("spec"), "spec")
    if spec is None:
        raise invalid(kind, resource, problems)
    return spec, problems


def invalid(kind: Kind, resource: Object, problems: list[Problem]) -> SpecError:
    return SpecError(f"{kind.kind} {identity(resource)['name']}".strip(), problems)
