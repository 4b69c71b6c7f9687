"""Downloads and builds that all checkouts share, keyed by what they were made from."""

import hashlib
import os
import shutil
import time
from collections.abc import Callable
from pathlib import Path

from .shell import locked, say

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "pxc-k8s-lab"


def digest(*inputs: object) -> str:
    return hashlib.sha256(repr(inputs).encode()).hexdigest()[:12]


def cached(name: str, key: str, make: Callable[[Path], object]) -> Path:
    """Return the folder that `make` filled for this key, calling it if none was completed."""
    folder = CACHE / name / key
    with locked(CACHE / f"{name}.lock"):
        if not (folder / ".complete").exists():
            say(f"Preparing {name}")
            started = time.monotonic()
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            make(folder)
            (folder / ".complete").touch()
            say(f"Prepared {name} in {time.monotonic() - started:.0f} s")
    return folder
