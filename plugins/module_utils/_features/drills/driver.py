"""Takes a drill as far as it can go now. Passes, the module and the schedule's pod all use it."""

from __future__ import annotations

from contextlib import suppress

from ..._base import kinds
from ..._base.objects import Object, name_of
from ..._core.decisions.job_outcome import has_completed
from ..._kube.client import ApiError
from ..backups.driver import BackupDriver
from .decisions import RUNNING, drill_of, is_due, job_name_of, next_step
from .manifests.job import CONTAINER, DrillSetup

_MOST_STEPS = 8


def advance_drill(driver: BackupDriver, name: str, setup: DrillSetup) -> tuple[Object | None, str]:
    """The Backup as it is afterwards, and what its drill waits for; nothing once that is over."""
    refusal = ""
    for _step in range(_MOST_STEPS):
        backup = driver.client.get(kinds.BACKUP, name, driver.namespace)
        if backup is None or not is_due(backup):
            return backup, ""
        view = driver.job_view(job_name_of(backup))
        passed = view and has_completed(view.job) and drill_of(backup).get("result") == RUNNING
        summary = _summary(driver, view.job) if view and passed else ""
        now = driver.client.transport.server_time()
        step = next_step(backup, setup, view, now, summary=summary, refusal=refusal)
        if not step.writes:
            return backup, step.waiting
        refusal = driver.perform(step.writes)
        if driver.dry:
            break
    return backup, "its next step"


def _summary(driver: BackupDriver, job: Object) -> str:
    for pod in driver.client.list(kinds.POD, driver.namespace, labels=f"job-name={name_of(job)}"):
        with suppress(ApiError):
            return driver.client.logs(pod, CONTAINER, tail=1).strip()
    return ""
