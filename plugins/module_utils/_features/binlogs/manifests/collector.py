"""The binlog collector, as Percona's operator builds it, and the way to its storage."""

from __future__ import annotations

from ...._base import kinds
from ...._base.kinds import Lookup
from ...._base.objects import Object, dig
from ...._core.manifests import names, volumes
from ...._core.manifests.init_containers import BIN_MOUNT, BIN_VOLUME, init_container
from ...._core.manifests.job_pods import login_env, memory_share
from ...._core.manifests.labels import component_labels
from ...._core.manifests.parts import compact, container_ports, empty_dir, env, manifest
from ...._core.manifests.placement import placement
from ...._core.manifests.secrets import restart_annotations
from ...._spec.cluster import Cluster
from ...._spec.versions import Feature
from ...backups.manifests.binlog_folder import folder_in, in_folder
from ...backups.manifests.storage import (
    azure_credentials_env,
    ca_bundle,
    s3_credentials_env,
    verify_tls_env,
)
from ...backups.manifests.templates import storage_source

COMPONENT = "pitr"
_PORT = 8080
_PLACE_VARIABLES = ("S3_BUCKET_URL", "AZURE_CONTAINER_PATH")


def collector_objects(
    cluster: Cluster, lookup: Lookup, last_restore: str = "", folder: str = ""
) -> list[Object]:
    """The Deployment first. `last_restore` identifies the restore that the data came from."""
    settings = cluster.spec.backup
    if not settings.pitr.enabled or cluster.spec.pause:
        return []
    name, ours = names.workload(cluster, COMPONENT), component_labels(cluster, COMPONENT)
    storage = settings.storages[settings.pitr.storage_name]
    labels = storage.labels | ours
    # A selector cannot change, and Percona's operator once put the storage's labels in it.
    selector = dig(lookup(kinds.DEPLOYMENT, name), "spec", "selector", "matchLabels", default=ours)
    annotations = storage.annotations | restart_annotations(cluster, COMPONENT, lookup)
    metadata = {
        "name": name,
        "namespace": cluster.namespace,
        "labels": labels | selector,
        "annotations": annotations,
    }
    spec = {
        "replicas": 1,
        "selector": {"matchLabels": selector},
        "template": {
            "metadata": compact(metadata),
            "spec": _pod(cluster, labels, last_restore, folder),
        },
    }
    own_labels = {} if cluster.has(Feature.UNLABELLED_PITR) else labels
    objects = [manifest(cluster, kinds.DEPLOYMENT, name, own_labels, spec=spec)]
    if cluster.has(Feature.PITR_METRICS):
        service = {
            "type": "ClusterIP",
            "selector": ours,
            "ports": [{"name": "http", "port": _PORT}],
        }
        objects.append(manifest(cluster, kinds.SERVICE, name, {}, spec=service))
    return objects


def folder_of(pod: Object) -> str:
    """The one that this collector uploads to."""
    variables = (each for part in pod["spec"]["containers"] for each in part.get("env", []))
    places = (each.get("value", "") for each in variables if each["name"] in _PLACE_VARIABLES)
    return folder_in(next(places, ""))


def binlog_source_env(source: Object) -> list[Object]:
    """For a replay."""
    if source["storage_type"] == "azure":
        return _azure_env(source["azure"], "BINLOG_")
    s3 = source["s3"]
    return s3_credentials_env(s3, "BINLOG_") + env(
        BINLOG_S3_ENDPOINT=s3.get("endpointUrl", ""),
        BINLOG_S3_REGION=s3.get("region", ""),
        BINLOG_S3_BUCKET_URL=s3["bucket"],
        STORAGE_TYPE="s3",
    )


def _upload_env(source: Object) -> list[Object]:
    if source["storage_type"] == "azure":
        return _azure_env(source["azure"], "")
    s3 = source["s3"]
    place = env(S3_BUCKET_URL=s3["bucket"], DEFAULT_REGION=s3.get("region", ""), STORAGE_TYPE="s3")
    endpoint = env(**compact({"ENDPOINT": s3.get("endpointUrl")}))
    return s3_credentials_env(s3)[::-1] + place + endpoint


def _azure_env(azure: Object, prefix: str) -> list[Object]:
    values = {
        "STORAGE_CLASS": azure.get("storageClass", ""),
        "CONTAINER_PATH": azure["container"],
        "ENDPOINT": azure.get("endpointUrl", ""),
    }
    tuning = {"BLOCK_SIZE": azure.get("blockSize"), "CONCURRENCY": azure.get("concurrency")}
    values |= {key: value for key, value in tuning.items() if value}
    named = {f"{prefix}AZURE_{key}": value for key, value in values.items()}
    return azure_credentials_env(azure, prefix) + env(**named, STORAGE_TYPE="azure")


def _container(cluster: Cluster, source: Object, last_restore: str) -> Object:
    settings = cluster.spec.backup
    variables = _upload_env(source) + verify_tls_env(source)
    variables += login_env(cluster, cluster.spec.secrets_name) + env(
        COLLECT_SPAN_SEC=f"{settings.pitr.time_between_uploads:.2f}",
        BUFFER_SIZE=memory_share(settings.pitr.resources),
        TIMEOUT_SECONDS=f"{settings.pitr.timeout_seconds:.2f}",
    )
    ports = []
    if cluster.has(Feature.PITR_METRICS):
        # The cache goes by the binlogs' names, which start over after a restore.
        suffix = f"-{last_restore[:8]}" if last_restore else ""
        variables += env(GTID_CACHE_KEY=f"gtid-binlog-cache{suffix}.json")
        ports = container_ports({"metrics": _PORT})
    return {
        "name": COMPONENT,
        "image": settings.image,
        "imagePullPolicy": settings.image_pull_policy,
        "command": ["/opt/percona/pitr" if cluster.has(Feature.INIT_SCRIPTS) else "pitr"],
        "env": variables,
        "ports": ports,
        "resources": settings.pitr.resources,
    }


def _pod(cluster: Cluster, labels: dict[str, str], last_restore: str, folder: str) -> Object:
    settings = cluster.spec.backup
    storage = settings.storages[settings.pitr.storage_name]
    source = in_folder(storage_source(storage), folder)
    pod_volumes, mounts = [volumes.passwords_volume(cluster)], [volumes.PASSWORDS_MOUNT]
    init_containers = []
    if cluster.has(Feature.INIT_SCRIPTS):
        pod_volumes.append(empty_dir(BIN_VOLUME))
        mounts.append(BIN_MOUNT)
        init_containers.append(
            init_container(
                cluster,
                COMPONENT,
                pull_policy=settings.image_pull_policy,
                security_context=cluster.spec.pxc.container_security_context,
            )
        )
    ca_volumes, ca_mounts = ca_bundle(source)
    container = _container(cluster, source, last_restore) | {
        "securityContext": storage.container_security_context,
        "volumeMounts": mounts + ca_mounts,
    }
    pod = {
        "initContainers": init_containers,
        "containers": [compact(container)],
        "volumes": pod_volumes + ca_volumes,
        "imagePullSecrets": settings.image_pull_secrets,
        "serviceAccountName": settings.service_account_name,
        "securityContext": storage.pod_security_context,
    }
    return compact(pod) | placement(storage, labels)
