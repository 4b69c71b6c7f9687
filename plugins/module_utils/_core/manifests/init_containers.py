"""The init containers that copy scripts from the init image into a pod."""

from __future__ import annotations

from ..._base.objects import Object
from ..._spec.cluster import Cluster
from ..._spec.pod import PodSpec
from ..._spec.versions import Feature
from .parts import compact, mount
from .volumes import DATA_PATH

BIN_VOLUME = "bin"
BIN_MOUNT = mount(BIN_VOLUME, "/opt/percona")


def init_container(
    cluster: Cluster,
    role: str,
    *,
    pull_policy: str,
    security_context: Object | None,
    target: Object | None = None,
) -> Object:
    init = cluster.spec.init_container
    return compact(
        {
            "name": f"{role}-init",
            "image": init.image,
            "imagePullPolicy": pull_policy,
            "command": [f"/{role}-init-entrypoint.sh"],
            "resources": init.resources,
            "securityContext": security_context,
            "volumeMounts": [target or BIN_MOUNT],
        }
    )


def init_security_context(cluster: Cluster, pod: PodSpec) -> Object | None:
    own = cluster.spec.init_container.container_security_context
    return pod.container_security_context if own is None else own


def pxc_init_container(cluster: Cluster, volume: str) -> Object:
    members = cluster.spec.pxc
    return init_container(
        cluster,
        "pxc",
        pull_policy=members.image_pull_policy,
        security_context=init_security_context(cluster, members),
        target=mount(volume, DATA_PATH),
    )


def proxy_init_containers(cluster: Cluster, component: str, proxy: PodSpec) -> list[Object]:
    containers = [pxc_init_container(cluster, BIN_VOLUME)]
    if cluster.has(Feature.INIT_SCRIPTS):
        containers.append(
            init_container(
                cluster,
                component,
                pull_policy=proxy.image_pull_policy,
                security_context=init_security_context(cluster, proxy),
            )
        )
    return containers
