"""The next step of a Backup that is being deleted: its data goes only if a finalizer asks."""

from __future__ import annotations

from datetime import timedelta

from ...._base.errors import PxcError
from ...._base.objects import describe, dig, finalizers_of, is_terminating, name_of
from ...._base.requests import SUCCEEDED, state_of
from ...._core.decisions.job_outcome import (
    JobProblem,
    JobView,
    has_completed,
    has_ended,
    trouble_with,
)
from ...._core.decisions.writes import Write, create, delete
from ..manifests.removal import removal_job
from ..manifests.storage import parse_destination, storage_env
from .record import is_claim_of, origin_of
from .terms import BACKUP_FINALIZERS, DELETE_DATA, BackupStep, Facts, drop_finalizers, release_job

RETRY_SECONDS = 30


def next_deletion_step(facts: Facts) -> BackupStep:
    backup, own = facts.backup, facts.own_job
    if own and (writes := release_job(own.job)):
        return BackupStep(writes)
    destination = dig(backup, "status", "destination")
    if not destination or not set(DELETE_DATA) & set(finalizers_of(backup)):
        return _release(facts)
    if own and not has_ended(own.job):
        # A pod that still uploads would put back what is being deleted.
        if is_terminating(own.job):
            return BackupStep(waiting="its Job is stopping")
        return BackupStep((delete(own.job, "the backup is being deleted"),))
    if destination in facts.taken:
        return _release(facts, "another Backup refers to it")
    if (home := origin_of(backup)["namespace"]) != backup["metadata"]["namespace"]:
        return _release(facts, f"this is a copy of a Backup of namespace {home}")
    try:
        storage_env(backup["status"])
    except PxcError as error:
        return _release(facts, str(error))
    if parse_destination(destination).storage_type == "filesystem":
        return _delete_claim(facts)
    if facts.refusal:
        return (
            _release(facts, facts.refusal) if _is_hopeless(facts) else _retry(facts, facts.refusal)
        )
    return _follow_removal(facts, facts.removal) if facts.removal else _start_removal(facts)


def _release(facts: Facts, why_left: str = "") -> BackupStep:
    writes = drop_finalizers(facts.backup, BACKUP_FINALIZERS)
    if not why_left:
        return BackupStep(writes)
    place = facts.backup["status"]["destination"]
    warning = f"backup {name_of(facts.backup)} is deleted, but {place} was left: {why_left}"
    return BackupStep(tuple(write._replace(done=warning) for write in writes), warning=warning)


def _retry(facts: Facts, why: str) -> BackupStep:
    place = facts.backup["status"]["destination"]
    warning = (
        f"backup {name_of(facts.backup)} stays, as {place} could not be deleted: {why}. It is "
        f"tried again after {RETRY_SECONDS} s; to leave the data, remove the Backup's finalizer"
    )
    return BackupStep(warning=warning, deadline=facts.now + timedelta(seconds=RETRY_SECONDS))


def _is_hopeless(facts: Facts) -> bool:
    """Nobody is left to mend the settings, or they never worked and nothing whole was stored."""
    return (
        not facts.site.exists
        or state_of(facts.backup) != SUCCEEDED
        or "it is being terminated" in facts.refusal
    )


def _delete_claim(facts: Facts) -> BackupStep:
    if facts.claim is None or is_terminating(facts.claim):
        return _release(facts)
    if not is_claim_of(facts.claim, facts.backup):
        return _release(facts, "the claim was not made for this backup")
    if facts.refusal:
        return _retry(facts, facts.refusal)
    return BackupStep((delete(facts.claim, "its backup is being deleted"),))


def _start_removal(facts: Facts) -> BackupStep:
    backup, setup = facts.backup, facts.site.setup
    template = setup.template(backup) if setup else None
    model = template["job"] if template else facts.own_job.job if facts.own_job else None
    options = dig(backup, "spec", "containerOptions", default=dig(template, "container_options"))
    return BackupStep((create(removal_job(backup, model, options), backup),))


def _follow_removal(facts: Facts, view: JobView) -> BackupStep:
    if has_completed(view.job):
        return _release(facts)
    cause = trouble_with(view, facts.now)
    if cause is None or not cause.final:
        return BackupStep(waiting=cause.message if cause else "deleting the stored data")
    if cause.reason in (JobProblem.MISSING_SECRET, JobProblem.MISSING_BUCKET) or _is_hopeless(
        facts
    ):
        return _release(facts, cause.message)
    step = _retry(facts, cause.message)
    if "ttlSecondsAfterFinished" in view.job["spec"]:
        return step
    # The Job ends now, shows its log for a while, and then makes room for the next attempt.
    ending = {"spec": {"activeDeadlineSeconds": 1, "ttlSecondsAfterFinished": RETRY_SECONDS}}
    return step._replace(writes=(Write(f"ended {describe(view.job)}", "patch", view.job, ending),))
