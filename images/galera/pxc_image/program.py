"""What every program here shares: its settings, its log and how it fails."""

import os
import signal
import sys
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path


class ImageError(Exception):
    """A failure whose message is all that the user needs."""


def log(message: str, level: str = "INFO") -> None:
    print(f"{datetime.now(UTC):%F %T} [{level}] {message}", file=sys.stderr, flush=True)


def setting(name: str) -> str:
    if not (value := os.environ.get(name)):
        raise ImageError(f"the environment variable {name} is not set")
    return value


def mounted_password(user: str) -> bytes:
    return Path("/etc/mysql/mysql-users-secret", user).read_bytes()


def run(main: Callable[[], None]) -> None:
    """Run a program so that the cause of a failure is the last line of its log."""
    # As a container's first process, it would otherwise ignore SIGTERM.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    try:
        main()
    except (ImageError, OSError) as error:
        log(" ".join(str(error).split()), "ERROR")
        sys.exit(1)
