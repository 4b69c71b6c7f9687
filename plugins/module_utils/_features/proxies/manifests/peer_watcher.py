"""The sidecar that rewrites a proxy's configuration whenever a Service's pods change."""

from __future__ import annotations

from ...._base.objects import Object
from ...._core.manifests.parts import compact, env_from
from ...._core.manifests.workload import pod_settings
from ...._spec.cluster import Cluster
from ...._spec.versions import Feature


def peer_watcher(cluster: Cluster, proxy: str, watched: str, fields: Object) -> Object:
    """`watched` is pxc or proxysql; `fields` name its Service in the variable <WATCHED>_SERVICE."""
    pod = pod_settings(cluster, proxy)
    if cluster.has(Feature.INIT_SCRIPTS):
        directory, script = "/opt/percona", f"{proxy}_add_{watched}_nodes.sh"
    else:
        directory, script = "/usr/bin", f"add_{watched}_nodes.sh"
    arguments = [
        f"{directory}/peer-list",
        f"-on-change={directory}/{script}",
        f"-service=$({watched.upper()}_SERVICE)",
    ]
    if cluster.has(Feature.PEER_LIST_PROTOCOL):
        arguments.append("-protocol=$(PEER_LIST_SRV_PROTOCOL)")
    common = {
        "name": f"{watched}-monit",
        "image": pod.image,
        "imagePullPolicy": pod.image_pull_policy,
        "args": arguments,
        "envFrom": env_from(pod.env_vars_secret),
        "resources": pod.sidecar_resources,
    }
    return compact(common | fields)
