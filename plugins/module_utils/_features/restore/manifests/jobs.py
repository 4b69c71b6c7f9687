"""Percona's Jobs of a restore, and its source pod. They work on the scratch claim."""

from __future__ import annotations

from ...._base import kinds
from ...._base.kinds import Lookup
from ...._base.objects import Object
from ...._core.manifests import names, volumes
from ...._core.manifests.init_containers import BIN_MOUNT, BIN_VOLUME, pxc_init_container
from ...._core.manifests.job_pods import (
    backup_container,
    job_pod,
    login_env,
    server_container,
    tools_init_container,
)
from ...._core.manifests.labels import RESTORE_COMPONENT, cluster_labels, component_labels
from ...._core.manifests.parts import (
    DATA_VOLUME,
    claim_volume,
    compact,
    empty_dir,
    env,
    literal,
    manifest,
)
from ...._core.manifests.volumes import CONFIG_MOUNT
from ...._spec.cluster import Cluster
from ...._spec.versions import Feature
from ...backups.manifests.download import claim_server, download_pod, stored_backup_env
from ...backups.manifests.scratch import scratch_claim_spec, staging_setup
from ...backups.manifests.setup import CONTAINER
from ...backups.manifests.storage import (
    ca_bundle,
    merged_env,
    options_env,
    storage_env,
    verify_tls_env,
)
from ...binlogs.manifests.collector import binlog_source_env
from ...binlogs.manifests.gap_marks import gap_check
from .plan import RESTORE_OF, Plan, object_name
from .survey import SURVEY, survey_arguments

JOB_NAME = "percona.com/restore-job-name"
_SERVICE_NAME = "percona.com/restore-svc-name"


def scratch_name(cluster: Cluster, plan: Plan) -> str:
    return object_name("restore", plan.uid[:8], cluster.name)


def scratch_claim(cluster: Cluster, plan: Plan, lookup: Lookup) -> Object:
    """For the restored data, and for the old data too if a member's volume cannot hold both."""
    labels = component_labels(cluster, RESTORE_COMPONENT) | {RESTORE_OF: plan.uid}
    spec = scratch_claim_spec(cluster, lookup, copies=2)
    return manifest(cluster, kinds.CLAIM, scratch_name(cluster, plan), labels, spec=spec)


def job(cluster: Cluster, plan: Plan, prefix: str, pod: Object, *, retries: int = 0) -> Object:
    """Suspended, so that it does nothing before it is on record."""
    name = object_name(prefix, plan.name, cluster.name)
    labels = _labels(cluster, plan) | {JOB_NAME: name}
    metadata = compact({"labels": labels, "annotations": cluster.spec.pxc.annotations})
    template = {"metadata": metadata, "spec": compact(pod)}
    spec = {"suspend": True, "backoffLimit": retries, "template": template}
    return manifest(cluster, kinds.JOB, name, labels, spec=spec)


def download_job(cluster: Cluster, plan: Plan, *, node: str = "", claim: str = "") -> Object:
    """The scratch volume is made where this runs, and must be where the first member's is.

    So it runs on that member's node or, while the member has none, names its claim unmounted.
    """
    setup = staging_setup(cluster, plan.resources)
    pod = download_pod(setup, plan.source, plan.options, _source_name(cluster, plan))
    pod["volumes"].append(claim_volume(DATA_VOLUME, scratch_name(cluster, plan)))
    if plan.check_gap_mark:
        check = gap_check(cluster, plan.source, plan.options, plan.resources)
        pod["initContainers"] = [check, *pod.get("initContainers", [])]
    if node:
        term = {"matchFields": [{"key": "metadata.name", "operator": "In", "values": [node]}]}
        required = {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [term]}}
        pod["affinity"] = {"nodeAffinity": required}
    elif claim:
        pod["volumes"].append(claim_volume("member", claim))
    return job(cluster, plan, "restore-job", pod, retries=1)


def source_objects(cluster: Cluster, plan: Plan) -> tuple[Object, Object]:
    """The pod that sends a backup on a claim, and its Service."""
    name, setup = _source_name(cluster, plan), staging_setup(cluster, plan.resources)
    container, volume = claim_server(setup, plan.source)
    pod = setup.pod | {"restartPolicy": "Always", "volumes": [volume, *setup.pod["volumes"]]}
    annotations = {}
    if storage := cluster.spec.backup.storages.get(plan.source.get("storageName", "")):
        # Its volume is wherever the storage's Jobs run.
        annotations = storage.annotations
        container["securityContext"] = storage.container_security_context
        pod |= {
            "securityContext": storage.pod_security_context,
            "affinity": storage.affinity,
            "nodeSelector": storage.node_selector,
            "tolerations": storage.tolerations,
            "schedulerName": storage.scheduler_name,
            "priorityClassName": storage.priority_class_name,
            "runtimeClassName": storage.runtime_class_name,
        }
    pod["containers"] = [compact(container)]
    selector = cluster_labels(cluster) | {_SERVICE_NAME: name}
    service = {
        "selector": selector,
        "ports": [{"name": "ncat", "port": 3307}],
        "clusterIP": "None" if plan.headless else "",
    }
    labels = _labels(cluster, plan) | selector
    return (
        manifest(cluster, kinds.POD, name, labels, annotations, spec=compact(pod)),
        manifest(cluster, kinds.SERVICE, name, labels, spec=compact(service)),
    )


