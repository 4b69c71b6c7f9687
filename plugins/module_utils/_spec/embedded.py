"""Checks Kubernetes' own types against their field lists, so that a typo fails before any write."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from .._base.objects import Object, dig
from .formats import check_annotations, check_labels, check_short_name
from .kubernetes_fields import FIELDS
from .problems import EXPECTED, MOST_SHOWN, Problem, join_path, suggestion
from .quantity import canonical_quantity, parse_quantity

_SCALARS: dict[str, tuple[tuple[type, ...], str]] = {
    "str": ((str,), EXPECTED["string_type"]),
    "int": ((int,), EXPECTED["int_type"]),
    "bool": ((bool,), EXPECTED["bool_type"]),
    "port": ((int, str), "must be a port's number or name"),
    "object": ((dict,), EXPECTED["dict_type"]),
}
_RESOURCE_NAME = re.compile("cpu|memory|ephemeral-storage|hugepages-.+|.+/.+")


def _one_of(*choices: str) -> Callable[[str], None]:
    def check(text: str) -> None:
        if text and text not in choices:
            raise ValueError(f"must be one of {', '.join(choices)}")

    return check


_FORMATS: dict[tuple[str, str], Callable[[Any], object]] = {
    ("Container", "name"): check_short_name,
    ("Container", "imagePullPolicy"): _one_of("Always", "IfNotPresent", "Never"),
    ("Volume", "name"): check_short_name,
    ("ObjectMeta", "labels"): check_labels,
    ("ObjectMeta", "annotations"): check_annotations,
    ("Toleration", "effect"): _one_of("NoSchedule", "PreferNoSchedule", "NoExecute"),
    ("TopologySpreadConstraint", "whenUnsatisfiable"): _one_of("DoNotSchedule", "ScheduleAnyway"),
}
# Its required fields get defaults when the pods are rendered.
_ALL_OPTIONAL = "TopologySpreadConstraint"


def read_embedded(type_name: str, value: Any) -> tuple[Any, list[Problem]]:
    """A copy as the API server would store it, without nulls and with canonical quantities."""
    problems: list[Problem] = []
    return _read(type_name, value, "", problems), problems


@cache
def _fields(type_name: str) -> tuple[dict[str, str], list[str]]:
    """The type of each field, and the names of the required ones."""
    pairs = [entry.split(":") for entry in FIELDS[type_name].split()]
    required = [name[:-1] for name, _type in pairs if name.endswith("!")]
    return {name.removesuffix("!"): kind for name, kind in pairs}, required


def _read(kind: str, value: Any, path: str, problems: list[Problem]) -> Any:
    try:
        if kind == "quantity":
            return canonical_quantity(value)
        if kind in _SCALARS:
            types, expectation = _SCALARS[kind]
            if type(value) not in types:
                raise ValueError(expectation)
            return value
        if kind.startswith("["):
            if not isinstance(value, list):
                raise ValueError(EXPECTED["list_type"])
            return [
                _read(kind[1:-1], entry, join_path(path, index), problems)
                for index, entry in enumerate(value)
            ]
        if not isinstance(value, dict):
            raise ValueError(EXPECTED["dict_type"])
    except ValueError as error:
        problems.append(Problem(path, str(error)))
        return None
    if kind.startswith("{"):
        return {key: _read(kind[1:-1], value[key], join_path(path, key), problems) for key in value}
    return _read_object(kind, value, path, problems)


def _read_object(type_name: str, value: Object, path: str, problems: list[Problem]) -> Object:
    kinds, required = _fields(type_name)
    result = {}
    earlier = len(problems)
    for key, entry in value.items():
        if len(problems) > MOST_SHOWN:
            return {}
        if key not in kinds:
            problems.append(Problem(join_path(path, key), "unknown field" + suggestion(key, kinds)))
        elif entry is not None:
            result[key] = _read(kinds[key], entry, join_path(path, key), problems)
    problems += [
        Problem(join_path(path, key), EXPECTED["missing"])
        for key in required
        if key not in result and type_name != _ALL_OPTIONAL
    ]
    if len(problems) == earlier:
        problems += [
            Problem(join_path(path, *steps), message)
            for *steps, message in _content_problems(type_name, result)
        ]
    return result


def _content_problems(type_name: str, value: Object) -> Iterator[tuple[str, ...]]:
    """The steps to each value that has the right type and is wrong all the same, then why."""
    for key, entry in value.items():
        if check := _FORMATS.get((type_name, key)):
            try:
                check(entry)
            except ValueError as error:
                yield key, str(error)
    if type_name == "Probe":
        for key, entry in value.items():
            if isinstance(entry, int) and entry < 0:
                yield key, "must be at least 0"
    if type_name == "ResourceRequirements":
        for section in ("requests", "limits"):
            for name in value.get(section, {}):
                if not _RESOURCE_NAME.fullmatch(name):
                    yield section, name, "unknown resource" + suggestion(name, ["cpu", "memory"])
        for name, request in value.get("requests", {}).items():
            limit = dig(value, "limits", name, default=request)
            if parse_quantity(request) > parse_quantity(limit):
                yield "requests", name, f"must not exceed the limit of {limit}"
