"""The small pieces that every manifest is put together from."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ..._base.kinds import Kind
from ..._base.objects import Object

_NOBODY = 65534
DATA_VOLUME = "datadir"

# Scheduled backups run this file where the spec's libraries are not installed.
if TYPE_CHECKING:
    from ..._spec.cluster import Cluster
    from ..._spec.sidecars import SidecarSpec


def compact(fields: Mapping[str, Any]) -> Object:
    """Without the fields that are unset or empty, as the API server would store them."""
    return {key: value for key, value in fields.items() if value not in (None, "", [], {}, ())}


def manifest(
    cluster: Cluster,
    kind: Kind,
    name: str,
    labels: Mapping[str, str],
    annotations: Mapping[str, str] | None = None,
    **body: Any,
) -> Object:
    metadata = {
        "name": name,
        "namespace": cluster.namespace,
        "labels": dict(labels),
        "annotations": dict(annotations or {}),
    }
    return {"apiVersion": kind.api_version, "kind": kind.kind, "metadata": compact(metadata)} | body


def sidecar(settings: SidecarSpec, name: str, fields: Object) -> Object:
    common = {
        "name": name,
        "image": settings.image,
        "imagePullPolicy": settings.image_pull_policy,
        "resources": settings.resources,
        "securityContext": settings.container_security_context,
    }
    return compact(common | fields)


def env(**values: object) -> list[Object]:
    """Plain variables, in the order given."""
    return [compact({"name": name, "value": str(value)}) for name, value in values.items()]


def secret_env(secret: str, **keys: str) -> list[Object]:
    """Variables read from keys of one Secret."""
    return [
        {"name": name, "valueFrom": {"secretKeyRef": {"name": secret, "key": key}}}
        for name, key in keys.items()
    ]


def field_env(**paths: str) -> list[Object]:
    """Variables read from fields of the pod."""
    return [
        {"name": name, "valueFrom": {"fieldRef": {"apiVersion": "v1", "fieldPath": path}}}
        for name, path in paths.items()
    ]


def env_from(secret: str) -> list[Object]:
    """All the variables of a Secret that need not exist."""
    return [{"secretRef": {"name": secret, "optional": True}}]


def container_ports(ports: Mapping[str, int]) -> list[Object]:
    return [{"name": name, "containerPort": port} for name, port in ports.items()]


def mount(volume: str, path: str) -> Object:
    return {"name": volume, "mountPath": path}


def empty_dir(name: str) -> Object:
    return {"name": name, "emptyDir": {}}


def secret_volume(name: str, secret: str, *, optional: bool) -> Object:
    return {"name": name, "secret": {"secretName": secret, "optional": optional}}


def config_map_volume(name: str, config_map: str) -> Object:
    return {"name": name, "configMap": {"name": config_map, "optional": True}}


def claim_volume(name: str, claim: str) -> Object:
    return {"name": name, "persistentVolumeClaim": {"claimName": claim}}


def literal(text: str) -> str:
    """For a command or a variable's value, in which the kubelet would expand $(NAME)."""
    return text.replace("$", "$$")


def unprivileged(cluster: Cluster, user: int = _NOBODY) -> Object:
    """Meets the `restricted` Pod Security Standard. OpenShift picks the user itself."""
    return {
        "allowPrivilegeEscalation": False,
        "capabilities": {"drop": ["ALL"]},
        "readOnlyRootFilesystem": True,
        "runAsNonRoot": True,
        "seccompProfile": {"type": "RuntimeDefault"},
    } | ({} if cluster.spec.platform == "openshift" else {"runAsUser": user})
