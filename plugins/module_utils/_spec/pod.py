"""What the members and the two proxies have in common."""

from __future__ import annotations

from typing import ClassVar, Literal

from . import kubernetes_types as k8s
from .formats import (
    Annotations,
    CountOrPercent,
    Image,
    Labels,
    MountPath,
    Name,
    PullPolicy,
    ShortName,
)
from .node import REQUIRED, Node, Unsupported, setting
from .versions import Feature

TopologyKey = Literal[
    "none",
    "kubernetes.io/hostname",
    "topology.kubernetes.io/zone",
    "topology.kubernetes.io/region",
    "failure-domain.beta.kubernetes.io/zone",
    "failure-domain.beta.kubernetes.io/region",
]


class VolumeSpec(Node):
    persistent_volume_claim: k8s.ClaimSpec | None = setting(
        None,
        "Claim to create, ReadWriteOnce by default. Wins over hostPath and emptyDir.",
    )
    host_path: k8s.HostPath | None = setting(None, "Directory on the node. Wins over emptyDir.")
    empty_dir: k8s.EmptyDir | None = setting(None, "Scratch space that is lost with the pod.")


class PodAffinity(Node):
    anti_affinity_topology_key: TopologyKey = setting(
        "kubernetes.io/hostname",
        "Node label whose value no two pods share, or `none`.",
    )
    advanced: k8s.Affinity | None = setting(None, "Complete affinity, used instead of the key.")


class DisruptionBudget(Node):
    max_unavailable: CountOrPercent | None = setting(
        None, "Pods that evictions may take down at once. 1 if the whole budget is left out."
    )
    min_available: CountOrPercent | None = setting(None, "Pods that evictions must leave running.")


class ExtraPVC(Node):
    name: ShortName = setting(REQUIRED, "Name of the volume in the pod.")
    claim_name: Name = setting(REQUIRED, "Existing claim to mount.")
    mount_path: MountPath = setting(REQUIRED, "Where the main container sees it.")
    sub_path: str = setting("", "Directory of the volume to mount instead of its root.")
    read_only: bool = setting(False, "Mount it read-only.")


class PodSpec(Node):
    size: int = setting(0, "Number of pods.", minimum=0)
    image: Image = setting("", "Image of the main container. Default: that of the crVersion.")
    image_pull_policy: PullPolicy = setting("Always", "When the pod's images are pulled.")
    image_pull_secrets: list[k8s.LocalReference] = setting(list, "Secrets for pulling images.")
    configuration: str = setting(
        "",
        "Text of the program's own configuration file. With a memory limit, it may hold "
        "arithmetic such as `{{ containerMemoryLimit * 3 / 4 }}`.",
    )
    env_vars_secret: Name = setting(
        "", "Secret of extra environment variables. Default: `<cluster>-env-vars-<component>`."
    )
    hook_script: str = setting("", "Shell script that runs before the main program starts.")
    resources: k8s.Resources = setting(dict, "Requests and limits of the main container.")
    sidecar_resources: k8s.Resources = setting(
        dict, "Requests and limits of the containers that follow the members."
    )
    volume_spec: VolumeSpec = setting(VolumeSpec, "Where the data directory lives.")
    extra_pvcs: list[ExtraPVC] = setting(
        list, "Existing claims to mount.", json="extraPVCs", needs=Feature.EXTRA_PVCS
    )

    annotations: Annotations = setting(dict, "Annotations of the pods.")
    labels: Labels = setting(dict, "Extra labels of the pods.")
    affinity: PodAffinity = setting(PodAffinity, "How pods are kept apart.")
    topology_spread_constraints: list[k8s.SpreadConstraint] = setting(
        list, "How pods are spread over the nodes."
    )
    node_selector: Labels = setting(dict, "Labels that a node must have.")
    tolerations: list[k8s.Toleration] = setting(list, "Taints that the pods put up with.")
    priority_class_name: Name = setting("", "PriorityClass of the pods.")
    scheduler_name: str = setting("", "Scheduler that places the pods.")
    runtime_class_name: Name = setting("", "RuntimeClass of the pods.")
    service_account_name: Name = setting("default", "ServiceAccount of the pods.")
    pod_security_context: k8s.PodSecurityContext | None = setting(
        None, "Security context of the pods. Default, but for HAProxy: group 1001."
    )
    container_security_context: k8s.SecurityContext | None = setting(
        None, "Security context of the containers."
    )
    pod_disruption_budget: DisruptionBudget = setting(DisruptionBudget, "Limit on evictions.")

    grace_period: int = setting(30, "Seconds that a pod gets to shut down.", minimum=0)
    lifecycle: k8s.Lifecycle = setting(dict, "Hooks of the main container.")
    readiness_probes: k8s.Probe = setting(
        dict, "Timing of the readiness probe. Defaults follow `extensions.timings`."
    )
    liveness_probes: k8s.Probe = setting(
        dict, "Timing of the liveness probe. Defaults follow `extensions.timings`."
    )
    readiness_delay_sec: int | None = setting(
        None, "Deprecated spelling of readinessProbes.initialDelaySeconds; it wins.", minimum=0
    )
    liveness_delay_sec: int | None = setting(
        None, "Deprecated spelling of livenessProbes.initialDelaySeconds; it wins.", minimum=0
    )

    sidecars: list[k8s.Container] = setting(list, "Extra containers.")
    sidecar_volumes: list[k8s.Volume] = setting(list, "Extra volumes for the sidecars.")
    sidecar_pvcs: list[k8s.Claim] = setting(
        list, "Extra claim templates for the sidecars.", json="sidecarPVCs"
    )

    ssl_secret_name: Name = setting("", "May only repeat spec.sslSecretName.")
    ssl_internal_secret_name: Name = setting("", "May only repeat spec.sslInternalSecretName.")
    vault_secret_name: Name = setting("", "May only repeat spec.vaultSecretName.")

    unsupported: ClassVar = {
        "forceUnsafeBootstrap": Unsupported(
            "has had no effect since crVersion 1.10: use spec.extensions.recovery", False
        )
    }
