"""Names a Lease's holder so that a later run on the same machine can tell that it has died."""

from __future__ import annotations

import os
import re
import secrets
import socket
from pathlib import Path

_IDENTITY = re.compile(r"\S+ pid=(\d{1,9}) started=(\d+) space=(\S+) \w+")


def new_identity() -> str:
    pid = os.getpid()
    process = f"pid={pid} started={_status(pid)[1]} space={_process_space()}"
    return f"{socket.gethostname()} {process} {secrets.token_hex(4)}"


def is_dead(identity: str) -> bool:
    """True only with proof. Without Linux's /proc there is none, and the Lease has to expire."""
    match = _IDENTITY.fullmatch(identity)
    if not match or match[3] != _process_space():
        return False
    try:
        os.kill(int(match[1]), 0)
    except ProcessLookupError:
        return True
    except PermissionError:
        pass
    state, started = _status(int(match[1]))
    return state == "Z" or started not in ("", match[2])


def _process_space() -> str:
    """Equal for two processes only if a PID means the same to both."""
    try:
        boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
        return f"{socket.gethostname()}/{boot}/{Path('/proc/self/ns/pid').stat().st_ino}"
    except OSError:
        return ""


def _status(pid: int) -> tuple[str, str]:
    """A process's state and start time; the latter tells it from a successor with its PID."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return "", ""
    return fields[0], fields[19]
