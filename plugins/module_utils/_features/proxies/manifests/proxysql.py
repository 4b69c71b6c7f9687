"""The StatefulSet of ProxySQL."""

from __future__ import annotations

from ...._base.kinds import Lookup
from ...._base.objects import Object
from ...._core.manifests import names, volumes
from ...._core.manifests.init_containers import BIN_MOUNT, BIN_VOLUME, proxy_init_containers
from ...._core.manifests.parts import container_ports, empty_dir, env, mount, secret_env
from ...._core.manifests.volumes import PROXYSQL_VOLUME
from ...._core.manifests.workload import ON_DELETE, ROLLING_UPDATE, main_container, workload
from ...._spec.cluster import Cluster
from ...._spec.versions import Feature
from ...pmm.manifests import pmm_containers
from .peer_watcher import peer_watcher

_ENTRYPOINT = "/opt/percona/proxysql-entrypoint.sh"
_UPDATE_STRATEGIES: dict[str, Object] = {
    "OnDelete": ON_DELETE,
    "RollingUpdate": ROLLING_UPDATE,
    "SmartUpdate": {"type": "RollingUpdate"},
}


def stateful_set(cluster: Cluster, lookup: Lookup) -> Object:
    proxy = cluster.spec.proxysql
    # An empty volume would hide the image's own configuration.
    configured = volumes.configuration_source(cluster, "proxysql", lookup) is not None
    configuration = volumes.configuration_volume(cluster, "proxysql", "config", lookup)
    pod_spec = {
        "initContainers": proxy_init_containers(cluster, "proxysql", proxy),
        "containers": [
            *pmm_containers(cluster, "proxysql", lookup),
            _proxy(cluster, configured=configured),
            _watcher(cluster, "pxc"),
            *([] if proxy.scheduler.enabled else [_watcher(cluster, "proxysql")]),
        ],
        "volumes": [
            *volumes.data_volumes(PROXYSQL_VOLUME, proxy.volume_spec),
            *volumes.tls_volumes(cluster),
            *([configuration] if configured else []),
            *volumes.hook_volumes(cluster, "proxysql", proxy.hook_script),
            empty_dir(BIN_VOLUME),
        ],
    }
    return workload(
        cluster,
        "proxysql",
        lookup,
        pod_spec,
        service=names.unready_service(cluster, "proxysql"),
        update_strategy=_UPDATE_STRATEGIES[cluster.spec.update_strategy],
        claims=volumes.claim_templates(cluster, "proxysql", PROXYSQL_VOLUME, proxy.volume_spec),
    )


def _proxy(cluster: Cluster, *, configured: bool) -> Object:
    proxy = cluster.spec.proxysql
    stats = {"stats": 6070} if cluster.has(Feature.STATS_PORT) else {}
    mounts = [mount(PROXYSQL_VOLUME, "/var/lib/proxysql"), *volumes.tls_mounts("/etc/proxysql")]
    fields: Object = {
        "ports": container_ports({"mysql": 3306, "proxyadm": 6032} | stats),
        "env": _service_env(cluster, "pxc") + _logins_env(cluster) + _scheduler_env(cluster),
        "volumeMounts": mounts,
    }
    if configured:
        subdirectory = "custom" if cluster.has(Feature.PROXYSQL_SCHEDULER) else ""
        mounts.append(mount("config", f"/etc/proxysql/{subdirectory}"))
    if cluster.has(Feature.INIT_SCRIPTS):
        fields["command"] = [_ENTRYPOINT]
        fields["args"] = ["proxysql", "-f", "-c", "/etc/proxysql/proxysql.cnf", "--reload"]
        mounts.append(BIN_MOUNT)
    if proxy.hook_script:
        mounts.append(volumes.HOOK_MOUNT)
    return main_container(proxy, "proxysql", fields)


def _watcher(cluster: Cluster, watched: str) -> Object:
    fields: Object = {
        "env": _service_env(cluster, watched) + _logins_env(cluster),
        "volumeMounts": [BIN_MOUNT] if cluster.has(Feature.INIT_SCRIPTS) else [],
    }
    if not cluster.spec.tls.enabled:
        fields["env"] += env(SSL_DIR="/dev/null")
    if cluster.has(Feature.PROXYSQL_SCHEDULER):
        fields["command"] = [_ENTRYPOINT]
        if watched == "pxc":
            fields["env"] += _scheduler_env(cluster)
            fields["volumeMounts"] += volumes.tls_mounts("/etc/proxysql")
    return peer_watcher(cluster, "proxysql", watched, fields)


def _service_env(cluster: Cluster, watched: str) -> list[Object]:
    if watched == "pxc":
        return env(PXC_SERVICE=names.workload(cluster, "pxc"))
    return env(PROXYSQL_SERVICE=names.unready_service(cluster, "proxysql"))


def _logins_env(cluster: Cluster) -> list[Object]:
    passwords = names.internal_secret(cluster)
    return [
        *secret_env(passwords, OPERATOR_PASSWORD="operator"),
        *env(PROXY_ADMIN_USER="proxyadmin"),
        *secret_env(passwords, PROXY_ADMIN_PASSWORD="proxyadmin", MONITOR_PASSWORD="monitor"),
    ]


def _scheduler_env(cluster: Cluster) -> list[Object]:
    if not cluster.has(Feature.PROXYSQL_SCHEDULER):
        return []
    proxy = cluster.spec.proxysql
    scheduler = proxy.scheduler
    settings = {
        "SCHEDULER_CHECKTIMEOUT": scheduler.check_timeout_milliseconds,
        "SCHEDULER_WRITERALSOREADER": int(scheduler.writer_is_also_reader),
        "SCHEDULER_RETRYUP": scheduler.success_threshold,
        "SCHEDULER_RETRYDOWN": scheduler.failure_threshold,
        "SCHEDULER_PINGTIMEOUT": scheduler.ping_timeout_milliseconds,
        "SCHEDULER_NODECHECKINTERVAL": scheduler.node_check_interval_milliseconds,
        "SCHEDULER_MAXCONNECTIONS": scheduler.max_connections,
    }
    if not proxy.is_given("scheduler"):
        # Percona's defaults come from its CRD, which fills in only a section that is there.
        settings = dict.fromkeys(settings, 0)
    variables = env(**settings, PERCONA_SCHEDULER_CFG="/tmp/scheduler-config.toml")
    return variables + (env(SCHEDULER_ENABLED="true") if scheduler.enabled else [])
