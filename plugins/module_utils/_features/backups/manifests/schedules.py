"""The CronJobs of `spec.backup.schedule`, and the account and the files that their pods need."""

from __future__ import annotations

import hashlib
import json
from dataclasses import asdict

from ...._base import kinds
from ...._base.objects import Object
from ...._core.manifests import names
from ...._core.manifests.cron_jobs import Program, cron_job, program_account, program_files
from ...._core.manifests.rbac import rule
from ...._spec.cluster import Cluster
from ...._spec.storages import BackupSchedule
from ...._spec.versions import Feature
from ...lineage.manifests.guard import history_name
from .setup import DELETE_BACKUP, DELETE_S3_BACKUP, Schedule, lock_name
from .templates import backup_labels, backup_setup

COMPONENT = "backup-schedule"
# On a CronJob: the rights that its account was last given, so that a pass need not read them.
RIGHTS = "pxc.k8s/rights"


def schedules_of(cluster: Cluster) -> list[Schedule]:
    return [_schedule(cluster, declared) for declared in cluster.spec.backup.schedule]


def _schedule(cluster: Cluster, declared: BackupSchedule) -> Schedule:
    where = f"{cluster.namespace}-{cluster.name}".encode()
    ancestor = f"{hashlib.sha1(where, usedforsecurity=False).hexdigest()[:5]}-{declared.name}"
    label = "percona.com/backup-ancestor" if cluster.has(Feature.STANDARD_LABELS) else "ancestor"
    finalizer = DELETE_BACKUP if cluster.has(Feature.PREFIXED_FINALIZERS) else DELETE_S3_BACKUP
    return Schedule(
        name=declared.name,
        cluster=cluster.name,
        cron=declared.schedule,
        storage=declared.storage_name,
        ancestor=ancestor,
        labels=backup_labels(cluster, "cron") | {label: ancestor},
        finalizers=[finalizer] if declared.retention.delete_from_storage else [],
        keep=declared.retention.count,
    )


def schedule_objects(cluster: Cluster, program: Program) -> list[Object]:
    schedules = schedules_of(cluster)
    if not schedules:
        return []
    jobs = [schedule_cron_job(cluster, program, schedule) for schedule in schedules]
    return [*schedule_account(cluster), schedule_files(cluster, program), *jobs]


def schedule_account(cluster: Cluster) -> list[Object]:
    return program_account(cluster, COMPONENT, _rules(cluster))


def schedule_files(cluster: Cluster, program: Program) -> Object:
    settings = {
        "setup": asdict(backup_setup(cluster)),
        "schedules": {schedule.name: asdict(schedule) for schedule in schedules_of(cluster)},
    }
    return program_files(cluster, COMPONENT, program, settings)


def schedule_cron_job(cluster: Cluster, program: Program, schedule: Schedule) -> Object:
    storage = cluster.spec.backup.storages[schedule.storage]
    job = cron_job(cluster, COMPONENT, program, schedule.name, schedule.cron, storage)
    rights = hashlib.sha256(json.dumps(_rules(cluster)).encode()).hexdigest()[:16]
    job["metadata"]["annotations"] = {RIGHTS: rights}
    return job


def _rules(cluster: Cluster) -> list[Object]:
    """No Secrets, no exec and no change to the cluster; the rest only where a setting needs it."""
    settings = cluster.spec.backup
    expires = any(schedule.retention.count for schedule in settings.schedule)
    rules = [
        rule(kinds.CLUSTER, "get", cluster.name),
        rule(kinds.STATEFUL_SET, "get", names.workload(cluster, "pxc")),
        rule(kinds.CONFIG_MAP, "get", history_name(cluster)),
        rule(kinds.BACKUP, "get list create patch" + (" delete" if expires else "")),
        rule(kinds.BACKUP, "patch", subresource="status"),
        rule(kinds.JOB, "get create patch delete"),
        rule(kinds.POD, "list"),
        rule(kinds.POD, "get", subresource="log"),
        rule(kinds.EVENT, "get list create"),
    ]
    if expires:
        rules.append(rule(kinds.RESTORE, "list"))
    if any(storage.type == "filesystem" for storage in settings.storages.values()):
        deletes = any(
            schedule.retention.delete_from_storage
            and settings.storages[schedule.storage_name].type == "filesystem"
            for schedule in settings.schedule
        )
        rules.append(rule(kinds.CLAIM, "get create" + (" delete" if deletes else "")))
    if not settings.allow_parallel:
        rules.append(rule(kinds.LEASE, "get delete", lock_name(cluster.name)))
        rules.append(rule(kinds.LEASE, "create"))
    return rules
