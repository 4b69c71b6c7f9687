"""How large input may be. The API server stores at most 1.5 MiB an object, so these are ample."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import date
from math import isfinite
from typing import Any

from .._base.errors import PxcError

MAX_BYTES = 8 * 1024 * 1024
MAX_VALUES = 100_000
MAX_DEPTH = 64

TOO_LARGE = f"is larger than the limit of {MAX_BYTES // 1024**2} MiB"
TOO_MANY = f"holds more than the limit of {MAX_VALUES:,} values, counting each use of an alias"
TOO_DEEP = f"is nested deeper than the limit of {MAX_DEPTH} levels"


class InputError(PxcError):
    """Its text continues a sentence that starts with the input's name."""


def plain_json(root: Any) -> Any:
    """A copy of built-in JSON types only, in which nothing is shared. Raises InputError."""
    values = characters = 0

    def convert(value: Any, depth: int) -> Any:
        nonlocal values, characters
        values += 1
        if values > MAX_VALUES:
            raise InputError(TOO_MANY)
        if depth > MAX_DEPTH:
            raise InputError(TOO_DEEP)
        if isinstance(value, str):
            characters += len(value)
            if characters > MAX_BYTES:
                raise InputError(TOO_LARGE)
            return str.__str__(value)
        if isinstance(value, Mapping):
            return {convert(str(key), depth): convert(value[key], depth + 1) for key in value}
        if isinstance(value, list | tuple):
            return [convert(entry, depth + 1) for entry in value]
        return _scalar(value)

    return convert(root, 0)


def _scalar(value: Any) -> Any:
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int):
        return int(value)
    if isinstance(value, float) and isfinite(value):
        return float(value)
    if isinstance(value, date):
        # Ansible has already turned a variable's unquoted date into this.
        return str(value)
    raise InputError(f"holds a {type(value).__name__} value that JSON cannot express")
