"""The volumes that several kinds of pod have in common."""

from __future__ import annotations

from ..._base import kinds
from ..._base.kinds import Lookup
from ..._base.objects import Object, labels_of, name_of
from ..._spec.cluster import Cluster
from ..._spec.pod import VolumeSpec
from ..._spec.versions import Feature
from . import names
from .labels import common_labels
from .parts import DATA_VOLUME, compact, config_map_volume, manifest, mount, secret_volume

DATA_PATH = "/var/lib/mysql"
DATA_MOUNT = mount(DATA_VOLUME, DATA_PATH)
VAULT_MOUNT = mount("vault-keyring-secret", "/etc/mysql/vault-keyring-secret")
PASSWORDS_MOUNT = mount("mysql-users-secret-file", "/etc/mysql/mysql-users-secret")
HOOK_MOUNT = mount("hookscript", "/opt/percona/hookscript")
CONFIG_MOUNT = mount("config", "/etc/percona-xtradb-cluster.conf.d")
PROXYSQL_VOLUME = "proxydata"


def data_volumes(name: str, volume: VolumeSpec) -> list[Object]:
    """Empty when the data lives on a claim."""
    if volume.persistent_volume_claim is not None:
        return []
    if volume.host_path is not None:
        return [{"name": name, "hostPath": volume.host_path}]
    return [{"name": name, "emptyDir": volume.empty_dir or {}}]


def claim_templates(
    cluster: Cluster, component: str, name: str, volume: VolumeSpec
) -> list[Object]:
    if volume.persistent_volume_claim is None:
        return []
    metadata = compact({"name": name, "labels": common_labels(cluster, component)})
    return [{"metadata": metadata, "spec": volume.persistent_volume_claim}]


def tls_volumes(cluster: Cluster) -> list[Object]:
    spec = cluster.spec
    unchecked = spec.allow_unsafe_configurations and not cluster.has(Feature.UNSAFE_FLAGS)
    return [
        secret_volume("ssl-internal", spec.ssl_internal_secret_name, optional=True),
        secret_volume("ssl", spec.ssl_secret_name, optional=unchecked or not spec.tls.enabled),
    ]


def tls_mounts(directory: str) -> list[Object]:
    return [mount(name, f"{directory}/{name}") for name in ("ssl", "ssl-internal")]


def vault_volume(cluster: Cluster) -> Object:
    return secret_volume(VAULT_MOUNT["name"], cluster.spec.vault_secret_name, optional=True)


def passwords_volume(cluster: Cluster) -> Object:
    return secret_volume(PASSWORDS_MOUNT["name"], names.internal_secret(cluster), optional=False)


def hook_volumes(cluster: Cluster, component: str, script: str) -> list[Object]:
    config_map = names.hook_script(cluster, component)
    return [config_map_volume(HOOK_MOUNT["name"], config_map)] if script else []


def configuration_source(cluster: Cluster, component: str, lookup: Lookup) -> Object | None:
    """A Secret named after the component takes the place of its ConfigMap."""
    name = names.workload(cluster, component)
    return lookup(kinds.SECRET, name) or lookup(kinds.CONFIG_MAP, name)


def configuration_volume(cluster: Cluster, component: str, name: str, lookup: Lookup) -> Object:
    source = names.workload(cluster, component)
    if lookup(kinds.SECRET, source):
        return secret_volume(name, source, optional=False)
    return config_map_volume(name, source)


def has_ephemeral_data(pod_spec: Object) -> bool:
    volumes = pod_spec.get("volumes", [])
    return any(volume["name"] == DATA_VOLUME and "emptyDir" in volume for volume in volumes)


def first_claim(cluster: Cluster, stateful_set: Object) -> Object:
    """The first member's claim as its StatefulSet would make it."""
    spec = stateful_set["spec"]
    template = next(t for t in spec["volumeClaimTemplates"] if name_of(t) == DATA_VOLUME)
    labels = labels_of(template) | spec["selector"]["matchLabels"]
    name = names.data_claim(cluster, 0)
    return manifest(cluster, kinds.CLAIM, name, labels, spec=template["spec"])
