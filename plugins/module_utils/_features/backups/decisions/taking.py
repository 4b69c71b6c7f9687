"""The next step of an unfinished Backup.

A playbook, the operator and a schedule's pod may all work on one Backup, and any may be killed.
So the destination is recorded before the Job is made, and the verdict before the Job is let go.
"""

from __future__ import annotations

from datetime import datetime, timedelta

from ...._base.objects import (
    Object,
    condition_of,
    created_at,
    describe,
    dig,
    is_terminating,
    name_of,
    owners_of,
    timestamp,
)
from ...._base.requests import (
    FAILED,
    RUNNING,
    STARTING,
    SUCCEEDED,
    SUSPENDED,
    is_finished,
    state_of,
)
from ...._core.decisions.job_outcome import JobView, has_completed, has_ended, pods_in, trouble_with
from ...._core.decisions.writes import Write, create, delete
from ...lineage.decisions.histories import Lineage
from ..manifests.setup import (
    BackupSetup,
    StorageTemplate,
    backup_claim,
    backup_job,
    backup_lock,
    lock_holder,
    starting_status,
    unknown_storage,
)
from .history import binlog_folder, recorded_history, served_history
from .record import is_claim_of, keep_record, recall_status
from .terms import BackupStep, Facts, Site, record, release_job

_TTL = "ttlSecondsAfterFinished"


def site_of(
    cluster: Object | None,
    members: Object | None,
    setup: BackupSetup | None,
    lineage: Lineage | None,
) -> Site:
    """Health comes from the StatefulSet: with no operator, the cluster's status may be days old."""
    wanted = dig(members, "spec", "replicas", default=0)
    ready = dig(members, "status", "readyReplicas", default=0)
    if cluster is None:
        obstacle = "the cluster does not exist"
    elif is_terminating(cluster):
        obstacle = "the cluster is being deleted"
    elif holds := dig(cluster, "status", "extensions", "holds"):
        obstacle = f"the cluster is held by {', '.join(sorted(holds))}"
    elif dig(cluster, "spec", "pause"):
        obstacle = "the cluster is paused"
    elif not ready or not wanted:
        obstacle = "no member is ready"
    elif ready < wanted and not (setup and setup.if_unhealthy):
        obstacle = f"{ready} of {wanted} members are ready and unsafeFlags.backupIfUnhealthy is off"
    else:
        obstacle = ""
    return Site(cluster is not None and not is_terminating(cluster), setup, obstacle, lineage)


def next_step(facts: Facts) -> BackupStep:
    status = facts.backup.get("status", {})
    if status.get("completed") or status.get("error"):
        return _close(facts)
    if writes := recall_status(facts.backup):
        return BackupStep(writes)
    if facts.refusal:
        return _fail(facts, facts.refusal)
    if facts.own_job:
        return _follow(facts, facts.own_job)
    if status.get("state"):
        return _fail(facts, "its Job was deleted before it ended")
    return _start(facts)


def _fail(facts: Facts, error: str) -> BackupStep:
    return BackupStep((record(facts.backup, "gave up", {"error": error}),))


def _wait(facts: Facts, why: str, field: str, since: datetime) -> BackupStep:
    setup = facts.site.setup
    seconds = setup.deadline(facts.backup, field) if setup else dig(facts.backup, "spec", field)
    if seconds is None:
        return BackupStep(waiting=why)
    deadline = since + timedelta(seconds=seconds)
    if facts.now < deadline:
        return BackupStep(waiting=why, deadline=deadline)
    return _fail(facts, f"{field} ({seconds}) ran out: {why}")


def _wait_to_start(facts: Facts, why: str) -> BackupStep:
    return _wait(facts, why, "startingDeadlineSeconds", created_at(facts.backup))


def _start(facts: Facts) -> BackupStep:
    backup, setup = facts.backup, facts.site.setup
    if setup is None or not facts.site.exists:
        invalid = "the cluster's spec is invalid"
        step = _wait_to_start(facts, invalid if facts.site.exists else facts.site.obstacle)
        return step._replace(for_cluster=not facts.site.exists)
    template = setup.template(backup)
    if template is None:
        return _fail(facts, unknown_storage(backup, setup))
    if facts.site.obstacle:
        return _wait_to_start(facts, facts.site.obstacle)._replace(for_cluster=True)
    if facts.job:
        return _name_taken(facts, facts.job.job)
    if not setup.allow_parallel and not _holds_lock(facts):
        return _take_lock(facts)
    return _launch(facts, setup, template)


def _name_taken(facts: Facts, job: Object) -> BackupStep:
    owners = [owner["name"] for owner in owners_of(job)]
    if is_terminating(job) or name_of(facts.backup) in owners:
        return _wait_to_start(facts, f"{describe(job)} of an earlier backup is being deleted")
    return _fail(facts, f"{describe(job)} exists and is not this backup's; choose another name")


def _holds_lock(facts: Facts) -> bool:
    return bool(dig(facts.lock, "spec", "holderIdentity") == lock_holder(facts.backup))


