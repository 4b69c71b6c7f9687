"""Turns JSON into nodes with pydantic's validator, and its errors into plain sentences.

The schema is handed to pydantic's core directly: its model layer takes several times as long to
import and to build, which every run of a playbook would pay.
"""

from __future__ import annotations

from contextlib import suppress
from typing import Any, TypeVar

from .embedded import read_embedded
from .node import REQUIRED, Node, Setting, Unsupported, once_per_class
from .problems import EXPECTED, MOST_SHOWN, Problem, join_path, suggestion
from .shapes import Shape, fields_of

with suppress(ImportError):
    from pydantic_core import ErrorDetails, SchemaValidator, ValidationError, core_schema

N = TypeVar("N", bound=Node)

_DEEPEST_NODE = 6
_INT32_MAX = 2**31 - 1


def validate(root: type[N], value: Any, path: str) -> tuple[N | None, list[Problem]]:
    """The node and its problems. Faulty fields are removed from `value`, so that rules can run."""
    node, errors = _attempt(root, value)
    problems = [
        problem for error in errors[: MOST_SHOWN + 1] for problem in _explain(root, error, path)
    ]
    # Leaving out a required field makes its parent faulty in turn.
    for _depth in range(_DEEPEST_NODE if errors else 0):
        for error in errors:
            _drop_field(value, error["loc"][: -1 if error["type"] == "missing" else None])
        node, errors = _attempt(root, value)
        if node:
            break
    return node, problems


def _attempt(root: type[N], value: Any) -> tuple[N | None, list[ErrorDetails]]:
    try:
        return _validator(root).validate_python(value), []
    except ValidationError as failure:
        return None, failure.errors(include_url=False, include_input=False)


class _NestedError(ValueError):
    """Problems below the value that is being checked."""

    def __init__(self, problems: list[Problem]) -> None:
        self.problems = problems


@once_per_class
def _validator(root: type[Node]) -> SchemaValidator:
    return SchemaValidator(_node_schema(root))


@once_per_class
def _node_schema(node: type[Node]) -> Any:
    fields = fields_of(node)
    # Go cannot tell empty text from an absent field, and Percona's resources rely on it.
    texts = {
        name
        for name, field in fields.items()
        if field.shape.kind == "string" and not field.setting.may_be_empty
    }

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
        cleaned, problems = read_embedded(type_name, value)
        if problems:
            raise _NestedError(problems)
        return cleaned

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
        return [problem.below(path) for problem in nested.problems]
    if error["type"] == "extra_forbidden":
        *parents, name = error["loc"]
        return [Problem(path, "unknown field" + suggestion(str(name), _names_at(root, parents)))]
    template = EXPECTED.get(error["type"])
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
