"""The exporter beside each member, and the objects that point Prometheus at it."""

from __future__ import annotations

from ...._base import kinds
from ...._base.objects import Object
from ...._core.manifests import names
from ...._core.manifests.labels import component_labels
from ...._core.manifests.parts import container_ports, field_env, manifest, secret_env, unprivileged
from ...._spec.cluster import Cluster
from .rules import EXPORTER, prometheus_rule
from .toolbox import toolbox_objects

COMPONENT = "monitoring"
_PORT_NAME, _PORT = "mysqld-metrics", 9104


def exporter_containers(cluster: Cluster) -> list[Object]:
    """For the members' pods. It has no probe, so that it cannot make a member unready."""
    monitoring = cluster.spec.extensions.monitoring
    if not monitoring.enabled:
        return []
    # The admin port answers when max_connections is used up. It listens on the pod's address.
    arguments = ["--mysqld.address=$(POD_NAME):33062", "--mysqld.username=monitor"]
    if cluster.spec.tls.enabled:
        # For require_secure_transport. The connection never leaves the pod.
        arguments.append("--tls.insecure-skip-verify")
    return [
        {
            "name": EXPORTER,
            "image": monitoring.exporter.image,
            "imagePullPolicy": cluster.spec.pxc.image_pull_policy,
            "command": ["mysqld_exporter"],
            "args": arguments,
            "env": field_env(POD_NAME="metadata.name")
            + secret_env(names.internal_secret(cluster), MYSQLD_EXPORTER_PASSWORD="monitor"),
            "ports": container_ports({_PORT_NAME: _PORT}),
            "resources": monitoring.exporter.resources,
            "securityContext": unprivileged(cluster),
        }
    ]


def monitoring_objects(cluster: Cluster) -> list[Object]:
    monitoring = cluster.spec.extensions.monitoring
    labels = monitoring.labels | component_labels(cluster, COMPONENT)
    objects = []
    if monitoring.enabled:
        objects += [_service(cluster), _monitor(cluster, labels)]
        if monitoring.rules.enabled:
            objects.append(prometheus_rule(cluster, labels))
    return objects + toolbox_objects(cluster, component_labels(cluster, COMPONENT))


def _name(cluster: Cluster) -> str:
    return f"{names.workload(cluster, 'pxc')}-metrics"


def _service(cluster: Cluster) -> Object:
    spec = {
        "clusterIP": "None",
        # An unready member is the one whose metrics matter.
        "publishNotReadyAddresses": True,
        "selector": component_labels(cluster, "pxc"),
        "ports": [{"name": _PORT_NAME, "port": _PORT, "targetPort": _PORT_NAME}],
    }
    labels = component_labels(cluster, COMPONENT)
    return manifest(cluster, kinds.SERVICE, _name(cluster), labels, spec=spec)


def _monitor(cluster: Cluster, labels: dict[str, str]) -> Object:
    if cluster.spec.extensions.monitoring.monitor == kinds.POD_MONITOR.kind:
        kind, selected, endpoints = kinds.POD_MONITOR, "pxc", "podMetricsEndpoints"
    else:
        kind, selected, endpoints = kinds.SERVICE_MONITOR, COMPONENT, "endpoints"
    spec = {
        "selector": {"matchLabels": component_labels(cluster, selected)},
        endpoints: [{"port": _PORT_NAME}],
    }
    return manifest(cluster, kind, _name(cluster), labels, spec=spec)