def _take_lock(facts: Facts) -> BackupStep:
    holder = facts.lock_holder
    if facts.lock is None:
        return BackupStep((create(backup_lock(facts.backup, facts.now), facts.backup),))
    if holder is None or is_finished(holder) or is_terminating(holder):
        return BackupStep((delete(facts.lock, "the backup that held it has ended"),))
    return _wait_to_start(facts, f"backup {name_of(holder)} comes first, as allowParallel is off")


def _launch(facts: Facts, setup: BackupSetup, template: StorageTemplate) -> BackupStep:
    backup = facts.backup
    status = backup.get("status", {})
    retyped = status.get("storage_type") != template["status"]["storage_type"]
    history = served_history(facts.site.lineage)
    overtaken = history and history.uuid != recorded_history(backup)
    if retyped or overtaken or not status.get("destination"):
        folder = binlog_folder(history, backup["metadata"]["namespace"])
        placed = starting_status(backup, setup, template, folder)
        placed["extensions"] |= {"history": history.uuid} if history else {}
        return BackupStep((record(backup, "chose the destination of", placed),))
    if writes := keep_record(backup):
        return BackupStep(writes)
    claim = backup_claim(backup, template)
    if claim and facts.claim is None:
        return BackupStep((create(claim, backup, owned=False),))
    if facts.claim and not is_claim_of(facts.claim, backup):
        error = f"{describe(facts.claim)} exists and may hold another backup; choose another name"
        return _fail(facts, error)
    job = backup_job(backup, setup, template)
    # Set in `_close`: until then the Job is the only record of how the backup went.
    job["spec"].pop(_TTL, None)
    return BackupStep((create(job, backup),))


def _follow(facts: Facts, view: JobView) -> BackupStep:
    backup, job, obstacle = facts.backup, view.job, facts.site.obstacle
    completed = dig(job, "status", "completionTime", default=timestamp(facts.now))
    if _has_changed_history(facts, datetime.fromisoformat(completed)):
        return _fail(facts, "the cluster's data began a new history before it ended; take another")
    if has_completed(job):
        return BackupStep((record(backup, "completed", {"completed": completed}),))
    cause = trouble_with(view, facts.now)
    if cause and cause.final:
        return _fail(facts, cause.message)
    if is_terminating(job):
        return _fail(facts, "its Job was deleted before it ended")
    if pods_in("Succeeded", view.pods):
        # Suspending now would take a finished backup for an interrupted one.
        return BackupStep(waiting="its Job is ending")
    if not facts.site.exists:
        return _fail(facts, obstacle)
    if bool(obstacle) != bool(job["spec"].get("suspend")):
        done = f"suspended {describe(job)}: {obstacle}" if obstacle else f"resumed {describe(job)}"
        return BackupStep((Write(done, "patch", job, {"spec": {"suspend": bool(obstacle)}}),))

    begun = pods_in("Running", view.pods) or dig(job, "status", "failed")
    state = SUSPENDED if obstacle else RUNNING if begun else STARTING
    if state != state_of(backup):
        return BackupStep((record(backup, f"set {state} on", {"state": state}),))
    if state == RUNNING:
        return BackupStep(waiting=f"retrying, as {cause.message}" if cause else "copying the data")
    # The condition's time is that of the last suspension or resumption, once it has caught up.
    switch = condition_of(job, "Suspended")
    since = datetime.fromisoformat(switch["lastTransitionTime"]) if switch else created_at(job)
    if (switch.get("status") == "True") != (state == SUSPENDED):
        since = facts.now
    if state == SUSPENDED:
        return _wait(facts, obstacle, "suspendedDeadlineSeconds", since)._replace(for_cluster=True)
    why = cause.message if cause else "its pod is starting"
    return _wait(facts, why, "runningDeadlineSeconds", since)


def _has_changed_history(facts: Facts, moment: datetime) -> bool:
    """A Job that starts over would store data that the binlogs in its name do not continue."""
    lineage, begun_in = facts.site.lineage, recorded_history(facts.backup)
    history = lineage.at(moment) if lineage else None
    return bool(history and begun_in and history.uuid != begun_in)


def _close(facts: Facts) -> BackupStep:
    """The verdict is recorded: let go of the Job and the lock, and only then show the state."""
    backup = facts.backup
    if writes := keep_record(backup):
        return BackupStep(writes)
    writes = _retire(facts, facts.own_job) if facts.own_job else ()
    if facts.lock and _holds_lock(facts):
        writes += (delete(facts.lock, "the backup has ended"),)
    state = SUCCEEDED if backup["status"].get("completed") else FAILED
    return BackupStep((*writes, record(backup, f"set {state} on", {"state": state})))


def _retire(facts: Facts, view: JobView) -> tuple[Write, ...]:
    job = view.job
    template = facts.site.setup.template(facts.backup) if facts.site.setup else None
    changes = {}
    if (seconds := dig(template, "job", "spec", _TTL)) is not None:
        changes[_TTL] = seconds
    if not has_ended(job):
        if not pods_in("Failed", view.pods):
            return (*release_job(job), delete(job, "the backup has failed"))
        # Ends the Job and, unlike a deletion, keeps the failed pod's log.
        changes["backoffLimit"] = 0
    closing = Write(f"closed {describe(job)}", "patch", job, {"spec": changes})
    return (*release_job(job), closing) if changes else release_job(job)
