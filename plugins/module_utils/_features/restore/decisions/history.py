"""Whether the target of a replay lies within the history that its backup is of."""

from __future__ import annotations

from collections.abc import Iterable

from ...._base.objects import Object, dig, is_terminating, name_of, timestamp
from ...._base.requests import SUCCEEDED, state_of
from ...backups.decisions.history import history_of
from ...binlogs.decisions.gaps import target_time
from ...lineage.decisions.histories import Cause, Lineage, Opening
from .survey import runs_to_the_end


def beyond_history(
    lineage: Lineage | None,
    history: str,
    target: Object,
    destination: str,
    backups: Iterable[Object],
) -> str:
    """Why no replay gets there; empty if one may. `backups` are those of this cluster."""
    usable = [b for b in backups if state_of(b) == SUCCEEDED and not is_terminating(b)]
    backup = next((b for b in usable if b["status"].get("destination") == destination), None)
    following = lineage and _successor(lineage, history, own=backup is not None)
    if not (lineage and following):
        return ""
    wanted, ended = target_time(target), following.began
    if not (ended and wanted > ended if wanted else runs_to_the_end(target)):
        return ""
    holder = lineage.at(wanted) if wanted else lineage.current
    suitable = [
        (other["status"].get("completed", ""), name_of(other))
        for other in usable
        if holder and holder.uuid == history_of(other, lineage) != history and other is not backup
        if not other["status"]["destination"].startswith("pvc/")
        if not wanted or other["status"].get("completed", "") <= timestamp(wanted)
    ]
    when = f"at {timestamp(ended)} ({following.cause})" if ended else "before this one began"
    advice = f"Restore backup {max(suitable)[1]} instead" if suitable else _NO_BACKUP
    reach = dig(backup, "status", "latestRestorableTime")
    earlier = f"a time up to {reach}" if reach else "a time before that"
    return (
        f"the history of this backup ended {when}, and what was written since cannot be replayed "
        f"onto it. {advice}; or, with this backup, choose {earlier}"
    )


_NO_BACKUP = "No backup leads to that point: take one now to keep today's data"


def _successor(lineage: Lineage, history: str, *, own: bool) -> Opening | None:
    uuids = [each.uuid for each in lineage.histories]
    if history in uuids:
        return (*lineage.histories, lineage.opening)[uuids.index(history) + 1]
    # The record of a cluster that was found running lacks the histories before.
    first = next(iter(lineage.histories), None)
    return first if own and history and first and first.cause == Cause.FOUND else None
