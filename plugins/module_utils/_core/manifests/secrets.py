"""The Secrets that hold passwords."""

from __future__ import annotations

from collections.abc import Mapping

from ..._base import kinds
from ..._base.kinds import Lookup
from ..._base.objects import Object, annotations_of, dig, encode_data
from ..._spec.cluster import Cluster
from . import names
from .labels import cluster_labels
from .parts import manifest

# Marks the Secrets that a teardown with data deletion may remove.
GENERATED_KEY = "pxc.k8s/generated"
GENERATED = {GENERATED_KEY: "true"}
LAST_APPLIED = "last-applied-secret"


def generated_secret(cluster: Cluster, name: str, values: Mapping[str, bytes]) -> Object:
    labels, data = cluster_labels(cluster), encode_data(values)
    return manifest(cluster, kinds.SECRET, name, labels, GENERATED, type="Opaque", data=data)


def is_generated(secret: Object | None) -> bool:
    return GENERATED.items() <= annotations_of(secret).items()


def custom_user_secret(cluster: Cluster) -> str:
    """Holds the generated passwords of declared users, by user name."""
    return f"{cluster.name}-custom-user-secret"


def applied_users_secret(cluster: Cluster) -> str:
    """Records the accounts and grants that were made for declared users."""
    return f"{cluster.name}-applied-users"


def restart_record(component: str) -> str:
    """The annotation of the internal Secret that changes when a component has to restart."""
    return f"pxc.k8s/restart-{component}"


def restart_annotations(cluster: Cluster, component: str, lookup: Lookup) -> dict[str, str]:
    """For the template of pods that read passwords into their environment."""
    internal = lookup(kinds.SECRET, names.internal_secret(cluster))
    token = annotations_of(internal).get(restart_record(component))
    if token is None:
        # What Percona's operator left stays, so that adoption restarts nothing.
        kind = kinds.DEPLOYMENT if component == "pitr" else kinds.STATEFUL_SET
        template = dig(lookup(kind, names.workload(cluster, component)), "spec", "template")
        token = annotations_of(template).get(LAST_APPLIED)
    return {LAST_APPLIED: token} if token else {}
