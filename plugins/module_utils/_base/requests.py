"""The states that Backups and Restores share."""

from __future__ import annotations

from .objects import Object, dig

STARTING, RUNNING, SUSPENDED = "Starting", "Running", "Suspended"
SUCCEEDED, FAILED = "Succeeded", "Failed"


def state_of(backup: Object) -> str:
    return str(dig(backup, "status", "state", default=""))


def is_finished(backup: Object) -> bool:
    return state_of(backup) in (SUCCEEDED, FAILED)
