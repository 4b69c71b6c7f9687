"""From the spec to a BackupSetup: each storage's Job and claim, as Percona's operator has them."""

from __future__ import annotations

from ...._base import kinds
from ...._base.errors import PxcError
from ...._base.objects import Object, name_of
from ...._core.manifests import names
from ...._core.manifests.init_containers import BIN_MOUNT, BIN_VOLUME, init_container
from ...._core.manifests.labels import common_labels
from ...._core.manifests.parts import (
    compact,
    empty_dir,
    env,
    manifest,
    mount,
    secret_env,
    secret_volume,
)
from ...._core.manifests.placement import placement
from ...._spec.cluster import Cluster
from ...._spec.shapes import to_json
from ...._spec.storages import Storage
from ...._spec.versions import Feature
from .setup import (
    CONTAINER,
    BackupSetup,
    StorageTemplate,
    backup_claim,
    backup_job,
    backup_volume,
    starting_status,
    unknown_storage,
)
from .storage import verify_tls_env

_BACKOFF_LIMIT = 10


def backup_objects(cluster: Cluster, backup: Object) -> list[Object]:
    """What a Backup gives rise to. One that does not exist yet is dated 1970."""
    setup = backup_setup(cluster)
    template = setup.template(backup)
    if template is None:
        raise PxcError(f"backup {name_of(backup)}: {unknown_storage(backup, setup)}")
    started = backup | {"status": starting_status(backup, setup, template)}
    objects = (backup_claim(started, template), backup_job(started, setup, template))
    return [obj for obj in objects if obj]


def backup_setup(cluster: Cluster) -> BackupSetup:
    settings = cluster.spec.backup
    deadlines = {
        "startingDeadlineSeconds": settings.starting_deadline_seconds,
        "runningDeadlineSeconds": settings.running_deadline_seconds,
        "suspendedDeadlineSeconds": settings.suspended_deadline_seconds,
        "activeDeadlineSeconds": settings.active_deadline_seconds,
    }
    prefixed = cluster.has(Feature.STANDARD_LABELS)
    return BackupSetup(
        storages={name: _template(cluster, name) for name in settings.storages},
        allow_parallel=settings.allow_parallel,
        if_unhealthy=cluster.spec.unsafe_flags.backup_if_unhealthy,
        deadlines=deadlines,
        backup_name_label="percona.com/backup-name" if prefixed else "backup-name",
        job_name_label="percona.com/backup-job-name" if prefixed else "job-name",
        short_job_names=not cluster.has(Feature.LONG_BACKUP_JOB_NAMES),
        unique_claim_names=cluster.has(Feature.UNIQUE_BACKUP_CLAIMS),
    )


def backup_labels(cluster: Cluster, backup_type: str) -> dict[str, str]:
    if not cluster.has(Feature.STANDARD_LABELS):
        return {"type": backup_type, "cluster": cluster.name}
    ours = {"percona.com/backup-type": backup_type, "percona.com/cluster": cluster.name}
    return common_labels(cluster) | ours


def storage_source(storage: Storage) -> Object:
    """A storage as a Backup's status records it, and as storage.py takes it."""
    settings = {"s3": storage.s3, "azure": storage.azure}.get(storage.type)
    source: Object = {"storage_type": storage.type, "verifyTLS": storage.verify_tls}
    return source | ({storage.type: to_json(settings)} if settings else {})


def _template(cluster: Cluster, name: str) -> StorageTemplate:
    spec = cluster.spec
    storage = spec.backup.storages[name]
    status = storage_source(storage) | {
        "storageName": name,
        "image": spec.backup.image,
        "sslSecretName": spec.ssl_secret_name,
        "sslInternalSecretName": spec.ssl_internal_secret_name,
        "vaultSecretName": spec.vault_secret_name,
    }
    claim = None
    if storage.type == "filesystem" and storage.volume:
        status["pvc"] = storage.volume.persistent_volume_claim
        claim = manifest(cluster, kinds.CLAIM, "", common_labels(cluster), spec=status["pvc"])
    return {
        "status": status,
        "job": _job(cluster, storage, status),
        "claim": claim,
        "container_options": to_json(storage.container_options),
    }


def _job(cluster: Cluster, storage: Storage, status: Object) -> Object:
    settings = cluster.spec.backup
    labels = storage.labels | backup_labels(cluster, "xtrabackup")
    retries = _BACKOFF_LIMIT if settings.backoff_limit is None else settings.backoff_limit
    spec = {
        "backoffLimit": retries,
        "manualSelector": True,
        "ttlSecondsAfterFinished": settings.ttl_seconds_after_finished,
        "template": {
            "metadata": compact({"labels": labels, "annotations": storage.annotations}),
            "spec": _pod(cluster, storage, status, labels),
        },
    }
    return manifest(cluster, kinds.JOB, "", labels, storage.annotations, spec=compact(spec))


def _pod(cluster: Cluster, storage: Storage, status: Object, labels: dict[str, str]) -> Object:
    settings = cluster.spec.backup
    mounted, init_containers = [], []
    if cluster.has(Feature.INIT_SCRIPTS):
        mounted.append((empty_dir(BIN_VOLUME), BIN_MOUNT))
        init_containers.append(
            init_container(
                cluster,
                "backup",
                pull_policy=settings.image_pull_policy,
                security_context=storage.container_security_context,
            )
        )
    if storage.type == "filesystem":
        mounted.append(backup_volume())
    for volume, field in (
        ("ssl", "sslSecretName"),
        ("ssl-internal", "sslInternalSecretName"),
        ("vault-keyring-secret", "vaultSecretName"),
    ):
        source = secret_volume(volume, status[field], optional=True)
        mounted.append((source, mount(volume, f"/etc/mysql/{volume}")))
    scripts = "/opt/percona/backup" if cluster.has(Feature.BACKUP_SCRIPTS) else "/usr/bin"
    container = {
        "name": CONTAINER,
        "image": settings.image,
        "imagePullPolicy": settings.image_pull_policy,
        "command": ["bash", f"{scripts}/backup.sh"],
        "env": [
            *env(BACKUP_DIR="/backup", PXC_SERVICE=names.workload(cluster, "pxc")),
            *secret_env(cluster.spec.secrets_name, PXC_PASS="xtrabackup"),
            *verify_tls_env(status),
        ],
        "resources": storage.resources,
        "securityContext": storage.container_security_context,
        "volumeMounts": [place for _volume, place in mounted],
    }
    pod = {
        "restartPolicy": "Never",
        "serviceAccountName": settings.service_account_name,
        "imagePullSecrets": settings.image_pull_secrets,
        "securityContext": storage.pod_security_context,
        "initContainers": init_containers,
        "containers": [compact(container)],
        "volumes": [volume for volume, _place in mounted],
    }
    return compact(pod) | placement(storage, labels)
