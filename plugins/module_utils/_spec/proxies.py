"""`spec.haproxy` and `spec.proxysql`."""

from __future__ import annotations

from typing import ClassVar

from .expose import ProxyExpose, ReplicasExpose, superseded
from .formats import ServiceType, TrafficPolicy
from .members import HAPROXY_ONLY
from .node import Node, Unsupported, setting
from .pod import PodSpec
from .versions import Feature


def _superseded_by(expose: str) -> dict[str, Unsupported]:
    return {
        "loadBalancerIP": superseded(f"{expose}.loadBalancerIP"),
        "loadBalancerSourceRanges": superseded(f"{expose}.loadBalancerSourceRanges"),
        "serviceAnnotations": superseded(f"{expose}.annotations"),
        "serviceLabels": superseded(f"{expose}.labels"),
    }


class ProxySpec(PodSpec):
    enabled: bool = setting(False, "Run this proxy. At most one of the two can be enabled.")
    service_type: ServiceType | None = setting(
        None, "Deprecated spelling of the main Service's `type`."
    )
    external_traffic_policy: TrafficPolicy | None = setting(
        None, "Deprecated spelling of the main Service's `externalTrafficPolicy`."
    )


class HealthCheck(Node):
    interval: int = setting(10000, "Milliseconds between checks of a member.", minimum=1000)
    fall: int = setting(2, "Failed checks in a row that take a member out.", minimum=1)
    rise: int = setting(1, "Passed checks in a row that bring it back.", minimum=1)


class HAProxySpec(ProxySpec):
    expose_primary: ProxyExpose = setting(ProxyExpose, "The Service that reaches the writer.")
    expose_replicas: ReplicasExpose = setting(
        ReplicasExpose, "The Service that spreads reads over the members."
    )
    health_check: HealthCheck | None = setting(
        None,
        "How HAProxy checks the members. With fast timings, `interval` defaults to 1000.",
        needs=Feature.HAPROXY_HEALTH_CHECK,
    )
    replicas_service_type: ServiceType | None = setting(
        None, "Deprecated spelling of exposeReplicas.type."
    )
    replicas_external_traffic_policy: TrafficPolicy | None = setting(
        None, "Deprecated spelling of exposeReplicas.externalTrafficPolicy."
    )

    unsupported: ClassVar = _superseded_by("exposePrimary") | {
        "volumeSpec": Unsupported("has no effect here: HAProxy keeps no data"),
        "replicasServiceEnabled": superseded("exposeReplicas.enabled", harmless=True),
        "replicasLoadBalancerIP": superseded("exposeReplicas.loadBalancerIP"),
        "replicasLoadBalancerSourceRanges": superseded("exposeReplicas.loadBalancerSourceRanges"),
        "replicasServiceAnnotations": superseded("exposeReplicas.annotations"),
        "replicasServiceLabels": superseded("exposeReplicas.labels"),
    }


class Scheduler(Node):
    enabled: bool = setting(
        False,
        "Let Percona's scheduler sort the members, not ProxySQL's own Galera support.",
        needs=Feature.PROXYSQL_SCHEDULER,
    )
    writer_is_also_reader: bool = setting(True, "Send reads to the writer too.")
    check_timeout_milliseconds: int = setting(2000, "Time for one check of a member.", minimum=0)
    ping_timeout_milliseconds: int = setting(1000, "Time to connect to a member.", minimum=0)
    node_check_interval_milliseconds: int = setting(2000, "Time between checks.", minimum=0)
    success_threshold: int = setting(1, "Passed checks that bring a member back.", minimum=0)
    failure_threshold: int = setting(3, "Failed checks that take a member out.", minimum=0)
    max_connections: int = setting(1000, "Connections from ProxySQL to a member.", minimum=0)


class ProxySQLSpec(ProxySpec):
    expose: ProxyExpose = setting(ProxyExpose, "The Service that reaches ProxySQL.")
    scheduler: Scheduler = setting(Scheduler, "The external scheduler.")

    unsupported: ClassVar = (
        _superseded_by("expose")
        | HAPROXY_ONLY
        | dict.fromkeys(
            ["readinessProbes", "livenessProbes", "readinessDelaySec", "livenessDelaySec"],
            Unsupported("has no effect here: ProxySQL's pods have no probes"),
        )
    )
