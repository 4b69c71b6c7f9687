"""Fluent Bit and logrotate beside each member."""

from __future__ import annotations

from ...._base.objects import Object
from ...._core.manifests import names
from ...._core.manifests.parts import (
    config_map_volume,
    env,
    env_from,
    field_env,
    mount,
    secret_env,
    sidecar,
)
from ...._core.manifests.volumes import DATA_MOUNT, DATA_PATH, HOOK_MOUNT
from ...._spec.cluster import Cluster

_CONFIGURATION_MOUNT = mount("logcollector-config", "/etc/fluentbit/custom")


def log_collector_containers(cluster: Cluster) -> list[Object]:
    collector = cluster.spec.logcollector
    if not collector.enabled:
        return []
    shipper = {
        # The image reads the variable under this spelling.
        "env": env(LOG_DATA_DIR=DATA_PATH)
        + field_env(POD_NAMESPASE="metadata.namespace", POD_NAME="metadata.name"),
        "envFrom": env_from(cluster.spec.log_collector_secret_name),
        "volumeMounts": [
            DATA_MOUNT,
            *([_CONFIGURATION_MOUNT] if collector.configuration else []),
            *([HOOK_MOUNT | {"name": _hook_volume(cluster)}] if collector.hook_script else []),
        ],
    }
    rotator = {
        "args": ["logrotate"],
        "env": env(SERVICE_TYPE="mysql")
        + secret_env(names.internal_secret(cluster), MONITOR_PASSWORD="monitor"),
        "volumeMounts": [DATA_MOUNT],
    }
    return [sidecar(collector, "logs", shipper), sidecar(collector, "logrotate", rotator)]


def log_collector_volumes(cluster: Cluster) -> tuple[list[Object], list[Object]]:
    """Those of the configuration and of the hook script; a pod has them even while it is off."""
    collector = cluster.spec.logcollector
    configuration = config_map_volume(
        _CONFIGURATION_MOUNT["name"], names.workload(cluster, "logcollector")
    )
    hook = config_map_volume(_hook_volume(cluster), names.hook_script(cluster, "logcollector"))
    return (
        [configuration] if collector.configuration else [],
        [hook] if collector.hook_script else [],
    )


def _hook_volume(cluster: Cluster) -> str:
    # Percona's operator gives both hooks the same volume name, which makes the pod invalid.
    return "logcollector-hookscript" if cluster.spec.pxc.hook_script else str(HOOK_MOUNT["name"])
