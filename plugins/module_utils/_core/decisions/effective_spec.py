"""The spec to build from: the user's, with what status adds to it. The user's is never written."""

from __future__ import annotations

from typing import Any

from ..._base import state_keys
from ..._base.objects import Object
from ..._spec.cluster import Cluster
from ..._spec.node import updated
from .tls_mode import with_tls_in_force

_PROXIES = ("haproxy", "proxysql")


def member_limit(declared: Cluster, status: Object) -> int | None:
    """How many members a pause or a hold allows; None when the cluster runs in full."""
    holds = state_keys.HOLDS.read(status)
    limits = [hold["members"] for hold in holds.values()]
    # A restore brings up its one member in a paused cluster too.
    return min(limits, default=0 if declared.spec.pause else None)


def effective_cluster(declared: Cluster, status: Object) -> Cluster:
    spec = declared.spec
    changes: dict[str, dict[str, Any]] = {}
    for source in (state_keys.IMAGES, state_keys.IMAGES_FOR_DATA):
        for part, image in source.read(status).items():
            changes[part] = {"image": image}
    adopted = state_keys.INIT_IMAGE.read(status)
    names_its_own = spec.init_image or spec.init_container.is_given("image")
    if adopted and adopted["crVersion"] == str(declared.version) and not names_its_own:
        changes["init_container"] = {"image": adopted["image"]}
    limit = member_limit(declared, status)
    if limit is not None:
        changes.setdefault("pxc", {})["size"] = min(limit, spec.pxc.size)
        for proxy in _PROXIES:
            changes.setdefault(proxy, {})["size"] = 0
    if state_keys.FOUNDING_GUARD.read(status):
        changes["extensions"] = {"founding_guard": True}
    parts = {part: updated(getattr(spec, part), **fields) for part, fields in changes.items()}
    return with_tls_in_force(updated(declared, spec=updated(spec, **parts)), status)


def is_replica(cluster: Cluster) -> bool:
    return any(not channel.is_source for channel in cluster.spec.pxc.replication_channels)
