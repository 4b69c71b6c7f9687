"""The source of a program that runs on a stock Python image: the collection's own files.

No image of ours is published, and a second copy of the backup logic would drift from the first.
"""

from __future__ import annotations

import inspect
import re
import sys
from importlib.util import resolve_name
from types import ModuleType

from ..._kube import pod_access, pod_transport
from ..manifests.cron_jobs import Program

# Only at the margin: an indented import is for the type checker, or for a caller with libraries.
_RELATIVE_IMPORT = re.compile(r"^from (\.[\w.]*) import (.+)", re.MULTILINE)
_ROOT = __name__.rsplit(".", 3)[0] + "."
# The only files below the API client that need libraries.
_IN_POD = {"_kube.auth": pod_access, "_kube.transport": pod_transport}


def program_of(entry: ModuleType) -> Program:
    """A module with a `main`, and all that it imports from the collection."""
    sources: dict[str, str] = {}
    wanted = [entry.__name__]
    while wanted:
        name = wanted.pop()
        short = name.removeprefix(_ROOT)
        if short in sources:
            continue
        source = sources[short] = inspect.getsource(_IN_POD.get(short, sys.modules[name]))
        for origin, imported in _RELATIVE_IMPORT.findall(source):
            base = resolve_name(origin, name.rpartition(".")[0])
            is_package = hasattr(sys.modules[base], "__path__")
            wanted += [f"{base}.{part}" for part in imported.split(", ")] if is_package else [base]
    return Program(entry.__name__.removeprefix(_ROOT), dict(sorted(sources.items())))
