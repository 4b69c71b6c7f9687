"""The ConfigMaps: configuration files, auto-tuned settings and hook scripts."""

from __future__ import annotations

import math

from ...._base import kinds
from ...._base.objects import Object, dig
from ...._core.manifests import names
from ...._core.manifests.labels import common_labels
from ...._core.manifests.mysql_config import SYNCED_COMMITS, auto_tuned
from ...._core.manifests.parts import manifest
from ...._spec.cluster import Cluster
from ...._spec.quantity import parse_quantity

CONFIGURATION_FILE = "init.cnf"
TUNING_FILE = "auto-config.cnf"


def config_maps(cluster: Cluster, *, syncs: bool) -> list[Object]:
    return [
        manifest(cluster, kinds.CONFIG_MAP, name, common_labels(cluster), data={file: text})
        for name, (file, text) in _files(cluster, syncs=syncs).items()
        if text
    ]


def config_map_names(cluster: Cluster) -> list[str]:
    """Of all that the cluster can have, wanted or not."""
    return list(_files(cluster, syncs=True))


def tuning(cluster: Cluster, *, syncs: bool) -> str:
    """Servers read this before the user's configuration, and no change of it restarts a pod."""
    memory = dig(cluster.spec.pxc.resources, "limits", "memory")
    tuned = "" if memory is None else auto_tuned(cluster, math.ceil(parse_quantity(memory)))
    return "\n".join([tuned or "[mysqld]", *SYNCED_COMMITS]) if syncs else tuned


def _files(cluster: Cluster, *, syncs: bool) -> dict[str, tuple[str, str]]:
    spec = cluster.spec
    files = {names.auto_tune_config(cluster): (TUNING_FILE, tuning(cluster, syncs=syncs))}
    for component, file, settings, in_use in (
        ("pxc", CONFIGURATION_FILE, spec.pxc, True),
        ("haproxy", "haproxy-global.cfg", spec.haproxy, spec.haproxy.enabled),
        ("proxysql", "proxysql.cnf", spec.proxysql, spec.proxysql.enabled),
        ("logcollector", "fluentbit_custom.conf", spec.logcollector, True),
    ):
        files[names.workload(cluster, component)] = (file, settings.configuration if in_use else "")
        files[names.hook_script(cluster, component)] = ("hook.sh", settings.hook_script)
    return files
