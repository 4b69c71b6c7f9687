"""How a part of a resource is declared. CRDs, validation and the reference all read this."""

from __future__ import annotations

import copy
import re
from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar, NamedTuple, TypeVar, cast, dataclass_transform

from .versions import Feature

F = TypeVar("F", bound=Callable[..., Any])

REQUIRED: Any = object()
T = TypeVar("T")


class Setting(NamedTuple):
    default: Any
    about: str
    json: str = ""
    needs: Feature | None = None
    minimum: int | None = None
    maximum: int | None = None
    may_be_empty: bool = False

    def initial(self) -> Any:
        return self.default() if callable(self.default) else copy.deepcopy(self.default)


class Unsupported(NamedTuple):
    """A field of Percona's schema that is refused, unless it is empty or holds `harmless`."""

    reason: str
    harmless: Any = None


class Format(NamedTuple):
    """Annotates a type with a function that returns the value or raises ValueError."""

    name: str
    check: Callable[[Any], Any]


class Embedded(NamedTuple):
    """Annotates plain JSON with the Kubernetes type that it holds."""

    name: str


def setting(
    default: Any,
    about: str,
    *,
    json: str = "",
    needs: Feature | None = None,
    minimum: int | None = None,
    maximum: int | None = None,
    may_be_empty: bool = False,
) -> Any:
    """Declare a field. `default` is a value, a class to instantiate, or REQUIRED."""
    return Setting(default, about, json, needs, minimum, maximum, may_be_empty)


# Real dataclasses would compile six methods for each class, at every start of a playbook.
@dataclass_transform(kw_only_default=True)
class Node:
    """An immutable group of settings."""

    settings: ClassVar[dict[str, Setting]] = {}
    unsupported: ClassVar[dict[str, Unsupported]] = {}

    def __init_subclass__(cls) -> None:
        cls.settings = cls.settings | {
            name: value._replace(json=value.json or _camel_case(name))
            for name, value in vars(cls).items()
            if isinstance(value, Setting)
        }
        cls.unsupported = cls.__mro__[1].unsupported | cls.unsupported  # type: ignore[attr-defined]

    def __init__(self, **values: Any) -> None:
        if unknown := values.keys() - self.settings.keys():
            raise TypeError(f"{type(self).__name__} has no field {', '.join(sorted(unknown))}")
        state = vars(self)
        state["_given"] = frozenset(values)
        for name, declared in self.settings.items():
            state[name] = values[name] if name in values else declared.initial()

    def is_given(self, name: str) -> bool:
        """Whether the resource states this field, as opposed to leaving it to its default."""
        return name in vars(self)["_given"]

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError(f"{type(self).__name__} is immutable: use updated()")

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and all(
            getattr(self, name) == getattr(other, name) for name in self.settings
        )

    def __repr__(self) -> str:
        values = ", ".join(f"{name}={getattr(self, name)!r}" for name in self.settings)
        return f"{type(self).__name__}({values})"


def once_per_class(function: F) -> F:
    """`functools.cache`, for which mypy takes a class to be unhashable."""
    return cast(F, cache(function))


def updated(node: T, **changes: Any) -> T:
    """A copy of a Cluster, a Backup, a Restore or any part of their specs."""
    if unknown := changes.keys() - vars(node).keys():
        raise TypeError(f"{type(node).__name__} has no field {', '.join(sorted(unknown))}")
    changed = copy.copy(node)
    vars(changed).update(changes)
    return changed


def _camel_case(name: str) -> str:
    return re.sub("_([a-z])", lambda match: match[1].upper(), name)
