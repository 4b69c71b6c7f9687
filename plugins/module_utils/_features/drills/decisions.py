"""The next step of a Backup's restore drill."""

from __future__ import annotations

import copy
from datetime import datetime

from ..._base.objects import (
    Object,
    annotations_of,
    condition_of,
    dig,
    is_terminating,
    name_of,
    timestamp,
    unchanged_since_read,
)
from ..._core.decisions.conditions import set_condition
from ..._core.decisions.job_outcome import JobView, failure_of, has_completed
from ..._core.decisions.writes import Write, create, delete
from ..backups.decisions.retention import VERIFIED
from ..backups.decisions.terms import BackupStep, is_usable, record
from .manifests.job import DRILL, DRILL_QUERY, DrillSetup, drill_job, drill_job_name

RUNNING, PASSED, FAILED = "Running", "Passed", "Failed"
_VERDICTS = {RUNNING: "Unknown", PASSED: "True", FAILED: "False"}


def drill_of(backup: Object | None) -> Object:
    """The last drill: its request, result, message, start and seconds, and any Job still there."""
    return dict(dig(backup, "status", "extensions", "drill", default={}))


def is_due(backup: Object) -> bool:
    last, asked = drill_of(backup), annotations_of(backup).get(DRILL)
    return is_usable(backup) and bool(last.get("job") or asked not in (None, last.get("request")))


def job_name_of(backup: Object) -> str:
    return str(drill_of(backup).get("job") or drill_job_name(backup))


def request(backup: Object, token: str, query: str | None = None) -> Write:
    metadata = unchanged_since_read(backup) | {"annotations": {DRILL: token, DRILL_QUERY: query}}
    return Write(f"asked for a drill of {name_of(backup)}", "patch", backup, {"metadata": metadata})


def next_step(
    backup: Object,
    setup: DrillSetup,
    view: JobView | None,
    now: datetime,
    *,
    summary: str = "",
    refusal: str = "",
) -> BackupStep:
    """`summary` is what a completed Job printed; `refusal`, why its Job could not be created."""
    last = drill_of(backup)
    if not last.get("job"):
        return _begin(backup, setup, view, now, refusal)
    if last["result"] != RUNNING:
        if view is None:
            gone = {"extensions": {"drill": {"job": None}}}
            return BackupStep((record(backup, "cleaned up after the drill of", gone),))
        if is_terminating(view.job):
            return BackupStep(waiting="its scratch volume is being deleted")
        return BackupStep((delete(view.job, "the drill is over"),))
    if view is None or is_terminating(view.job):
        return _ended(backup, FAILED, "its Job was deleted", now)
    if has_completed(view.job):
        return _ended(backup, PASSED, summary, _end_of(view.job, "Complete", now))
    cause = failure_of(view, now)
    if cause and cause.final:
        return _ended(backup, FAILED, cause.message, _end_of(view.job, "Failed", now))
    return BackupStep(waiting=cause.message if cause else f"Job {last['job']} is running")


def _begin(
    backup: Object, setup: DrillSetup, view: JobView | None, now: datetime, refusal: str
) -> BackupStep:
    if view is None and not refusal:
        return BackupStep((create(drill_job(backup, setup), backup),))
    drill = {
        "request": annotations_of(backup)[DRILL],
        "job": drill_job_name(backup),
        "started": view.job["metadata"]["creationTimestamp"] if view else timestamp(now),
        "seconds": None,
    }
    return _recorded(backup, FAILED if refusal else RUNNING, refusal, drill, now)


def _end_of(job: Object, condition: str, now: datetime) -> datetime:
    """Nobody may have looked for a long time."""
    moment = condition_of(job, condition).get("lastTransitionTime")
    return datetime.fromisoformat(moment) if moment else now


def _ended(backup: Object, result: str, message: str, end: datetime) -> BackupStep:
    seconds = (end - datetime.fromisoformat(drill_of(backup)["started"])).total_seconds()
    return _recorded(backup, result, message, {"seconds": round(seconds)}, end)


def _recorded(
    backup: Object, result: str, message: str, drill: Object, now: datetime
) -> BackupStep:
    # Kubernetes' conditions, and so a backupSource, must have one.
    message = message or f"the drill's result is {result}"
    status = {
        "conditions": copy.deepcopy(dig(backup, "status", "conditions", default=[])),
        "extensions": {"drill": drill | {"result": result, "message": message}},
    }
    set_condition(
        status, VERIFIED, _VERDICTS[result], now=now, reason=f"Drill{result}", message=message
    )
    return BackupStep((record(backup, f"recorded a drill as {result} on", status),))
