"""Emptying a data directory and filling it from a backup stream. Run as a script, it empties."""

import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

from .program import log, run
from .tools import call, running

DATADIR = Path("/var/lib/mysql")
SST_IN_PROGRESS = "sst_in_progress"

_SCRIPTS = Path("/usr/share/pxc/member")
_NOT_DATA = {
    "galera.cache",
    "grastate.dat",
    "gvwstate.dat",
    "lost+found",
    "mysql.state",
    "mysqld-error.log",
    "sleep-forever",
    SST_IN_PROGRESS,
}


def remove_data() -> None:
    """Remove a member's data, keeping its scripts and Galera's own files."""
    empty(DATADIR, keep=_NOT_DATA | {script.name for script in _SCRIPTS.iterdir()})


def empty(directory: Path, keep: set[str]) -> None:
    # mysql/ is the sign of a whole data directory, so it goes first and arrives last.
    for path in sorted(directory.iterdir(), key=lambda path: path.name != "mysql"):
        if path.name in keep:
            continue
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()


def fill(directory: Path, stream: Iterable[bytes], use_memory: str = "100M") -> None:
    """Unpack a mariadb-backup stream and make it consistent. A failure leaves nothing of it."""
    staging = directory / "sst-xb-tmpdir"
    staging.mkdir()
    try:
        with running(["mbstream", "-x", "-C", staging], stdin=subprocess.PIPE) as unpacker:
            assert unpacker.stdin
            unpacker.stdin.writelines(stream)
        log("Applying the redo log")
        prepare = ["mariadb-backup", "--no-defaults", "--prepare", f"--use-memory={use_memory}"]
        call([*prepare, f"--target-dir={staging}"])
        for path in sorted(staging.iterdir(), key=lambda path: path.name == "mysql"):
            path.rename(directory / path.name)
    finally:
        shutil.rmtree(staging)


if __name__ == "__main__":
    run(remove_data)
