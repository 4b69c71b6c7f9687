"""Switching TLS on or off. Members of different modes cannot form a cluster, so all stop first."""

from __future__ import annotations

from enum import StrEnum

from ..._base import state_keys
from ..._base.objects import Object, condition_of
from ..._spec.cluster import Cluster
from ..._spec.node import updated


class Mode(StrEnum):
    ENABLED = "enabled"
    DISABLED = "disabled"
    # The images use TLS whenever they find certificates, and switching it off deletes none.
    UNMOUNTED = "unmounted"


def mode_in_force(status: Object) -> Mode | None:
    """As recorded here or, in an adopted cluster, by Percona's operator."""
    recorded = state_keys.TLS_MODE.read(status)
    word = recorded or condition_of({"status": status}, "tls").get("status")
    return Mode(word) if word in list(Mode) else None


def wanted_mode(in_force: Mode | None, *, enabled: bool, has_leftovers: bool) -> Mode:
    if enabled:
        return Mode.ENABLED
    if in_force is None:
        return Mode.UNMOUNTED if has_leftovers else Mode.DISABLED
    return Mode.UNMOUNTED if in_force is Mode.ENABLED else in_force


def absent_secret(cluster: Cluster) -> str:
    return f"{cluster.name}-tls-is-off"


def with_tls_in_force(cluster: Cluster, status: Object) -> Cluster:
    mode, spec = mode_in_force(status), cluster.spec
    if mode is None or (mode is Mode.ENABLED and spec.tls.enabled):
        return cluster
    spec = updated(spec, tls=updated(spec.tls, enabled=mode is Mode.ENABLED))
    if mode is Mode.UNMOUNTED:
        absent = absent_secret(cluster)
        spec = updated(spec, ssl_secret_name=absent, ssl_internal_secret_name=absent)
    return updated(cluster, spec=spec)
