"""Imports a module for its action, without the two costs that Ansible would add on every run.

Ansible loads an action before it forks a worker, so the imports are paid for once a playbook.
"""

from __future__ import annotations

import gc
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path
from types import ModuleType

_PLUGINS = __name__.rsplit(".", 2)[0]


def action_for(module_name: str) -> type:
    with _cached_bytecode(), _no_garbage_collection():
        module = import_module(f"{_PLUGINS}.modules.{module_name}")
        runner = import_module(f"{_PLUGINS}.plugin_utils.runner")
    return type("ActionModule", (runner.Runner,), {"module": module})


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if path and name.startswith(f"{_PLUGINS}."):
            source = Path(path[0], name.rpartition(".")[2] + ".py")
            if source.is_file():
                return spec_from_file_location(name, source)
        return None


@contextmanager
def _cached_bytecode() -> Iterator[None]:
    """Python's loader keeps compiled code in __pycache__; Ansible's compiles it anew each time."""
    finder = _Finder()
    sys.meta_path.insert(0, finder)
    try:
        yield
    finally:
        sys.meta_path.remove(finder)


@contextmanager
def _no_garbage_collection() -> Iterator[None]:
    """What is imported stays, yet would be searched again and again, in each worker and at exit."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        if enabled:
            gc.enable()
