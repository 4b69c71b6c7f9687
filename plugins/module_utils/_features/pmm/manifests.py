"""The client of Percona Monitoring and Management. The credentials at hand pick PMM 2 or 3.

The order of the variables is Percona's, since another order is another pod template.
"""

from __future__ import annotations

from ..._base import kinds
from ..._base.kinds import Lookup
from ..._base.objects import Object, secret_data
from ..._base.reasons import Reason
from ..._core.manifests import names
from ..._core.manifests.init_containers import BIN_VOLUME
from ..._core.manifests.parts import (
    DATA_VOLUME,
    env,
    env_from,
    field_env,
    mount,
    secret_env,
    sidecar,
)
from ..._core.manifests.volumes import DATA_PATH
from ..._core.manifests.workload import pod_settings
from ..._spec.cluster import Cluster

TOKEN, API_KEY, PASSWORD = "pmmservertoken", "pmmserverkey", "pmmserver"

_PORT = 7777
_EXPORTER_PORTS = range(30100, 30106)
_STATUS_CHECK = {"httpGet": {"path": "/local/Status", "port": _PORT}}
_LIVENESS = {"initialDelaySeconds": 60, "timeoutSeconds": 5, "periodSeconds": 10}
_PRERUN = f"{DATA_PATH}/pmm-prerun.sh"
_QUERY_SOURCE = "--query-source=perfschema"
_DATABASE_PORTS = {"pxc": 33062, "haproxy": 3306, "proxysql": 6032}


def pmm_credential(cluster: Cluster, lookup: Lookup) -> str | None:
    """The key of the users' Secret that the client logs in with."""
    applied = lookup(kinds.SECRET, names.internal_secret(cluster))
    values = secret_data(applied or lookup(kinds.SECRET, cluster.spec.secrets_name))
    if values.get(TOKEN):
        return TOKEN
    return next((key for key in (API_KEY, PASSWORD) if key in values), None)


def pmm_warnings(cluster: Cluster, lookup: Lookup) -> list[tuple[Reason, str]]:
    if not cluster.spec.pmm.enabled or pmm_credential(cluster, lookup):
        return []
    message = (
        f"spec.pmm is enabled, but no client runs until Secret {cluster.spec.secrets_name} "
        f"has {TOKEN} (PMM 3) or {API_KEY} (PMM 2)"
    )
    return [(Reason.PMM_CREDENTIALS_MISSING, message)]


def pmm_containers(cluster: Cluster, component: str, lookup: Lookup) -> list[Object]:
    pmm = cluster.spec.pmm
    credential = pmm.enabled and pmm_credential(cluster, lookup)
    if not credential:
        return []
    # ProxySQL's client goes by the members' Secret to tell whether there is a prefix.
    prefix_source = pod_settings(cluster, "haproxy" if component == "haproxy" else "pxc")
    has_prefix = secret_data(lookup(kinds.SECRET, prefix_source.env_vars_secret)).get("PMM_PREFIX")
    prefix = "$(PMM_PREFIX)" if has_prefix else ""
    fields = {
        "env": _pmm3_env(cluster, component, prefix)
        if credential == TOKEN
        else _pmm2_agent_env(cluster, credential, prefix) + _pmm2_service_env(cluster, component),
        "ports": [{"containerPort": port} for port in (_PORT, *_EXPORTER_PORTS)],
        "lifecycle": {
            "preStop": {"exec": {"command": ["bash", "-c", "pmm-admin unregister --force"]}}
        },
        "livenessProbe": _probe(_LIVENESS if pmm.liveness_probes is None else pmm.liveness_probes),
        "readinessProbe": None if pmm.readiness_probes is None else _probe(pmm.readiness_probes),
        "volumeMounts": [mount(DATA_VOLUME if component == "pxc" else BIN_VOLUME, DATA_PATH)],
    }
    if (component, credential) != ("proxysql", TOKEN):
        fields["envFrom"] = env_from(pod_settings(cluster, component).env_vars_secret)
    return [sidecar(pmm, "pmm-client", fields)]


def _probe(given: Object) -> Object:
    has_handler = given.keys() & {"exec", "httpGet", "tcpSocket", "grpc"}
    return given if has_handler else given | _STATUS_CHECK


