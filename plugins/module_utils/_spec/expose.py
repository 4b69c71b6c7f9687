"""How a component is reached: the settings of its Services."""

from __future__ import annotations

from typing import ClassVar

from .formats import Address, Annotations, Labels, Network, ServiceType, TrafficPolicy
from .node import Node, Unsupported, setting
from .versions import Feature


def superseded(replacement: str, harmless: object = None) -> Unsupported:
    # Honouring it would change a live Service when a cluster is taken over.
    reason = f"has had no effect since crVersion 1.14: move it to {replacement}, or remove it"
    return Unsupported(reason, harmless)


class ServiceExpose(Node):
    type: ServiceType = setting("ClusterIP", "Type of the Service.")
    annotations: Annotations = setting(dict, "Annotations of the Service.")
    labels: Labels = setting(dict, "Extra labels of the Service.")
    external_traffic_policy: TrafficPolicy = setting(
        "Cluster",
        "Whether traffic to a NodePort or LoadBalancer may hop between nodes.",
    )
    internal_traffic_policy: TrafficPolicy | None = setting(
        None, "Whether traffic from inside Kubernetes may leave the client's node."
    )
    load_balancer_class: str = setting(
        "", "Load balancer implementation to use.", needs=Feature.LOAD_BALANCER_CLASS
    )
    load_balancer_ip: Address = setting(
        "", "Address to ask of the load balancer.", json="loadBalancerIP"
    )
    load_balancer_source_ranges: list[Network] = setting(
        list, "Networks that the load balancer lets in."
    )

    unsupported: ClassVar = {"trafficPolicy": superseded("externalTrafficPolicy")}


class ProxyExpose(ServiceExpose):
    unsupported: ClassVar = {
        "enabled": Unsupported("cannot be false: an enabled proxy always has this Service", True)
    }


class MemberExpose(ServiceExpose):
    enabled: bool = setting(False, "Give each member a Service of its own.")

    unsupported: ClassVar = {
        "loadBalancerIP": Unsupported("cannot be shared by the members' Services")
    }


class ReplicasExpose(ServiceExpose):
    enabled: bool = setting(
        False, "Create the Service. True only while all of exposeReplicas is left out."
    )
    only_readers: bool = setting(
        False, "Keep the writer out of the rotation.", needs=Feature.ONLY_READERS
    )
