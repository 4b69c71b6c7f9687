"""Which clusters an event concerns. A wrong guess costs one look, so the rules are generous."""

from __future__ import annotations

from collections.abc import Mapping

from .._base import kinds
from .._base.objects import Object, dig, labels_of, name_of, owners_of
from .._core.manifests.labels import APPLICATION, INSTANCE, NAME
from .agenda import Key

RESOURCES = (kinds.CLUSTER, kinds.BACKUP, kinds.RESTORE)
# With the label selector for each. Only their metadata is watched.
PARTS = {
    kinds.POD: f"{NAME}={APPLICATION}",
    kinds.STATEFUL_SET: "",
    kinds.DEPLOYMENT: "",
    kinds.SERVICE: "",
    kinds.SECRET: "",
    kinds.CONFIG_MAP: "",
    kinds.CLAIM: "",
    kinds.DISRUPTION_BUDGET: "",
    kinds.JOB: "",
    kinds.CRON_JOB: "",
}


def cluster_of(resource: Object) -> Key | None:
    """The cluster that one of the three resources is, or names."""
    is_cluster = resource["kind"] == kinds.CLUSTER.kind
    name = name_of(resource) if is_cluster else dig(resource, "spec", "pxcCluster")
    return Key(resource["metadata"]["namespace"], name) if name else None


def is_history(part: Object) -> bool:
    """Only a pass changes this record, mostly to note a position, which calls for no other."""
    return name_of(part) == f"{labels_of(part).get(INSTANCE)}-pxc-history"


def clusters_using(
    part: Object, mentions: Mapping[Key, frozenset[str]], resources: Mapping[str, Key]
) -> set[Key]:
    """`mentions` has the clusters of its namespace; `resources` has each resource's, by UID."""
    owners = [owner["uid"] for owner in owners_of(part)]
    name = name_of(part)
    return {resources[uid] for uid in owners if uid in resources} | {
        key
        for key, texts in mentions.items()
        if f"-{key.name}-" in f"-{name}-"
        or name in texts
        or labels_of(part).get(INSTANCE) == key.name
    }
