"""Takes a drill as far as it can go now. Passes, the module and the schedule's pod all use it."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from ..._base import kinds
from ..._base.objects import Object
from ..._core.decisions.job_outcome import has_completed
from ..._core.decisions.writes import Write
from ..._core.jobs import JobDriver
from ..._kube.api_error import ApiError
from .decisions import RUNNING, drill_of, is_due, job_name_of, next_step
from .manifests.job import DrillSetup


def advance_drill(jobs: JobDriver, name: str, setup: DrillSetup) -> tuple[Object | None, str]:
    """The Backup as it is afterwards, and what its drill waits for; nothing once that is over."""
    backup: Object | None = None
    waiting = ""

    def decide(refusal: str) -> Sequence[Write]:
        nonlocal backup, waiting
        backup, waiting = jobs.get(kinds.BACKUP, name), ""
        if backup is None or not is_due(backup):
            return ()
        view, summary = jobs.view(job_name_of(backup)), ""
        if view and has_completed(view.job) and drill_of(backup).get("result") == RUNNING:
            with suppress(ApiError):
                summary = jobs.output(view.job, lines=1).strip()
        now = jobs.client.server_time()
        step = next_step(backup, setup, view, now, summary=summary, refusal=refusal)
        waiting = step.waiting
        return step.writes

    rests = jobs.drive(decide)
    return backup, waiting if rests else "its next step"
