"""Checks of embedded Kubernetes types."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from .problems import Problem


def embedded_problems(type_name: str, value: Any) -> Iterator[Problem]:
    if not isinstance(value, dict):
        yield Problem("", f"must be a mapping: a Kubernetes {type_name}")
