"""The labels that mark a cluster's objects and select its pods."""

from __future__ import annotations

from ..._spec.cluster import Cluster
from ..._spec.versions import Feature

NAME = "app.kubernetes.io/name"
INSTANCE = "app.kubernetes.io/instance"
COMPONENT = "app.kubernetes.io/component"
APPLICATION = "percona-xtradb-cluster"
RESTORE_COMPONENT = "restore"


def cluster_labels(cluster: Cluster) -> dict[str, str]:
    return {
        NAME: APPLICATION,
        INSTANCE: cluster.name,
        "app.kubernetes.io/managed-by": "percona-xtradb-cluster-operator",
        "app.kubernetes.io/part-of": APPLICATION,
    }


def component_labels(cluster: Cluster, component: str) -> dict[str, str]:
    return cluster_labels(cluster) | {COMPONENT: component}


def common_labels(cluster: Cluster, component: str | None = None) -> dict[str, str]:
    """For the objects that older versions left bare, such as ConfigMaps and certificates."""
    if not cluster.has(Feature.STANDARD_LABELS):
        return {}
    return component_labels(cluster, component) if component else cluster_labels(cluster)


def selector_labels(cluster: Cluster, component: str) -> dict[str, str]:
    """What a Service selects by."""
    labels = component_labels(cluster, component)
    if cluster.has(Feature.STANDARD_LABELS):
        return labels
    return {key: labels[key] for key in (NAME, INSTANCE, COMPONENT)}
