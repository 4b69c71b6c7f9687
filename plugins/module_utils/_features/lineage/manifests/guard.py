"""A script that keeps a member from starting the cluster on empty or older data.

By the container contract a member with no peers starts a cluster if it has no data, no Galera
state, or a state that was once the newest. The others are then overwritten from it. This happens
with no operator running, so the guard has to be in the pod. It runs as an init container, where
a long wait fails no probe, and again before the entrypoint, whose container restarts on its own.
"""

from __future__ import annotations

from ...._base import kinds
from ...._base.kinds import Lookup
from ...._base.objects import Object, dig
from ...._core.decisions.crash_report import GUARD_CONTAINER
from ...._core.manifests import names
from ...._core.manifests.hashes import cluster_hash
from ...._core.manifests.labels import cluster_labels
from ...._core.manifests.parts import env, manifest, mount
from ...._core.manifests.volumes import DATA_MOUNT, has_ephemeral_data
from ...._spec.cluster import Cluster
from ..script_texts import GUARD

_VOLUME = "history"
_MOUNT = mount(_VOLUME, "/etc/founding-guard") | {"readOnly": True}


def history_name(cluster: Cluster) -> str:
    return f"{names.workload(cluster, 'pxc')}-history"


def permit_name(cluster: Cluster) -> str:
    return f"{names.workload(cluster, 'pxc')}-founding"


def founding_permit(cluster: Cluster) -> Object:
    """Lets the first member start a new cluster on an empty volume."""
    data = {"founder": names.pod(cluster, "pxc", 0)}
    name, labels = permit_name(cluster), cluster_labels(cluster)
    return manifest(cluster, kinds.CONFIG_MAP, name, labels, data=data)


def with_founding_guard(cluster: Cluster, pod_spec: Object) -> Object:
    if not cluster.spec.extensions.founding_guard or has_ephemeral_data(pod_spec):
        return pod_spec
    server = _server(pod_spec)
    shared = ("image", "imagePullPolicy", "resources", "securityContext")
    guard = {key: server[key] for key in shared if key in server} | {
        "name": GUARD_CONTAINER,
        "command": ["bash", "-c", GUARD],
        "env": env(PXC_SERVICE=names.unready_service(cluster, "pxc")),
        "volumeMounts": [DATA_MOUNT, _MOUNT],
    }
    sources = [
        {"configMap": {"name": name, "optional": True}}
        for name in (history_name(cluster), permit_name(cluster))
    ]
    history = {"name": _VOLUME, "projected": {"sources": sources}}
    return _with_server(pod_spec, _behind(guard, server)) | {
        "initContainers": [*pod_spec.get("initContainers", []), guard],
        "volumes": [*pod_spec.get("volumes", []), history],
    }


def guard_in(pod_spec: Object) -> Object | None:
    entries = pod_spec.get("initContainers", [])
    return next((entry for entry in entries if entry["name"] == GUARD_CONTAINER), None)


def with_guard_of(running: Object, pod_spec: Object) -> Object:
    """The pod as it would be with the guard that running pods have, which may be none."""
    theirs = guard_in(running)
    kept = theirs and {key: theirs[key] for key in ("command", "env", "volumeMounts")}
    guards = [
        entry | kept if kept and entry["name"] == GUARD_CONTAINER else entry
        for entry in pod_spec["initContainers"]
        if kept or entry["name"] != GUARD_CONTAINER
    ]
    mounted = next((v for v in running.get("volumes", []) if v["name"] == _VOLUME), None)
    volumes = [mounted if v["name"] == _VOLUME else v for v in pod_spec["volumes"]]
    server = _unguarded(_server(pod_spec))
    if theirs and _MOUNT in _server(running).get("volumeMounts", []):
        server = _behind(theirs, server)
    changed = {"initContainers": guards, "volumes": list(filter(None, volumes))}
    return _with_server(pod_spec, server) | changed


def cluster_hash_of(cluster: Cluster, lookup: Lookup) -> str:
    """It stays with the data when the resource is made again."""
    record = lookup(kinds.CONFIG_MAP, history_name(cluster))
    return str(dig(record, "data", "clusterHash") or cluster_hash(cluster.uid))


def _server(pod_spec: Object) -> Object:
    server: Object = next(entry for entry in pod_spec["containers"] if entry["name"] == "pxc")
    return server


def _with_server(pod_spec: Object, server: Object) -> Object:
    containers = [server if entry["name"] == "pxc" else entry for entry in pod_spec["containers"]]
    return pod_spec | {"containers": containers}


def _behind(guard: Object, server: Object) -> Object:
    command = [*guard["command"], GUARD_CONTAINER, *server["command"]]
    return server | {"command": command, "volumeMounts": [_MOUNT, *server["volumeMounts"]]}


def _unguarded(server: Object) -> Object:
    command = server["command"][server["command"].index(GUARD_CONTAINER) + 1 :]
    mounts = [entry for entry in server["volumeMounts"] if entry != _MOUNT]
    return server | {"command": command, "volumeMounts": mounts}
