"""Running commands, waiting, and taking turns."""

import fcntl
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")


class LabError(Exception):
    """A failure whose message is all that the user needs."""


def say(line: str) -> None:
    """Print in one write, so that the lines of several threads stay whole."""
    print(f"{line}\n", end="", flush=True)


def run(*argv: str | Path, stdin: str = "", env: Mapping[str, str] | None = None) -> str:
    """Return the command's output, or raise with the end of it."""
    done = subprocess.run(argv, input=stdin, env=env, capture_output=True, text=True)
    if done.returncode:
        output = f"{done.stdout[-3000:]}{done.stderr[-3000:]}"
        raise LabError(f"`{' '.join(map(str, argv))}` exited with {done.returncode}:\n{output}")
    return done.stdout


def wait_until(condition: Callable[[], T | None], what: str, timeout: float = 120) -> T:
    """Return the first true value of `condition`. A failing command counts as not yet."""
    deadline = time.monotonic() + timeout
    while True:
        cause = ""
        try:
            if value := condition():
                return value
        except (LabError, OSError) as error:
            cause = f": {error}"
        if time.monotonic() > deadline:
            raise LabError(f"Waited {timeout:g} s for {what}{cause}")
        time.sleep(0.5)


def side_by_side(*jobs: Callable[[], object]) -> None:
    with ThreadPoolExecutor(len(jobs)) as pool:
        for future in [pool.submit(job) for job in jobs]:
            future.result()


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Exclude other threads and processes. The lock ends with its holder."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def is_locked(path: Path) -> bool:
    try:
        with path.open() as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except FileNotFoundError:
        return False
    except BlockingIOError:
        return True
    return False
