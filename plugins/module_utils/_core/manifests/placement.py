"""Where the pods of a component, or those that use a storage, may run."""

from __future__ import annotations

from ..._base.objects import Object
from ..._spec.pod import PodSpec
from ..._spec.storages import Storage
from .parts import compact


def placement(pod: PodSpec | Storage, labels: dict[str, str]) -> Object:
    """The fields of a pod spec that place it. `labels` select the pods to keep it apart from."""
    spread = [_completed(constraint, labels) for constraint in pod.topology_spread_constraints]
    return compact(
        {
            "affinity": _affinity(pod, labels) if isinstance(pod, PodSpec) else pod.affinity,
            "topologySpreadConstraints": spread,
            "nodeSelector": pod.node_selector,
            "tolerations": pod.tolerations,
            "schedulerName": pod.scheduler_name,
            "priorityClassName": pod.priority_class_name,
            "runtimeClassName": pod.runtime_class_name,
        }
    )


def _completed(constraint: Object, labels: dict[str, str]) -> Object:
    defaults: Object = {
        "maxSkew": 1,
        "topologyKey": "kubernetes.io/hostname",
        "whenUnsatisfiable": "ScheduleAnyway",
    }
    if constraint.get("labelSelector") is None and constraint.get("matchLabelKeys") is None:
        defaults["labelSelector"] = {"matchLabels": labels}
    return constraint | {key: constraint.get(key) or value for key, value in defaults.items()}


def _affinity(pod: PodSpec, labels: dict[str, str]) -> Object | None:
    if pod.affinity.advanced is not None:
        return pod.affinity.advanced
    key = pod.affinity.anti_affinity_topology_key
    if key == "none":
        return None
    term = {"labelSelector": {"matchLabels": labels}, "topologyKey": key}
    return {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}
