"""An init container that keeps an empty member from founding a second, empty cluster.

By the container contract a member with no data and no peers founds a cluster, and members that
return with data are then overwritten from it. This holds with no operator running, so the guard
has to be in the pod.
"""

from __future__ import annotations

from ..objects import Object
from ..spec.cluster import Cluster
from . import names
from .parts import config_map_volume, env, mount
from .volumes import DATA_MOUNT, DATA_VOLUME

CONTAINER = "founding-guard"
HOLDING = "holding back: this volume has no data, but the cluster has had some"

# A copy that is behind the record loses its right to start alone, and waits for a recovery instead.
_SCRIPT = f"""cd /var/lib/mysql
if test -e /history/seqno && grep -qs '^safe_to_bootstrap: 1' grastate.dat; then
  grep -qFf /history/uuid grastate.dat &&
    test "$(sed -n 's/^seqno: *//p' grastate.dat)" -ge "$(cat /history/seqno)" ||
    sed -i 's/^safe_to_bootstrap: 1/safe_to_bootstrap: 0/' grastate.dat
fi
test -d mysql -a ! -e sst_in_progress && exit 0
trap 'exit 1' TERM
while test -e /history/members; do
  timeout 3 bash -c ': </dev/tcp/"$PEERS"/3306' 2>/dev/null && exit 0
  echo '{HOLDING}'
  sleep 1
done"""


def history_name(cluster: Cluster) -> str:
    return f"{names.workload(cluster, 'pxc')}-history"


def has_ephemeral_data(pod_spec: Object) -> bool:
    volumes = pod_spec.get("volumes", [])
    return any(volume["name"] == DATA_VOLUME and "emptyDir" in volume for volume in volumes)


def with_founding_guard(cluster: Cluster, pod_spec: Object) -> Object:
    if not cluster.spec.extensions.founding_guard or has_ephemeral_data(pod_spec):
        return pod_spec
    server = next(entry for entry in pod_spec["containers"] if entry["name"] == "pxc")
    shared = ("image", "imagePullPolicy", "resources", "securityContext")
    guard = {key: server[key] for key in shared if key in server} | {
        "name": CONTAINER,
        "command": ["bash", "-c", _SCRIPT],
        "env": env(PEERS=names.unready_service(cluster, "pxc")),
        "volumeMounts": [
            DATA_MOUNT,
            mount("history", "/history") | {"readOnly": True},
        ],
    }
    history = config_map_volume("history", history_name(cluster))
    return pod_spec | {
        "initContainers": [*pod_spec.get("initContainers", []), guard],
        "volumes": [*pod_spec.get("volumes", []), history],
    }
