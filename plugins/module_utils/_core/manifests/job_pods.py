"""What the pods of Jobs that work on the data take from the cluster's spec."""

from __future__ import annotations

from ..._base.objects import Object, dig
from ..._spec.cluster import Cluster
from ..._spec.quantity import parse_quantity
from . import names
from .init_containers import init_container
from .parts import compact, env, secret_env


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