def prepare_job(cluster: Cluster, plan: Plan, lookup: Lookup) -> Object:
    container = server_container(cluster) | {
        "name": "mysqld",
        "command": [f"{volumes.DATA_PATH}/prepare_restored_cluster.sh"],
        "volumeMounts": [
            volumes.DATA_MOUNT,
            CONFIG_MOUNT,
            volumes.PASSWORDS_MOUNT,
            volumes.VAULT_MOUNT,
            *volumes.tls_mounts("/etc/mysql"),
        ],
    }
    pod = job_pod(cluster) | {
        "initContainers": [pxc_init_container(cluster, DATA_VOLUME)],
        "containers": [container],
        "volumes": [
            claim_volume(DATA_VOLUME, scratch_name(cluster, plan)),
            volumes.configuration_volume(cluster, "pxc", CONFIG_MOUNT["name"], lookup),
            volumes.passwords_volume(cluster),
            volumes.vault_volume(cluster),
            *volumes.tls_volumes(cluster),
        ],
    }
    return job(cluster, plan, "prepare-job", pod, retries=1)


def replay_job(cluster: Cluster, plan: Plan) -> Object:
    """Never retried: a second attempt would apply some transactions twice."""
    target, binlogs = plan.target or {}, plan.binlogs or {}
    point = env(
        PITR_GTID=literal(target["gtid"]),
        PITR_DATE=target["date"],
        PITR_RECOVERY_TYPE=target["type"],
    )
    verification, pod_volumes, mounts = _trust(plan)
    pod, program = job_pod(cluster), "pitr"
    if cluster.has(Feature.INIT_SCRIPTS):
        pod["initContainers"], program = (
            [tools_init_container(cluster, "pitr")],
            "/opt/percona/pitr",
        )
        pod_volumes.append(empty_dir(BIN_VOLUME))
        mounts.append(BIN_MOUNT)
    container = backup_container(cluster, plan.resources) | {
        "name": CONTAINER,
        "command": [program, "recover"],
        "env": merged_env(
            login_env(cluster, names.internal_secret(cluster)) + point,
            stored_backup_env(plan.source) + binlog_source_env(binlogs),
            verification,
            options_env(plan.options),
        ),
        "volumeMounts": mounts,
    }
    pod |= {"containers": [compact(container)], "volumes": pod_volumes}
    return job(cluster, plan, "pitr-job", pod)


def survey_job(cluster: Cluster, plan: Plan, prefix: str, until: int | None) -> Object:
    """Prints what the stores hold for a replay up to that time, or to the end."""
    binlogs, (verification, pod_volumes, mounts) = plan.binlogs or {}, _trust(plan)
    arguments = [SURVEY, "survey", *survey_arguments(plan.source, binlogs, until)]
    container = backup_container(cluster, plan.resources) | {
        "name": CONTAINER,
        "command": ["bash", "-c", *map(literal, arguments)],
        "env": merged_env(
            storage_env(plan.source) + binlog_source_env(binlogs),
            verification,
            options_env(plan.options),
        ),
        "volumeMounts": mounts,
    }
    pod = job_pod(cluster) | {"containers": [compact(container)], "volumes": pod_volumes}
    return job(cluster, plan, prefix, pod, retries=1)


def _trust(plan: Plan) -> tuple[list[Object], list[Object], list[Object]]:
    """Variables, volumes and mounts. One switch and one CA serve both storages."""
    binlogs = plan.binlogs or {}
    unverified = binlogs if binlogs.get("verifyTLS") is False else plan.source
    pod_volumes, mounts = max(ca_bundle(plan.source), ca_bundle(binlogs), key=lambda ca: len(ca[0]))
    return verify_tls_env(unverified), pod_volumes, mounts


def _source_name(cluster: Cluster, plan: Plan) -> str:
    return object_name("restore-src", plan.name, cluster.name)


def _labels(cluster: Cluster, plan: Plan) -> dict[str, str]:
    storage = cluster.spec.backup.storages.get(plan.source.get("storageName", ""))
    given = storage.labels if storage else {}
    if not cluster.has(Feature.STANDARD_LABELS):
        given = given | cluster.spec.pxc.labels
    return given | cluster_labels(cluster) | {RESTORE_OF: plan.uid}
