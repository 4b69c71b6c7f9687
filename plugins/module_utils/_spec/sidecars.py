"""The containers that Percona's images add to a pod: init, PMM and the log collector."""

from __future__ import annotations

from . import kubernetes_types as k8s
from .formats import Image, Name, PullPolicy
from .node import Node, setting
from .versions import Feature


class InitContainerSpec(Node):
    image: Image = setting(
        "",
        "Image that holds the pods' scripts. Default: Percona's operator of the crVersion.",
    )
    resources: k8s.Resources = setting(
        {"limits": {"cpu": "50m", "memory": "50M"}}, "Requests and limits of init containers."
    )
    container_security_context: k8s.SecurityContext | None = setting(
        None,
        "Security context of init containers, instead of their component's.",
        needs=Feature.INIT_SECURITY_CONTEXT,
    )


class SidecarSpec(Node):
    enabled: bool = setting(False, "Add it to the pods.")
    image: Image = setting("", "Its image. Default: that of the crVersion.")
    image_pull_policy: PullPolicy = setting("Always", "When the image is pulled.")
    resources: k8s.Resources = setting(dict, "Its requests and limits.")
    container_security_context: k8s.SecurityContext | None = setting(None, "Its security context.")
    runtime_class_name: Name = setting(
        "", "May only repeat pxc.runtimeClassName, since a pod has one runtime."
    )


class LogCollectorSpec(SidecarSpec):
    configuration: str = setting("", "Extra Fluent Bit configuration.")
    hook_script: str = setting("", "Shell script that runs before Fluent Bit starts.")


class PMMSpec(SidecarSpec):
    server_host: str = setting("", "Address of the PMM server.")
    server_user: str = setting("", "Account on a PMM 2 server, when no API key is used.")
    custom_cluster_name: str = setting(
        "", "Name of the cluster in PMM.", needs=Feature.PMM_CLUSTER_NAME
    )
    pxc_params: str = setting("", "Extra arguments of `pmm-admin add mysql`.")
    proxysql_params: str = setting("", "Extra arguments of `pmm-admin add proxysql`.")
    readiness_probes: k8s.Probe | None = setting(
        None, "Readiness probe of the client.", needs=Feature.PMM_PROBES
    )
    liveness_probes: k8s.Probe | None = setting(
        None, "Liveness probe of the client.", needs=Feature.PMM_PROBES
    )
