"""What is wrong with a resource, and where."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .._base import kinds
from .._base.errors import PxcError

MOST_SHOWN = 100

# By pydantic's names for its errors.
EXPECTED = {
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


class Problem(NamedTuple):
    path: str
    message: str
    # Another field that a rule read to find this.
    relies_on: str = ""

    def below(self, parent: str) -> Problem:
        return self._replace(path=f"{parent}.{self.path}".removesuffix("."))

    def may_follow_from(self, other: Problem) -> bool:
        """Whether the other is about a field that this one read, or about a part of it."""
        pairs = (
            sorted((path, other.path), key=len) for path in (self.path, self.relies_on) if path
        )
        return any(f"{long}.".startswith((f"{short}.", f"{short}[")) for short, long in pairs)


class SpecError(PxcError):
    """All problems of one resource."""

    def __init__(self, subject: str, problems: Iterable[Problem]) -> None:
        self.problems = list(problems)
        lines = [f"- {each.path}: {each.message}" for each in self.problems[:MOST_SHOWN]]
        if len(self.problems) > MOST_SHOWN:
            lines.append("- and more")
        super().__init__("\n".join([f"{subject} is invalid:", *lines]))


def invalid_cluster(name: str, *problems: Problem) -> SpecError:
    """For what shows only once the spec meets the objects that exist, or is rendered."""
    return SpecError(f"{kinds.CLUSTER.kind} {name}", problems)


def suggestion(name: str, known: Iterable[str]) -> str:
    """A hint at the nearest known name, to append to a message."""
    by_lower_case = {candidate.lower(): candidate for candidate in known}
    nearest = difflib.get_close_matches(name[:100].lower(), by_lower_case, n=1)
    return f"; did you mean {by_lower_case[nearest[0]]}?" if nearest else ""


def repeated(path: str, field: str, values: list[str]) -> Iterator[Problem]:
    """A problem for each entry of a list whose field has the value of an earlier one."""
    first: dict[str, int] = {}
    for index, value in enumerate(values):
        if first.setdefault(value, index) != index:
            yield Problem(f"{path}[{index}].{field}", f"repeats that of entry {first[value]}")


def join_path(path: str, *steps: str | int) -> str:
    for step in steps:
        path += f"[{step}]" if isinstance(step, int) else f".{step[:100]}"
    return path.removeprefix(".")
