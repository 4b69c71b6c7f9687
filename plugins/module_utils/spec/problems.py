"""What is wrong with a resource, and where."""

from __future__ import annotations

import difflib
from collections.abc import Iterable
from typing import NamedTuple

from ..errors import PxcError

_MOST_SHOWN = 50


class Problem(NamedTuple):
    path: str
    message: str


class SpecError(PxcError):
    """All problems of one resource."""

    def __init__(self, subject: str, problems: Iterable[Problem]) -> None:
        self.problems = list(problems)
        lines = [f"- {path}: {message}" for path, message in self.problems[:_MOST_SHOWN]]
        if len(self.problems) > _MOST_SHOWN:
            lines.append(f"- and {len(self.problems) - _MOST_SHOWN} more")
        super().__init__("\n".join([f"{subject} is invalid:", *lines]))


def suggestion(name: str, known: Iterable[str]) -> str:
    """A hint at the nearest known name, to append to a message."""
    by_lower_case = {candidate.lower(): candidate for candidate in known}
    nearest = difflib.get_close_matches(name[:100].lower(), by_lower_case, n=1)
    return f"; did you mean {by_lower_case[nearest[0]]}?" if nearest else ""


def join_path(path: str, *steps: str | int) -> str:
    for step in steps:
        path += f"[{step}]" if isinstance(step, int) else f".{step[:100]}"
    return path.removeprefix(".")
