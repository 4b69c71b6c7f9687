"""The PodDisruptionBudget of a component."""

from __future__ import annotations

from ..._base import kinds
from ..._base.objects import Object
from ..._spec.cluster import Cluster
from . import names
from .labels import common_labels, component_labels
from .parts import compact, manifest
from .workload import pod_settings


def disruption_budget(cluster: Cluster, component: str) -> Object:
    budget = pod_settings(cluster, component).pod_disruption_budget
    spec = {
        "maxUnavailable": budget.max_unavailable,
        "minAvailable": budget.min_available,
        "selector": {"matchLabels": component_labels(cluster, component)},
    }
    return manifest(
        cluster,
        kinds.DISRUPTION_BUDGET,
        names.workload(cluster, component),
        common_labels(cluster, component),
        spec=compact(spec),
    )