def _agent_env(cluster: Cluster, user: str, credential: str, home: str) -> list[Object]:
    return [
        *env(PMM_AGENT_SERVER_ADDRESS=cluster.spec.pmm.server_host, PMM_AGENT_SERVER_USERNAME=user),
        *secret_env(names.internal_secret(cluster), PMM_AGENT_SERVER_PASSWORD=credential),
        *env(
            PMM_AGENT_LISTEN_PORT=_PORT,
            PMM_AGENT_PORTS_MIN=_EXPORTER_PORTS[0],
            PMM_AGENT_PORTS_MAX=_EXPORTER_PORTS[-1],
            PMM_AGENT_CONFIG_FILE=f"/usr/local/percona/{home}/config/pmm-agent.yaml",
            PMM_AGENT_SERVER_INSECURE_TLS=1,
            PMM_AGENT_LISTEN_ADDRESS="0.0.0.0",
            PMM_AGENT_SETUP_METRICS_MODE="push",
            PMM_AGENT_SETUP=1,
            PMM_AGENT_SETUP_FORCE=1,
            PMM_AGENT_SETUP_NODE_TYPE="container",
        ),
    ]


def _monitor_login(cluster: Cluster, stem: str) -> list[Object]:
    password = secret_env(names.internal_secret(cluster), **{f"{stem}_PASSWORD": "monitor"})
    return env(**{f"{stem}_USER": "monitor"}) + password


def _cluster_name(cluster: Cluster) -> str:
    return cluster.spec.pmm.custom_cluster_name or cluster.name


def _custom_params(cluster: Cluster, component: str) -> list[Object]:
    pmm = cluster.spec.pmm
    params = {
        "pxc": pmm.pxc_params,
        "haproxy": "--listen-port=8404",
        "proxysql": pmm.proxysql_params,
    }
    return env(PMM_ADMIN_CUSTOM_PARAMS=params[component])


def _pmm2_agent_env(cluster: Cluster, credential: str, prefix: str) -> list[Object]:
    pmm = cluster.spec.pmm
    user = "api_key" if credential == API_KEY else pmm.server_user
    login = env(PMM_USER=user) + secret_env(names.internal_secret(cluster), PMM_PASSWORD=credential)
    return [
        *env(PMM_SERVER=pmm.server_host),
        *(login if pmm.server_user else []),
        *env(
            CLIENT_PORT_LISTEN=_PORT,
            CLIENT_PORT_MIN=_EXPORTER_PORTS[0],
            CLIENT_PORT_MAX=_EXPORTER_PORTS[-1],
        ),
        *field_env(POD_NAME="metadata.name", POD_NAMESPASE="metadata.namespace"),
        *_agent_env(cluster, user, credential, "pmm2"),
        *env(PMM_AGENT_SETUP_NODE_NAME=f"{prefix}$(POD_NAMESPASE)-$(POD_NAME)"),
    ]


def _pmm2_service_env(cluster: Cluster, component: str) -> list[Object]:
    login = _monitor_login(cluster, "DB")
    if component == "pxc":
        service = env(DB_TYPE="mysql") + login + env(DB_ARGS=_QUERY_SOURCE)
    else:
        service = env(DB_TYPE=component) + _monitor_login(cluster, "MONITOR") + login
    return [
        *service,
        *env(DB_CLUSTER="pxc", DB_HOST="localhost", DB_PORT=_DATABASE_PORTS[component]),
        *env(CLUSTER_NAME=_cluster_name(cluster)),
        *_custom_params(cluster, component),
        *env(
            PMM_AGENT_PRERUN_SCRIPT=_PRERUN,
            PMM_AGENT_SIDECAR="true",
            PMM_AGENT_SIDECAR_SLEEP=5,
            PMM_AGENT_PATHS_TEMPDIR="/tmp",
        ),
    ]


def _pmm3_env(cluster: Cluster, component: str, prefix: str) -> list[Object]:
    port = env(DB_PORT=_DATABASE_PORTS[component])
    params = _custom_params(cluster, component)
    admin_dsn = "--dsn $(MONITOR_USER):$(MONITOR_PASSWORD)@tcp(localhost:6032)/"
    service = {
        "pxc": port + env(DB_TYPE="mysql", DB_ARGS=_QUERY_SOURCE) + params,
        "haproxy": env(DB_TYPE="haproxy") + _monitor_login(cluster, "MONITOR") + params + port,
        "proxysql": env(DB_TYPE="proxysql") + params + env(DB_ARGS=admin_dsn) + port,
    }
    return [
        *field_env(POD_NAME="metadata.name", POD_NAMESPACE="metadata.namespace"),
        *_agent_env(cluster, "service_token", TOKEN, "pmm"),
        *env(
            PMM_AGENT_SIDECAR="true",
            PMM_AGENT_SIDECAR_SLEEP=5,
            PMM_AGENT_PATHS_TEMPDIR="/tmp/pmm",
            PMM_AGENT_PRERUN_SCRIPT=_PRERUN,
            DB_CLUSTER="pxc",
        ),
        *_monitor_login(cluster, "DB"),
        *env(
            DB_HOST="localhost",
            CLUSTER_NAME=_cluster_name(cluster),
            PMM_AGENT_SETUP_NODE_NAME=f"{prefix}$(POD_NAMESPACE)-$(POD_NAME)",
        ),
        *service[component],
    ]
