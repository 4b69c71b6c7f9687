"""Running MariaDB's command-line tools, with their own words as the cause of a failure."""

import os
import re
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from .program import ImageError

_COMPLAINT = re.compile(r"\berror\b|errcode|failed|unknown|no space", re.IGNORECASE)


@contextmanager
def running(
    argv: Sequence[str | Path],
    *,
    password: bytes = b"",
    stdin: int | IO[Any] | None = subprocess.DEVNULL,
    stdout: int | None = None,
) -> Iterator["subprocess.Popen[bytes]"]:
    """Run a tool for the length of the block, and wait for it to succeed."""
    environment = os.environb | {b"MYSQL_PWD": password}
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(
            argv, env=environment, stdin=stdin, stdout=stdout or output, stderr=output
        )
        try:
            yield process
            if process.stdin:
                process.stdin.close()
        except BrokenPipeError:
            # If it was this tool that stopped reading, its output says why.
            with suppress(subprocess.TimeoutExpired):
                _check(process.wait(timeout=2), argv, output)
            raise
        else:
            _check(process.wait(), argv, output)
        finally:
            process.kill()
            process.wait()


def call(argv: Sequence[str | Path], *, password: bytes = b"") -> None:
    with running(argv, password=password):
        pass


def _check(status: int, argv: Sequence[str | Path], output: IO[bytes]) -> None:
    if status == 0:
        return
    if status == -signal.SIGPIPE:
        # The cause lies with the tool that was reading from this one.
        raise BrokenPipeError(f"nothing reads the output of {argv[0]}")
    output.seek(0)
    lines = output.read().decode(errors="replace").splitlines()
    causes = [line for line in lines if _COMPLAINT.search(line)][:3] or lines[-3:]
    raise ImageError(f"{argv[0]} ended with status {status}: {' '.join(causes)}")
