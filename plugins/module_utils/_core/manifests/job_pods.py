"""What the pods and the scratch volumes of restores and drills take from the cluster's spec."""

from __future__ import annotations

from ..._base import kinds
from ..._base.kinds import Lookup
from ..._base.objects import Object, dig
from ..._features.backups.manifests.download import StagingSetup
from ..._spec.cluster import Cluster
from ..._spec.quantity import canonical_quantity, parse_quantity
from ..._spec.versions import Feature
from . import names, volumes
from .init_containers import BIN_MOUNT, BIN_VOLUME, init_container
from .parts import compact, empty_dir, env, secret_env

_MOST_MEMORY = 2_000_000_000


def job_pod(cluster: Cluster) -> Object:
    """On the members' nodes, but free of their rules against sharing one: they may be running."""
    members = cluster.spec.pxc
    pull_secrets = [*cluster.spec.backup.image_pull_secrets, *members.image_pull_secrets]
    return compact(
        {
            "restartPolicy": "Never",
            "terminationGracePeriodSeconds": 2,
            "serviceAccountName": members.service_account_name,
            "imagePullSecrets": list({entry["name"]: entry for entry in pull_secrets}.values()),
            "securityContext": members.pod_security_context,
            "affinity": compact({"nodeAffinity": dig(members.affinity.advanced, "nodeAffinity")}),
            "nodeSelector": members.node_selector,
            "tolerations": members.tolerations,
            "schedulerName": members.scheduler_name,
            "priorityClassName": members.priority_class_name,
            "runtimeClassName": members.runtime_class_name,
        }
    )


def backup_container(cluster: Cluster, resources: Object) -> Object:
    return compact(
        {
            "image": cluster.spec.backup.image,
            "imagePullPolicy": cluster.spec.backup.image_pull_policy,
            "securityContext": cluster.spec.pxc.container_security_context,
            "resources": resources,
        }
    )


def server_container(cluster: Cluster) -> Object:
    """With a member's limits but not its requests, for which its node has no room twice."""
    members = cluster.spec.pxc
    resources = {
        "requests": {"cpu": "10m", "memory": "64Mi"},
        "limits": members.resources.get("limits"),
    }
    return compact(
        {
            "image": members.image,
            "imagePullPolicy": members.image_pull_policy,
            "securityContext": members.container_security_context,
            "resources": compact(resources),
        }
    )


def tools_init_container(cluster: Cluster, role: str) -> Object:
    return init_container(
        cluster,
        role,
        pull_policy=cluster.spec.backup.image_pull_policy,
        security_context=cluster.spec.pxc.container_security_context,
    )


def login_env(cluster: Cluster, secret: str) -> list[Object]:
    account = env(PXC_SERVICE=names.workload(cluster, "pxc"), PXC_USER="xtrabackup")
    return account + secret_env(secret, PXC_PASS="xtrabackup")


def memory_share(resources: Object) -> int:
    """Three quarters of a container's memory, rounded as by Percona's operator; 0 if unknown."""
    memory = dig(resources, "limits", "memory") or dig(resources, "requests", "memory") or "0"
    return int(parse_quantity(memory)) // 100 * 75


def staging_setup(cluster: Cluster, resources: Object) -> StagingSetup:
    pod = job_pod(cluster)
    pod["volumes"] = [*volumes.tls_volumes(cluster), volumes.vault_volume(cluster)]
    mounts = [*volumes.tls_mounts("/etc/mysql"), volumes.VAULT_MOUNT]
    if cluster.has(Feature.BACKUP_SCRIPTS):
        pod["initContainers"] = [tools_init_container(cluster, "backup")]
        pod["volumes"].append(empty_dir(BIN_VOLUME))
        mounts.append(BIN_MOUNT)
    memory = memory_share(resources)
    return StagingSetup(
        pod=pod,
        container=backup_container(cluster, resources) | {"volumeMounts": mounts},
        scripts="/opt/percona/backup/" if cluster.has(Feature.BACKUP_SCRIPTS) else "",
        login=login_env(cluster, names.internal_secret(cluster)),
        memory="2GB" if memory > _MOST_MEMORY else str(memory or "100MB"),
    )


def scratch_claim_spec(cluster: Cluster, lookup: Lookup, copies: int) -> Object:
    """Room for that many copies of a member's volume, which may have outgrown the spec."""
    settings = cluster.spec.extensions.restore
    declared = cluster.spec.pxc.volume_spec.persistent_volume_claim or {}
    live = dig(lookup(kinds.CLAIM, names.data_claim(cluster, 0)), "spec")
    sizes = (dig(spec, "resources", "requests", "storage") for spec in (declared, live))
    mebibytes = -(-int(max(parse_quantity(size or "1Mi") for size in sizes)) // 2**20)
    size = canonical_quantity(settings.scratch_size or f"{mebibytes * copies}Mi")
    return compact(
        {
            "accessModes": ["ReadWriteOnce"],
            "storageClassName": settings.scratch_storage_class or declared.get("storageClassName"),
            "resources": {"requests": {"storage": size}},
        }
    )
