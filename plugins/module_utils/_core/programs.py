"""Packs some of the collection's modules as a program for a stock Python image.

No image of ours is published, and a second copy of the backup logic would drift from the first.
A program names every module that it holds. These may import one another and the standard library.
"""

from __future__ import annotations

import base64
import inspect
import io
import sys
import zipfile
from functools import cache
from pathlib import PurePosixPath
from types import ModuleType

from .manifests.cron_jobs import Program

_ROOT = __name__.rsplit(".", 2)[0]
_PACKAGE = "pxc"


@cache
def pack(entry: ModuleType, modules: tuple[str, ...]) -> Program:
    """`entry` has a `main`, and has imported all of `modules`."""
    name = entry.__name__.removeprefix(f"{_ROOT}.")
    files: dict[str, str] = {}
    for module in (name, *modules):
        path = PurePosixPath(_PACKAGE, *module.split("."))
        files |= {f"{folder}/__init__.py": "" for folder in path.parents[:-1]}
        files[f"{path}.py"] = inspect.getsource(sys.modules[f"{_ROOT}.{module}"])
    content = io.BytesIO()
    # With no compression and no dates, every machine packs the same bytes.
    with zipfile.ZipFile(content, "w") as archive:
        for file, source in sorted(files.items()):
            archive.writestr(zipfile.ZipInfo(file), source)
    return Program(f"{_PACKAGE}.{name}", base64.b64encode(content.getvalue()).decode())
