"""The StatefulSet of HAProxy."""

from __future__ import annotations

from ...._base import kinds
from ...._base.kinds import Lookup
from ...._base.objects import Object, secret_data
from ...._core.manifests import names, volumes
from ...._core.manifests.init_containers import BIN_MOUNT, BIN_VOLUME, proxy_init_containers
from ...._core.manifests.mysql_config import has_option
from ...._core.manifests.parts import container_ports, empty_dir, env, mount, secret_volume
from ...._core.manifests.workload import (
    ON_DELETE,
    ROLLING_UPDATE,
    main_container,
    probe_timeouts_env,
    probes,
    workload,
)
from ...._spec.cluster import Cluster
from ...._spec.proxies import HealthCheck
from ...._spec.timings import FAST_CHECK_INTERVAL_MS
from ...._spec.versions import Feature
from ...pmm.manifests import pmm_containers
from .peer_watcher import peer_watcher

_ENTRYPOINT = "/opt/percona/haproxy-entrypoint.sh"
_PORTS = {
    "mysql": 3306,
    "mysql-replicas": 3307,
    "proxy-protocol": 3309,
    "mysql-admin": 33062,
    "mysqlx": 33060,
}
_CONFIGURATION_MOUNTS = [
    mount("haproxy-custom", "/etc/haproxy-custom/"),
    mount("haproxy-auto", "/etc/haproxy/pxc"),
]
_LONGEST_VOLUME_NAME = 63


def stateful_set(cluster: Cluster, lookup: Lookup) -> Object:
    proxy = cluster.spec.haproxy
    pod_spec = {
        "initContainers": proxy_init_containers(cluster, "haproxy", proxy),
        "containers": [
            *pmm_containers(cluster, "haproxy", lookup),
            _proxy(cluster),
            _member_watcher(cluster, lookup),
        ],
        "volumes": [
            volumes.configuration_volume(cluster, "haproxy", "haproxy-custom", lookup),
            empty_dir("haproxy-auto"),
            volumes.passwords_volume(cluster),
            secret_volume(_env_volume(cluster), proxy.env_vars_secret, optional=True),
            *volumes.hook_volumes(cluster, "haproxy", proxy.hook_script),
            empty_dir(BIN_VOLUME),
        ],
    }
    by_hand = cluster.spec.update_strategy == "OnDelete"
    return workload(
        cluster,
        "haproxy",
        lookup,
        pod_spec,
        service=names.workload(cluster, "haproxy"),
        update_strategy=ON_DELETE if by_hand else ROLLING_UPDATE,
    )


def _proxy(cluster: Cluster) -> Object:
    proxy = cluster.spec.haproxy
    has_scripts = cluster.has(Feature.INIT_SCRIPTS)
    check = "/opt/percona/haproxy_{}_check.sh" if has_scripts else "/usr/local/bin/{}-check.sh"
    stats = {"stats": 8404} if cluster.has(Feature.STATS_PORT) else {}
    fields = {
        "ports": container_ports(_PORTS | stats),
        "env": _members_env(cluster) + probe_timeouts_env(proxy) + _proxy_protocol_env(cluster),
        "volumeMounts": [
            *_CONFIGURATION_MOUNTS,
            *([BIN_MOUNT] if has_scripts else []),
            *_secret_mounts(cluster),
            *([volumes.HOOK_MOUNT] if proxy.hook_script else []),
        ],
    } | probes(proxy, readiness=check.format("readiness"), liveness=check.format("liveness"))
    if has_scripts:
        fields |= {"command": [_ENTRYPOINT], "args": ["haproxy"]}
    return main_container(proxy, "haproxy", fields)


def _member_watcher(cluster: Cluster, lookup: Lookup) -> Object:
    proxy = cluster.spec.haproxy
    fields: Object = {
        "env": _members_env(cluster) + _proxy_protocol_env(cluster),
        "securityContext": proxy.container_security_context,
        "volumeMounts": _CONFIGURATION_MOUNTS + _secret_mounts(cluster),
    }
    if cluster.has(Feature.INIT_SCRIPTS):
        only_readers = str(proxy.expose_replicas.only_readers).lower()
        fields["command"] = [_ENTRYPOINT]
        fields["env"] += env(REPLICAS_SVC_ONLY_READERS=only_readers) + _check_env(cluster, lookup)
        fields["volumeMounts"].append(BIN_MOUNT)
    return peer_watcher(cluster, "haproxy", "pxc", fields)


def _check_env(cluster: Cluster, lookup: Lookup) -> list[Object]:
    """How HAProxy checks the members. Options in the user's environment Secret win."""
    proxy = cluster.spec.haproxy
    given = secret_data(lookup(kinds.SECRET, proxy.env_vars_secret)).get("HA_SERVER_OPTIONS")
    if cluster.has(Feature.HAPROXY_HEALTH_CHECK):
        check = proxy.health_check or HealthCheck()
    elif cluster.spec.extensions.timings == "fast" and not given:
        check = HealthCheck(interval=FAST_CHECK_INTERVAL_MS)
    else:
        return []
    options = (
        f"resolvers kubernetes check inter {check.interval} rise {check.rise} fall {check.fall} "
        "weight 1 on-marked-down shutdown-sessions"
    )
    return env(HA_SERVER_OPTIONS=given.decode(errors="replace") if given else options)


def _members_env(cluster: Cluster) -> list[Object]:
    return env(PXC_SERVICE=names.workload(cluster, "pxc"))


def _proxy_protocol_env(cluster: Cluster) -> list[Object]:
    return env(IS_PROXY_PROTOCOL="yes") if has_option(cluster, "proxy_protocol_networks") else []


def _secret_mounts(cluster: Cluster) -> list[Object]:
    return [volumes.PASSWORDS_MOUNT, mount(_env_volume(cluster), "/etc/mysql/haproxy-env-secret")]


def _env_volume(cluster: Cluster) -> str:
    """Named after its Secret, unless that name is one that a volume cannot have."""
    secret = cluster.spec.haproxy.env_vars_secret
    return "env-vars" if "." in secret or len(secret) > _LONGEST_VOLUME_NAME else secret
