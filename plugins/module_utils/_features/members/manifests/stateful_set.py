"""The StatefulSet of the Galera members."""

from __future__ import annotations

from ...._base import kinds
from ...._base.kinds import Lookup
from ...._base.objects import Object, secret_data
from ...._core.manifests import names, volumes
from ...._core.manifests.init_containers import pxc_init_container
from ...._core.manifests.parts import (
    DATA_VOLUME,
    config_map_volume,
    container_ports,
    empty_dir,
    env,
    mount,
    secret_env,
    secret_volume,
)
from ...._core.manifests.volumes import DATA_PATH
from ...._core.manifests.workload import (
    ON_DELETE,
    ROLLING_UPDATE,
    main_container,
    probe_timeouts_env,
    probes,
    workload,
)
from ...._spec.cluster import Cluster
from ...._spec.versions import Feature
from ...lineage.manifests.guard import cluster_hash_of, with_founding_guard
from ...monitoring.manifests.exporter import exporter_containers
from ...pmm.manifests import pmm_containers
from .log_collector import log_collector_containers, log_collector_volumes

_PORTS = {
    "mysql": 3306,
    "sst": 4444,
    "write-set": 4567,
    "ist": 4568,
    "mysql-admin": 33062,
    "mysqlx": 33060,
}
_ALLOCATORS = {
    None: "",
    "jemalloc": "/usr/lib64/libjemalloc.so.1",
    "tcmalloc": "/usr/lib64/libtcmalloc.so",
}


def stateful_set(cluster: Cluster, lookup: Lookup) -> Object:
    pod_spec = {
        "initContainers": [pxc_init_container(cluster, DATA_VOLUME)],
        "containers": [
            *pmm_containers(cluster, "pxc", lookup),
            *log_collector_containers(cluster),
            _server(cluster, lookup),
            *exporter_containers(cluster),
        ],
        "volumes": _volumes(cluster, lookup),
    }
    spec = cluster.spec
    return workload(
        cluster,
        "pxc",
        lookup,
        with_founding_guard(cluster, pod_spec),
        service=names.workload(cluster, "pxc"),
        update_strategy=ROLLING_UPDATE if spec.update_strategy == "RollingUpdate" else ON_DELETE,
        claims=volumes.claim_templates(cluster, "pxc", DATA_VOLUME, spec.pxc.volume_spec),
    )


def _server(cluster: Cluster, lookup: Lookup) -> Object:
    members = cluster.spec.pxc
    fields = {
        "command": [f"{DATA_PATH}/pxc-entrypoint.sh"],
        "args": ["mysqld"],
        "ports": container_ports(_PORTS),
        "env": _environment(cluster, lookup),
        "volumeMounts": [
            volumes.DATA_MOUNT,
            mount("config", "/etc/percona-xtradb-cluster.conf.d"),
            mount("tmp", "/tmp"),
            *volumes.tls_mounts("/etc/mysql"),
            volumes.PASSWORDS_MOUNT,
            mount("auto-config", "/etc/my.cnf.d"),
            volumes.VAULT_MOUNT,
            *([volumes.HOOK_MOUNT] if members.hook_script else []),
            mount("mysql-init-file", "/etc/mysql/init-file"),
        ],
    } | probes(
        members,
        readiness=f"{DATA_PATH}/readiness-check.sh",
        liveness=f"{DATA_PATH}/liveness-check.sh",
    )
    return main_container(members, "pxc", fields)


def _environment(cluster: Cluster, lookup: Lookup) -> list[Object]:
    spec = cluster.spec
    passwords = names.internal_secret(cluster)
    native = spec.proxysql.enabled and not cluster.has(Feature.CACHING_SHA2_WITH_PROXYSQL)
    variables = env(PXC_SERVICE=names.unready_service(cluster, "pxc"), MONITOR_HOST="%")
    variables += secret_env(
        passwords,
        MYSQL_ROOT_PASSWORD="root",
        XTRABACKUP_PASSWORD="xtrabackup",
        MONITOR_PASSWORD="monitor",
    )
    if spec.logcollector.enabled:
        variables += env(LOG_DATA_DIR=DATA_PATH, IS_LOGCOLLECTOR="yes")
    variables += env(CLUSTER_HASH=cluster_hash_of(cluster, lookup))
    variables += secret_env(passwords, OPERATOR_ADMIN_PASSWORD="operator")
    variables += probe_timeouts_env(spec.pxc)
    variables += env(
        DEFAULT_AUTHENTICATION_PLUGIN="mysql_native_password" if native else "caching_sha2_password"
    )
    if cluster.has(Feature.STATE_MONITOR):
        variables += env(
            MYSQL_NOTIFY_SOCKET=f"{DATA_PATH}/notify.sock",
            MYSQL_STATE_FILE=f"{DATA_PATH}/mysql.state",
        )
    if cluster.has(Feature.MYSQL_ALLOCATOR) and (libraries := _preloaded(cluster, lookup)):
        variables += env(LD_PRELOAD=":".join(filter(None, libraries.split(":"))))
    return variables


def _preloaded(cluster: Cluster, lookup: Lookup) -> str:
    members = cluster.spec.pxc
    given = secret_data(lookup(kinds.SECRET, members.env_vars_secret)).get("LD_PRELOAD")
    return _ALLOCATORS[members.mysql_allocator] if given is None else given.decode(errors="replace")


def _volumes(cluster: Cluster, lookup: Lookup) -> list[Object]:
    members = cluster.spec.pxc
    collector_configuration, collector_hook = log_collector_volumes(cluster)
    return [
        *volumes.data_volumes(DATA_VOLUME, members.volume_spec),
        empty_dir("tmp"),
        volumes.configuration_volume(cluster, "pxc", "config", lookup),
        *volumes.tls_volumes(cluster),
        config_map_volume("auto-config", names.auto_tune_config(cluster)),
        volumes.vault_volume(cluster),
        volumes.passwords_volume(cluster),
        *collector_configuration,
        *volumes.hook_volumes(cluster, "pxc", members.hook_script),
        *collector_hook,
        secret_volume("mysql-init-file", names.mysql_init_secret(cluster), optional=True),
    ]
