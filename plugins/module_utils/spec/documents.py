"""The objects in a user's files or variables."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import Any

from ..objects import Object

with suppress(ImportError):
    import yaml


def load_documents(source: str | list[Any] | Object) -> list[Object]:
    if isinstance(source, list):
        return [obj for entry in source for obj in load_documents(entry)]
    if isinstance(source, dict):
        return [source]
    return [obj for obj in yaml.load_all(Path(source).read_bytes(), yaml.CSafeLoader) if obj]
