"""Which history of the data a Backup is of, and whether the current one has a backup."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import datetime

from ...._base import kinds
from ...._base.errors import PxcError
from ...._base.objects import Object, dig, is_terminating
from ...._base.requests import FAILED, state_of
from ...lineage.decisions.histories import Cause, History, Lineage
from ...lineage.decisions.record_format import from_record
from ..manifests.binlog_folder import folder_after, folder_name
from .record import asked_at, record_of

_BREAKS = {
    Cause.RESTORE: "a restore",
    Cause.RECOVERY: "a crash recovery under a new UUID",
    Cause.ACCEPTED_LOSS: "an accepted loss",
}


def readable_lineage(stored: Object | None) -> Lineage | None:
    """A damaged record is no reason to go without backups."""
    with suppress(PxcError):
        return from_record(stored.get("data", {})) if stored else None
    return None


def recorded_history(backup: Object) -> str:
    places = (backup, record_of(backup))
    found = (dig(place, "status", "extensions", "history") for place in places)
    return str(next(filter(None, found), ""))


def history_of(backup: Object, lineage: Lineage | None) -> str:
    """The Galera UUID; empty if it is not known. One that did not record it goes by its time."""
    if recorded := recorded_history(backup):
        return recorded
    completed = dig(backup, "status", "completed")
    moment = datetime.fromisoformat(completed) if completed else asked_at(backup)
    history = lineage.at(moment) if lineage else None
    return history.uuid if history else ""


def served_history(lineage: Lineage | None) -> History | None:
    """None while the members may be under a UUID that is not recorded yet."""
    return lineage.current if lineage and not (lineage.opening or lineage.fork) else None


def binlog_folder(history: History | None, namespace: str) -> str:
    """One that was found running has its binlogs, and its collector, under the bare prefix."""
    if history is None or history.cause == Cause.FOUND:
        return ""
    return folder_name(namespace, history.uuid)


def break_before(history: History) -> str:
    """What cut this history off from the backups of the one before; empty if nothing did."""
    return _BREAKS.get(history.cause, "")


def of_history(history: History, lineage: Lineage, backups: Iterable[Object]) -> list[Object]:
    """Those that hold its data, or are about to."""
    usable = (b for b in backups if state_of(b) != FAILED and not is_terminating(b))
    return [backup for backup in usable if history_of(backup, lineage) == history.uuid]


def continued_in(
    folder: str, lineage: Lineage | None, backups: Iterable[Object], restores: Collection[datetime]
) -> list[Object]:
    """The backups that the binlogs which now arrive in this folder can be replayed on."""
    history = served_history(lineage)
    if lineage is None or history is None:
        return []
    return [
        backup
        for backup in of_history(history, lineage, backups)
        if _replays_from(backup) == folder
        # A history that was found running may have begun with a restore.
        and (recorded_history(backup) or all(moment <= asked_at(backup) for moment in restores))
    ]


def relying_on(folder: str, lineage: Lineage | None, backups: Iterable[Object]) -> list[Object]:
    """The backups that a gap in this folder may concern. In doubt, it does."""
    current = lineage.current.uuid if lineage and lineage.current else ""
    return [
        backup
        for backup in backups
        if _replays_from(backup) == folder
        or (_replays_from(backup) is None and history_of(backup, lineage) in ("", current))
    ]


def _replays_from(backup: Object) -> str | None:
    destination = dig(backup, "status", "destination", default="")
    return folder_after(destination) if "://" in destination else None


def backup_after_break(history: History, cluster: str, namespace: str, storage: str) -> Object:
    """Of no schedule, so that it makes no backup from before the break expire."""
    return {
        "apiVersion": kinds.BACKUP.api_version,
        "kind": kinds.BACKUP.kind,
        "metadata": {"name": f"{cluster}-history-{history.uuid[:8]}", "namespace": namespace},
        "spec": {"pxcCluster": cluster, "storageName": storage},
    }
