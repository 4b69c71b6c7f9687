"""Turns JSON into nodes with pydantic's validator, and its errors into plain sentences.

The schema is handed to pydantic's core directly: its model layer takes several times as long to
import and to build, which every run of a playbook would pay.
"""

from __future__ import annotations

import copy
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

from .embedded import embedded_problems
from .node import REQUIRED, Node, Setting, Unsupported
from .problems import Problem, join_path, suggestion
from .shapes import Shape, fields_of

with suppress(ImportError):
    from pydantic_core import ErrorDetails, SchemaValidator, ValidationError, core_schema

N = TypeVar("N", bound=Node)

_INT32_MAX = 2**31 - 1
_MESSAGES = {
    "missing": "is required",
    "string_type": "must be text: put it in quotes",
    "int_type": "must be a whole number, without quotes",
    "float_type": "must be a number, without quotes",
    "bool_type": "must be true or false, without quotes",
    "list_type": "must be a list",
    "dict_type": "must be a mapping",
    "literal_error": "must be {expected}",
    "greater_than_equal": "must be at least {ge}",
    "less_than_equal": "must be at most {le}",
    "value_error": "{error}",
}


def validate(root: type[N], value: Any, path: str) -> tuple[N | None, list[Problem]]:
    """The node and its problems. Faulty fields are left out, so that other checks can go on."""
    problems: list[Problem] = []
    try:
        return _validator(root).validate_python(value), problems
    except ValidationError as failure:
        errors = failure.errors(include_url=False, include_input=False)
    for error in errors:
        problems += _explain(root, error, path)
    remainder = copy.deepcopy(value)
    for error in errors:
        _drop_field(remainder, error["loc"])
    with suppress(ValidationError):
        return _validator(root).validate_python(remainder), problems
    return None, problems


class _NestedError(ValueError):
    """Problems below the value that is being checked."""

    def __init__(self, problems: list[Problem]) -> None:
        self.problems = problems


@cache
def _validator(root: type[Node]) -> SchemaValidator:
    return SchemaValidator(_node_schema(root))


@cache
def _node_schema(node: type[Node]) -> Any:
    fields = fields_of(node)
    # Go cannot tell these from an absent field, and Percona's resources rely on it.
    texts = {name for name, field in fields.items() if field.shape.kind == "string"}
    texts.discard("symbols")

    def without_blanks(value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        return {
            name: entry
            for name, entry in value.items()
            if not (entry is None and name in schemas) and not (entry == "" and name in texts)
        }

    def build(values: dict[str, Any]) -> Node:
        return node(**{fields[name].attribute: values[name] for name in values if name in fields})

    schemas = {
        name: core_schema.typed_dict_field(
            _schema(field.shape, field.setting), required=field.setting.default is REQUIRED
        )
        for name, field in fields.items()
    } | {
        name: core_schema.typed_dict_field(_refusal(unsupported), required=False)
        for name, unsupported in node.unsupported.items()
    }
    mapping = core_schema.typed_dict_schema(schemas, extra_behavior="forbid")
    return core_schema.no_info_before_validator_function(
        without_blanks, core_schema.no_info_after_validator_function(build, mapping)
    )


def _schema(shape: Shape, setting: Setting) -> Any:
    schema: Any
    if shape.node:
        schema = _node_schema(shape.node)
    elif shape.embedded:
        schema = _embedded_schema(shape.embedded)
    elif shape.choices:
        schema = core_schema.literal_schema(list(shape.choices))
    elif shape.item and shape.kind == "array":
        schema = core_schema.list_schema(_schema(shape.item, setting), strict=True)
    elif shape.item:
        keys = core_schema.str_schema(strict=True)
        schema = core_schema.dict_schema(keys, _schema(shape.item, setting))
    elif shape.kind in ("integer", "number"):
        number = core_schema.int_schema if shape.kind == "integer" else core_schema.float_schema
        schema = number(strict=True, ge=setting.minimum, le=setting.maximum or _INT32_MAX)
    elif shape.kind == "boolean":
        schema = core_schema.bool_schema(strict=True)
    elif shape.kind == "string":
        schema = core_schema.str_schema(strict=True)
    else:
        schema = core_schema.any_schema()
    if shape.format:
        return core_schema.no_info_after_validator_function(shape.format.check, schema)
    return schema


def _embedded_schema(type_name: str) -> Any:
    def check(value: Any) -> Any:
        if problems := list(embedded_problems(type_name, value)):
            raise _NestedError(problems)
        return copy.deepcopy(value)

    return core_schema.no_info_plain_validator_function(check)


def _refusal(unsupported: Unsupported) -> Any:
    def check(value: Any) -> None:
        if value not in ("", [], {}) and value is not unsupported.harmless:
            raise ValueError(unsupported.reason)

    return core_schema.no_info_plain_validator_function(check)


def _explain(root: type[Node], error: ErrorDetails, path: str) -> list[Problem]:
    path = join_path(path, *error["loc"])
    context = error.get("ctx", {})
    if isinstance(nested := context.get("error"), _NestedError):
        return [Problem(path + problem.path, problem.message) for problem in nested.problems]
    if error["type"] == "extra_forbidden":
        *parents, name = error["loc"]
        return [Problem(path, "unknown field" + suggestion(str(name), _names_at(root, parents)))]
    template = _MESSAGES.get(error["type"])
    return [Problem(path, template.format(**context) if template else error["msg"])]


def _names_at(root: type[Node], steps: list[str | int]) -> list[str]:
    shape = Shape("node", node=root)
    for step in steps:
        shape = fields_of(shape.node)[str(step)].shape if shape.node else shape.item or shape
    return list(fields_of(shape.node or root))


def _drop_field(value: Any, steps: tuple[str | int, ...]) -> None:
    """Remove the innermost named field on the way to an error."""
    while steps and isinstance(steps[-1], int):
        steps = steps[:-1]
    with suppress(LookupError, TypeError):
        for step in steps[:-1]:
            value = value[step]
        del value[steps[-1]]
