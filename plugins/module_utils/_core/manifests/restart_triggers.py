"""The pod annotations that change, and so restart the pod, when what it read at its start does."""

from __future__ import annotations

from ..._base import kinds
from ..._base.kinds import Lookup
from ..._spec.cluster import Cluster
from ..._spec.pod import PodSpec
from .hashes import configuration_hash, secret_hash
from .secrets import restart_annotations
from .volumes import configuration_source


def restart_triggers(
    cluster: Cluster, component: str, pod: PodSpec, lookup: Lookup
) -> dict[str, str]:
    spec = cluster.spec
    secrets = {"env-secret-config": pod.env_vars_secret}
    if component != "haproxy":
        secrets |= {"ssl": spec.ssl_secret_name, "ssl-internal": spec.ssl_internal_secret_name}
        # Under its default name Percona's operator mounts the Secret, but does not follow it.
        if spec.is_given("vault_secret_name"):
            secrets["vault-config"] = spec.vault_secret_name
    hashes = {"configuration": configuration_hash(configuration_source(cluster, component, lookup))}
    for subject, name in secrets.items():
        if secret := lookup(kinds.SECRET, name):
            hashes[subject] = secret_hash(secret)
    annotations = {f"percona.com/{subject}-hash": value for subject, value in hashes.items()}
    return annotations | restart_annotations(cluster, component, lookup)
