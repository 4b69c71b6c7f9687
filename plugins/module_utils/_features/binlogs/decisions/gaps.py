"""What the binlog collector's files say, and what follows for the Backups."""

from __future__ import annotations

import json
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import NamedTuple

from ...._base.objects import Object, condition_of, dig, is_terminating, name_of
from ...._base.requests import FAILED, SUCCEEDED, state_of
from ...._spec.restore import PITR_DATE_FORMAT, UNSAFE_PITR
from ...backups.decisions.record import asked_at

PITR_READY = "PITRReady"
GAP_MESSAGE = "binlogs after GTID set"
_QUOTE_LENGTH = 200
_LOOP_RESTARTS = 2
_ATTEMPT_SECONDS = 60


class Collected(NamedTuple):
    # The time of the last transaction that was uploaded.
    latest: datetime | None = None
    # When a gap was noticed, and the last transactions before it.
    gap_at: datetime | None = None
    gap_after: str = ""
    # Why it cannot upload.
    error: str = ""


def read_collected(output: str) -> Collected:
    parts = (line.partition(" ") for line in output.splitlines())
    lines = {key: rest for key, _space, rest in parts}
    noticed, _space, after = lines.get("gap", "").partition(" ")
    latest, error = _moment(lines.get("latest", "")), lines.get("error", "").strip()
    return Collected(latest, _moment(noticed), after[:_QUOTE_LENGTH], error[:_QUOTE_LENGTH])


def exits_in_a_loop(pod: Object, now: datetime) -> bool:
    """Percona's collector ends at any error, and counts as Ready during each new attempt."""
    for status in dig(pod, "status", "containerStatuses", default=[]):
        ended, started = dig(status, "lastState", "terminated"), dig(status, "state", "running")
        if started and dig(ended, "exitCode") and status["restartCount"] >= _LOOP_RESTARTS:
            since = datetime.fromisoformat(started["startedAt"])
            lived = datetime.fromisoformat(ended["finishedAt"]) - datetime.fromisoformat(
                ended["startedAt"]
            )
            return max(lived, now - since).total_seconds() <= _ATTEMPT_SECONDS
    return False


def _moment(seconds: str) -> datetime | None:
    return datetime.fromtimestamp(int(seconds), UTC) if seconds.strip().isdigit() else None


def target_time(target: Object) -> datetime | None:
    if target["type"] != "date":
        return None
    return datetime.strptime(target["date"], PITR_DATE_FORMAT).replace(tzinfo=UTC)


def has_gap(backup: Object) -> bool:
    return condition_of(backup, PITR_READY).get("status") == "False"


def cut_off_by(gap_at: datetime, backups: Iterable[Object]) -> list[Object]:
    """Every backup that was begun before a gap was noticed may need what is missing."""
    return [
        backup
        for backup in backups
        if asked_at(backup) <= gap_at and state_of(backup) != FAILED and not has_gap(backup)
    ]


def to_mark(backups: Iterable[Object]) -> list[list[Object]]:
    """The stored backups that a gap follows, oldest first, grouped by the way to their store."""
    groups: dict[str, list[Object]] = {}
    cut_off = (b for b in backups if has_gap(b) and state_of(b) == SUCCEEDED)
    for backup in sorted(cut_off, key=lambda b: (b["status"].get("completed", ""), name_of(b))):
        status = backup["status"]
        store = status.get(status.get("destination", "").partition("://")[0])
        # Without keys no replay can read the backup either.
        if dig(store, "credentialsSecret") and not is_terminating(backup):
            way = json.dumps([store, status.get("verifyTLS")], sort_keys=True)
            groups.setdefault(way, []).append(backup)
    return list(groups.values())


def gap_objection(backup: Object, target: Object) -> str:
    """Why a replay on top of this backup may leave out transactions; empty if it will not."""
    if not has_gap(backup):
        return ""
    detail = condition_of(backup, PITR_READY).get("message", "")
    # Percona's operator goes on moving that time after a gap, so only ours says where it begins.
    reach = dig(backup, "status", "latestRestorableTime") if GAP_MESSAGE in detail else None
    wanted = target_time(target)
    if wanted and reach and wanted <= datetime.fromisoformat(reach):
        return ""
    earlier = f", or a date up to {reach}" if reach else ""
    return (
        f"the binlogs after this backup have a gap ({detail}). Choose a later backup{earlier}; "
        f"or annotate the Restore with {UNSAFE_PITR} to do without the missing transactions"
    )
