"""The rules that hold within the members' or a proxy's settings."""

from __future__ import annotations

from collections.abc import Iterator

from .._base.objects import dig
from .cluster_spec import ClusterSpec
from .expose import ServiceExpose
from .pod import PodSpec, VolumeSpec
from .problems import Problem, repeated
from .quantity import parse_quantity

_ACCESS_MODES = ("ReadWriteOnce", "ReadWriteOncePod", "ReadWriteMany", "ReadOnlyMany")


def pod_problems(
    spec: ClusterSpec, component: str, pod: PodSpec, **services: ServiceExpose
) -> Iterator[Problem]:
    path = f"spec.{component}"
    if "volumeSpec" not in pod.unsupported:
        yield from volume_problems(f"{path}.volumeSpec", pod.volume_spec)
    budget = pod.pod_disruption_budget
    if budget.min_available is not None and budget.max_unavailable is not None:
        yield Problem(
            f"{path}.podDisruptionBudget", "takes minAvailable or maxUnavailable, not both"
        )
    for attribute in ("ssl_secret_name", "ssl_internal_secret_name", "vault_secret_name"):
        if getattr(pod, attribute) != getattr(spec, attribute):
            name = pod.settings[attribute].json
            yield Problem(f"{path}.{name}", f"has no effect here: set spec.{name}")
    for name, expose in services.items():
        for attribute, setting in expose.settings.items():
            for_balancer = attribute.startswith("load_balancer_") and getattr(expose, attribute)
            if for_balancer and expose.type != "LoadBalancer":
                service = f"{path}.{name}"
                yield Problem(
                    f"{service}.{setting.json}", "needs type LoadBalancer", f"{service}.type"
                )
    yield from _probes(path, pod)
    yield from _additions(path, pod)


def volume_problems(path: str, volume: VolumeSpec) -> Iterator[Problem]:
    claim = volume.persistent_volume_claim
    if claim is None:
        if volume.host_path is None and volume.empty_dir is None:
            yield Problem(path, "needs one of persistentVolumeClaim, hostPath and emptyDir")
        return
    path += ".persistentVolumeClaim"
    if parse_quantity(dig(claim, "resources", "requests", "storage", default=0)) <= 0:
        yield Problem(f"{path}.resources.requests.storage", "is required, and must be above zero")
    if not set(claim["accessModes"]) <= set(_ACCESS_MODES):
        yield Problem(f"{path}.accessModes", f"may hold only {', '.join(_ACCESS_MODES)}")


def _probes(path: str, pod: PodSpec) -> Iterator[Problem]:
    probes = {"readinessProbes": pod.readiness_probes, "livenessProbes": pod.liveness_probes}
    for name, probe in probes.items():
        for handler in ("exec", "httpGet", "tcpSocket", "grpc"):
            if handler in probe:
                yield Problem(f"{path}.{name}.{handler}", "cannot replace the image's own check")
    if pod.liveness_probes.get("successThreshold", 1) != 1:
        yield Problem(f"{path}.livenessProbes.successThreshold", "must be 1")


def _additions(path: str, pod: PodSpec) -> Iterator[Problem]:
    yield from repeated(f"{path}.sidecars", "name", [each["name"] for each in pod.sidecars])
    for index, sidecar in enumerate(pod.sidecars):
        if not sidecar.get("image"):
            yield Problem(f"{path}.sidecars[{index}].image", "is required")
    volumes = [volume["name"] for volume in pod.sidecar_volumes]
    yield from repeated(f"{path}.sidecarVolumes", "name", volumes)
    claims = [dig(claim, "metadata", "name", default="") for claim in pod.sidecar_pvcs]
    yield from repeated(f"{path}.sidecarPVCs", "metadata.name", claims)
    if "" in claims:
        yield Problem(f"{path}.sidecarPVCs[{claims.index('')}].metadata.name", "is required")
    extra = f"{path}.extraPVCs"
    yield from repeated(extra, "name", [claim.name for claim in pod.extra_pvcs])
    yield from repeated(extra, "claimName", [claim.claim_name for claim in pod.extra_pvcs])
    yield from repeated(extra, "mountPath", [claim.mount_path for claim in pod.extra_pvcs])
