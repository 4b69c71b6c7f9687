"""What the StatefulSets of the members and of both proxies have in common."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from ..._base import kinds
from ..._base.kinds import Lookup
from ..._base.objects import Object, name_of
from ..._spec.cluster import Cluster
from ..._spec.pod import PodSpec
from ..._spec.problems import Problem, invalid_cluster
from ..._spec.versions import Feature
from . import names
from .labels import common_labels, component_labels
from .parts import compact, env, env_from, manifest, mount
from .placement import placement
from .restart_triggers import restart_triggers

ROLLING_UPDATE = {"type": "RollingUpdate", "rollingUpdate": {"partition": 0}}
ON_DELETE = {"type": "OnDelete"}


def pod_settings(cluster: Cluster, component: str) -> PodSpec:
    spec = cluster.spec
    return {"pxc": spec.pxc, "haproxy": spec.haproxy, "proxysql": spec.proxysql}[component]


def main_container(pod: PodSpec, name: str, fields: Object) -> Object:
    extra_mounts = [
        mount(claim.name, claim.mount_path)
        | compact({"subPath": claim.sub_path, "readOnly": claim.read_only or None})
        for claim in pod.extra_pvcs
    ]
    common = {
        "name": name,
        "image": pod.image,
        "imagePullPolicy": pod.image_pull_policy,
        "envFrom": env_from(pod.env_vars_secret),
        "resources": pod.resources,
        "securityContext": pod.container_security_context,
        "lifecycle": compact(pod.lifecycle),
    }
    return compact(common | fields | {"volumeMounts": fields["volumeMounts"] + extra_mounts})


def probes(pod: PodSpec, *, readiness: str, liveness: str) -> Object:
    return {
        "readinessProbe": pod.readiness_probes | {"exec": {"command": [readiness]}},
        "livenessProbe": pod.liveness_probes | {"exec": {"command": [liveness]}},
    }


def probe_timeouts_env(pod: PodSpec) -> list[Object]:
    return env(
        LIVENESS_CHECK_TIMEOUT=pod.liveness_probes["timeoutSeconds"],
        READINESS_CHECK_TIMEOUT=pod.readiness_probes["timeoutSeconds"],
    )


def pod_annotations(cluster: Cluster, component: str, lookup: Lookup) -> dict[str, str]:
    pod = pod_settings(cluster, component)
    annotations = pod.annotations | restart_triggers(cluster, component, pod, lookup)
    if cluster.has(Feature.DEFAULT_CONTAINER):
        annotations["kubectl.kubernetes.io/default-container"] = component
    return annotations


def workload(
    cluster: Cluster,
    component: str,
    lookup: Lookup,
    pod_spec: Object,
    *,
    service: str,
    update_strategy: Object,
    claims: Sequence[Object] = (),
) -> Object:
    """The StatefulSet around a component's own containers and volumes, with the user's added."""
    pod = pod_settings(cluster, component)
    labels = component_labels(cluster, component)
    annotations = pod_annotations(cluster, component, lookup)
    volumes = _extended(pod_spec["volumes"], pod.sidecar_volumes)
    claims = _extended(claims, pod.sidecar_pvcs)
    taken = [volume["name"] for volume in volumes] + list(map(name_of, claims))
    additions = {
        "containers": _extended(pod_spec["containers"], pod.sidecars),
        "volumes": volumes + _extra_volumes(cluster, component, taken),
        "securityContext": pod.pod_security_context,
        "serviceAccountName": pod.service_account_name,
        "imagePullSecrets": pod.image_pull_secrets,
        "terminationGracePeriodSeconds": pod.grace_period,
    }
    spec = {
        "replicas": pod.size,
        "serviceName": service,
        "selector": {"matchLabels": labels},
        "updateStrategy": update_strategy,
        "template": {
            "metadata": {"labels": pod.labels | labels, "annotations": annotations},
            "spec": pod_spec | compact(additions) | placement(pod, labels),
        },
        "volumeClaimTemplates": claims,
    }
    name = names.workload(cluster, component)
    return manifest(cluster, kinds.STATEFUL_SET, name, {}, spec=compact(spec))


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


def _extended(own: Sequence[Object], given: Sequence[Object]) -> list[Object]:
    """An entry whose name is taken is left out, as by Percona's operator, and warned of."""
    named: dict[str, Object] = {}
    for entry in (*own, *given):
        named.setdefault(entry.get("name") or name_of(entry), entry)
    return list(named.values())


def _extra_volumes(cluster: Cluster, component: str, taken: Collection[str]) -> list[Object]:
    claims = pod_settings(cluster, component).extra_pvcs
    problems = [
        Problem(
            f"spec.{component}.extraPVCs[{index}].name", "is that of another of the pod's volumes"
        )
        for index, claim in enumerate(claims)
        if claim.name in taken
    ]
    if problems:
        raise invalid_cluster(cluster.name, *problems)
    return [
        {
            "name": claim.name,
            "persistentVolumeClaim": compact(
                {"claimName": claim.claim_name, "readOnly": claim.read_only or None}
            ),
        }
        for claim in claims
    ]
