"""When a Job of a restore or a drill is beyond hope."""

from __future__ import annotations

from datetime import datetime

from ..._base.objects import dig
from .job_outcome import Cause, JobView, cause_of, pods_in, stalled_for

# Long enough for a node to be added, or a volume to move.
START_PATIENCE_SECONDS = 600


def failure_of(
    view: JobView, now: datetime, patience: int = START_PATIENCE_SECONDS
) -> Cause | None:
    """Like `cause_of`, but trouble in starting a pod does not last for ever."""
    cause = cause_of(view, now)
    if cause is None or cause.final or pods_in("Running", view.pods):
        return cause
    waited = [stalled_for(pod, now) for pod in pods_in("Pending", view.pods)]
    if not view.pods and (started := dig(view.job, "status", "startTime")):
        waited.append((now - datetime.fromisoformat(started)).total_seconds())
    return cause._replace(final=max(waited, default=0) >= patience)
