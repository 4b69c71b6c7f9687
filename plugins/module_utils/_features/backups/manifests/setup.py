"""A cluster's backup settings as plain JSON, and the objects of one Backup made from them.

Scheduled backups are taken by a pod that has only the standard library, so everything that needs
the typed spec is worked out beforehand, in templates.py.
"""

from __future__ import annotations

import copy
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypedDict

from ...._base import kinds
from ...._base.objects import Object, created_at, dig, name_of, uid_of
from ...._core.manifests.parts import mount
from .storage import (
    Destination,
    ca_bundle,
    cloud_destination,
    merged_env,
    options_env,
    parse_destination,
    storage_env,
)

CONTAINER = "xtrabackup"
DELETE_BACKUP, DELETE_S3_BACKUP = "percona.com/delete-backup", "delete-s3-backup"
# On a claim: the UID of the Backup that it holds. An owner reference would delete it unasked.
CLAIM_OF = "pxc.k8s/backup-uid"
# On a Backup: the name of the CronJob's Job that asked for it.
SCHEDULED_BY = "pxc.k8s/scheduled-by"


class StorageTemplate(TypedDict):
    # What a Backup's status records, so that it can be restored when the cluster is gone.
    status: Object
    job: Object
    claim: Object | None
    container_options: Object | None


@dataclass(frozen=True)
class BackupSetup:
    storages: dict[str, StorageTemplate]
    allow_parallel: bool
    if_unhealthy: bool
    # By the name of the field with which a Backup overrides them.
    deadlines: dict[str, int | None]
    # What crVersion decides.
    backup_name_label: str
    job_name_label: str
    short_job_names: bool
    unique_claim_names: bool

    def deadline(self, backup: Object, field: str) -> Any:
        return dig(backup, "spec", field, default=self.deadlines.get(field))

    def template(self, backup: Object) -> StorageTemplate | None:
        return self.storages.get(dig(backup, "spec", "storageName", default=""))


@dataclass(frozen=True)
class Schedule:
    name: str
    cluster: str
    cron: str
    storage: str
    # The label value that ties Backups to it.
    ancestor: str
    # What its Backups are created with.
    labels: dict[str, str]
    finalizers: list[str]
    # 0 keeps all.
    keep: int


def unknown_storage(backup: Object, setup: BackupSetup) -> str:
    wanted = dig(backup, "spec", "storageName", default="")
    known = ", ".join(sorted(setup.storages)) or "none"
    return f"storage {wanted!r} is not in the cluster's spec.backup.storages, which has {known}"


def job_name(backup: Object, setup: BackupSetup | None) -> str:
    """As recorded at the start, since the rule may change with crVersion before the end."""
    if recorded := dig(backup, "status", "extensions", "job"):
        return str(recorded)
    name = name_of(backup)
    if setup and setup.short_job_names and dig(backup, "metadata", "labels", "type") != "cron":
        name = name[:29]
    return f"xb-{name}"[:63].rstrip("-.")


def starting_status(
    backup: Object, setup: BackupSetup, template: StorageTemplate, binlog_folder: str = ""
) -> Object:
    """What to record before the Job exists."""
    job = job_name(backup, setup)
    if template["claim"] is None:
        destination = cloud_destination(template["status"], _cloud_name(backup, binlog_folder))
    elif setup.unique_claim_names:
        claim = f"{job}-{created_at(backup):%Y%m%d%H%M%S}-{uid_of(backup)[:8]}"
        destination = Destination("filesystem", claim.rstrip("-"))
    else:
        destination = Destination("filesystem", job)
    return template["status"] | {"destination": str(destination), "extensions": {"job": job}}


def _cloud_name(backup: Object, binlog_folder: str) -> str:
    """The scripts begin by emptying their destination, and namesakes may share a bucket."""
    moment = f"{created_at(backup):%Y-%m-%d-%H:%M:%S}"
    parts = (backup["spec"]["pxcCluster"], moment, uid_of(backup)[:8], binlog_folder, "full")
    return "-".join(filter(None, parts))


def backup_claim(backup: Object, template: StorageTemplate) -> Object | None:
    if template["claim"] is None:
        return None
    claim = copy.deepcopy(template["claim"])
    claim["metadata"]["name"] = parse_destination(backup["status"]["destination"]).holder
    if uid_of(backup):
        claim["metadata"]["annotations"] = {CLAIM_OF: uid_of(backup)}
    return claim


def backup_job(backup: Object, setup: BackupSetup, template: StorageTemplate) -> Object:
    """The Job of a Backup whose status holds `starting_status`."""
    status = backup["status"]
    job = copy.deepcopy(template["job"])
    name = job_name(backup, setup)
    _name_job(job, name, {setup.backup_name_label: name_of(backup), setup.job_name_label: name})
    if seconds := setup.deadline(backup, "activeDeadlineSeconds"):
        job["spec"]["activeDeadlineSeconds"] = seconds

    pod = job["spec"]["template"]["spec"]
    container = pod["containers"][0]
    options = dig(backup, "spec", "containerOptions", default=template["container_options"])
    container["env"] = merged_env(container["env"], options_env(options)) + storage_env(status)
    volumes, mounts = ca_bundle(status)
    pod["volumes"] += volumes
    container["volumeMounts"] += mounts
    for volume in pod["volumes"]:
        if "persistentVolumeClaim" in volume:
            claim = parse_destination(status["destination"]).holder
            volume["persistentVolumeClaim"]["claimName"] = claim
    return job


def backup_volume() -> tuple[Object, Object]:
    """The volume, whose claim `backup_job` fills in, and its mount."""
    return {"name": CONTAINER, "persistentVolumeClaim": {}}, mount(CONTAINER, "/backup")


def _name_job(job: Object, name: str, own_labels: dict[str, str]) -> None:
    shared = job["metadata"]["labels"]
    labels = shared | own_labels
    template = job["spec"]["template"]
    for constraint in template["spec"].get("topologySpreadConstraints", []):
        if constraint.get("labelSelector") == {"matchLabels": shared}:
            constraint["labelSelector"] = {"matchLabels": dict(labels)}
    job["metadata"] |= {"name": name, "labels": labels}
    job["spec"]["selector"] = {"matchLabels": dict(labels)}
    template["metadata"]["labels"] = dict(labels)


def lock_name(cluster_name: str) -> str:
    return f"pxc-{cluster_name}-backup-lock"


def lock_holder(backup: Object) -> str:
    return f"{name_of(backup)}-{uid_of(backup)}"


def backup_lock(backup: Object, now: datetime) -> Object:
    """The Lease that keeps other backups waiting when `allowParallel` is off."""
    return {
        "apiVersion": kinds.LEASE.api_version,
        "kind": kinds.LEASE.kind,
        "metadata": {"name": lock_name(backup["spec"]["pxcCluster"])},
        "spec": {
            "holderIdentity": lock_holder(backup),
            "acquireTime": f"{now:%Y-%m-%dT%H:%M:%S.%fZ}",
        },
    }
