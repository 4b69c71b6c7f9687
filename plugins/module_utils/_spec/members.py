"""`spec.pxc`: the Galera members, and replication between clusters."""

from __future__ import annotations

from typing import ClassVar, Literal

from .expose import MemberExpose, superseded
from .node import REQUIRED, Node, Unsupported, setting
from .pod import PodSpec
from .versions import Feature

HAPROXY_ONLY = dict.fromkeys(
    [
        "replicasServiceType",
        "replicasExternalTrafficPolicy",
        "replicasServiceAnnotations",
        "replicasServiceLabels",
    ],
    Unsupported("has no effect here: only HAProxy has a replicas Service"),
)


class ReplicationSource(Node):
    host: str = setting(REQUIRED, "Name or address of a member of the source cluster.")
    port: int = setting(3306, "Its MySQL port.", minimum=0, maximum=65535)
    weight: int = setting(100, "The heaviest reachable source is used.", minimum=0, maximum=100)


class ChannelConfiguration(Node):
    source_retry_count: int = setting(3, "Attempts on one source before the next.", minimum=0)
    source_connect_retry: int = setting(60, "Seconds between attempts.", minimum=0)
    ssl: bool = setting(False, "Encrypt the channel. Needs `ca`.")
    ssl_skip_verify: bool = setting(False, "Do not check the source's name in its certificate.")
    ca: str = setting("", "Path, in the member's container, of the CA that signed the source.")


class ReplicationChannel(Node):
    name: str = setting(REQUIRED, "Name of the channel in MySQL.")
    is_source: bool = setting(False, "This cluster is the source, not the replica.")
    sources_list: list[ReplicationSource] = setting(list, "Where a replica reads from.")
    configuration: ChannelConfiguration = setting(ChannelConfiguration, "How a replica connects.")


class PXCSpec(PodSpec):
    grace_period: int = setting(600, "Seconds that a member gets to shut down.", minimum=0)
    auto_recovery: bool = setting(True, "Bring the cluster back after all members have crashed.")
    expose: MemberExpose = setting(MemberExpose, "Services that reach single members.")
    replication_channels: list[ReplicationChannel] = setting(
        list, "Asynchronous replication from or to another cluster."
    )
    mysql_allocator: Literal["jemalloc", "tcmalloc"] | None = setting(
        None, "Memory allocator to preload into mysqld.", needs=Feature.MYSQL_ALLOCATOR
    )

    unsupported: ClassVar = HAPROXY_ONLY | {
        "enabled": Unsupported("cannot be false: stop the members with spec.pause", True),
        "sidecarResources": Unsupported("has no effect here: set resources in each of sidecars"),
        "serviceType": superseded("expose.type"),
        "externalTrafficPolicy": superseded("expose.externalTrafficPolicy"),
        "loadBalancerSourceRanges": superseded("expose.loadBalancerSourceRanges"),
        "loadBalancerIP": MemberExpose.unsupported["loadBalancerIP"],
        "serviceAnnotations": superseded("expose.annotations"),
        "serviceLabels": superseded("expose.labels"),
    }
