"""The names of a cluster's objects, as Percona's operator gives them.

Secrets that the user may name (`secretsName`, `sslSecretName`, ...) are read from the spec.
"""

from __future__ import annotations

from ..._spec.cluster import Cluster


def workload(cluster: Cluster, component: str) -> str:
    """Shared by a component's StatefulSet, main Service, disruption budget and configuration."""
    return f"{cluster.name}-{component}"


def pod(cluster: Cluster, component: str, ordinal: int) -> str:
    return f"{workload(cluster, component)}-{ordinal}"


def data_claim(cluster: Cluster, ordinal: int) -> str:
    return f"datadir-{pod(cluster, 'pxc', ordinal)}"


def unready_service(cluster: Cluster, component: str) -> str:
    """The headless Service that lists a component's pods before they are Ready."""
    return f"{workload(cluster, component)}-unready"


def replicas_service(cluster: Cluster) -> str:
    return f"{workload(cluster, 'haproxy')}-replicas"


def internal_secret(cluster: Cluster) -> str:
    """Holds the passwords that are in force, which is what pods read."""
    return f"internal-{cluster.name}"


def mysql_init_secret(cluster: Cluster) -> str:
    return f"{cluster.name}-mysql-init"


def auto_tune_config(cluster: Cluster) -> str:
    return f"auto-{workload(cluster, 'pxc')}"


def hook_script(cluster: Cluster, component: str) -> str:
    return f"{workload(cluster, component)}-hookscript"
