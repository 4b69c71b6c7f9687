"""The declared nodes and their type annotations as one tree, for whoever has to walk them."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import timedelta
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

from .duration import format_duration, parse_duration
from .node import Embedded, Format, Node, Setting, once_per_class
from .problems import join_path

_SCALARS = {str: "string", int: "integer", float: "number", bool: "boolean", Any: "any"}


class Shape(NamedTuple):
    # One of _SCALARS' values, or: array, map, node, embedded.
    kind: str
    item: Shape | None = None
    node: type[Node] | None = None
    embedded: str = ""
    choices: tuple[str, ...] = ()
    format: Format | None = None


class Field(NamedTuple):
    attribute: str
    setting: Setting
    shape: Shape


@once_per_class
def fields_of(node: type[Node]) -> dict[str, Field]:
    """The fields that a resource may set, by their names in JSON."""
    return {
        setting.json: Field(attribute, setting, _shapes(node)[attribute])
        for attribute, setting in node.settings.items()
        if setting.json not in node.unsupported
    }


def to_json(value: Any) -> Any:
    """A node in the resource's own spelling, without the fields that are empty."""
    if isinstance(value, Node):
        entries = {
            name: getattr(value, each.attribute) for name, each in fields_of(type(value)).items()
        }
        return {name: to_json(entry) for name, entry in entries.items() if entry or entry is False}
    if isinstance(value, list):
        return [to_json(entry) for entry in value]
    if isinstance(value, dict):
        return {key: to_json(entry) for key, entry in value.items()}
    return format_duration(value) if isinstance(value, timedelta) else value


def walk(node: Node, path: str) -> Iterator[tuple[str, Field, Any]]:
    """The path, declaration and value of every field that the resource states."""
    for name, field in fields_of(type(node)).items():
        if not node.is_given(field.attribute):
            continue
        value = getattr(node, field.attribute)
        yield f"{path}.{name}", field, value
        if field.shape.node:
            yield from walk(value, f"{path}.{name}")
        elif field.shape.item and field.shape.item.node:
            for key, entry in value.items() if isinstance(value, dict) else enumerate(value):
                yield from walk(entry, join_path(path, name, key))


@once_per_class
def _shapes(node: type[Node]) -> dict[str, Shape]:
    hints = get_type_hints(node, include_extras=True)
    return {attribute: _shape(hints[attribute]) for attribute in node.settings}


def _shape(hint: Any) -> Shape:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        if isinstance(arguments[1], Embedded):
            return Shape("embedded", embedded=arguments[1].name)
        return _shape(arguments[0])._replace(format=arguments[1])
    if origin in (Union, UnionType):
        (present,) = (argument for argument in arguments if argument is not NoneType)
        return _shape(present)
    if origin is Literal:
        return Shape("string", choices=arguments)
    if origin in (list, dict):
        return Shape("array" if origin is list else "map", item=_shape(arguments[-1]))
    if hint is timedelta:
        return Shape("string", format=Format("duration", parse_duration))
    return Shape(_SCALARS[hint]) if hint in _SCALARS else Shape("node", node=hint)
