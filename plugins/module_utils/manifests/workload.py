"""What the StatefulSets of the members and of both proxies have in common."""

from __future__ import annotations

from collections.abc import Sequence

from .. import kinds
from ..kinds import Lookup
from ..objects import Object, name_of
from ..spec.cluster import Cluster
from ..spec.pod import PodSpec
from ..spec.problems import Problem, SpecError
from ..spec.versions import Feature
from . import names
from .labels import component_labels
from .parts import compact, env, env_from, manifest, mount
from .restart_triggers import restart_triggers
from .scheduling import scheduling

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
    _refuse_taken_names(cluster, component, pod_spec, claims)
    labels = component_labels(cluster, component)
    annotations = pod.annotations | restart_triggers(cluster, component, pod, lookup)
    if cluster.has(Feature.DEFAULT_CONTAINER):
        annotations["kubectl.kubernetes.io/default-container"] = component
    extra_volumes = [
        {
            "name": claim.name,
            "persistentVolumeClaim": compact(
                {"claimName": claim.claim_name, "readOnly": claim.read_only or None}
            ),
        }
        for claim in pod.extra_pvcs
    ]
    additions = {
        "containers": pod_spec["containers"] + pod.sidecars,
        "volumes": pod_spec["volumes"] + pod.sidecar_volumes + extra_volumes,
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
            "spec": pod_spec | compact(additions) | scheduling(pod, labels),
        },
        "volumeClaimTemplates": [*claims, *pod.sidecar_pvcs],
    }
    name = names.workload(cluster, component)
    return manifest(cluster, kinds.STATEFUL_SET, name, {}, spec=compact(spec))


def _refuse_taken_names(
    cluster: Cluster, component: str, pod_spec: Object, claims: Sequence[Object]
) -> None:
    """Percona's operator drops such an entry with no more than a line in its log."""
    pod = pod_settings(cluster, component)
    containers = {entry["name"] for entry in pod_spec["containers"] + pod_spec["initContainers"]}
    volumes = {entry["name"] for entry in pod_spec["volumes"]} | set(map(name_of, claims))
    problems = []
    for field, taken, given in (
        ("sidecars", containers, [entry.get("name") for entry in pod.sidecars]),
        ("sidecarVolumes", volumes, [entry.get("name") for entry in pod.sidecar_volumes]),
        ("sidecarPVCs", volumes, [name_of(claim) for claim in pod.sidecar_pvcs]),
        ("extraPVCs", volumes, [claim.name for claim in pod.extra_pvcs]),
    ):
        for index, name in enumerate(given):
            if name in taken:
                path = f"spec.{component}.{field}[{index}]"
                problems.append(Problem(path, f"the name {name} is already in use in the pod"))
            taken.add(name)
    if problems:
        raise SpecError(f"{kinds.CLUSTER.kind} {cluster.name}", problems)
