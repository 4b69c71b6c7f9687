"""Restarting the pods that have a changed password in their environment."""

from __future__ import annotations

import uuid
from collections.abc import Collection, Iterator

from ..._base import kinds
from ..._base.objects import Object, annotations_of, dig
from ..._core.context import Pass
from ..._core.manifests import names
from ..._core.manifests.secrets import LAST_APPLIED, restart_record
from .decisions.passwords import held_keys

_COMPONENTS = ("pxc", "haproxy", "proxysql", "pitr")
# Not a pod, but it keeps a copy of a password in the same way.
CHANNELS = "replication"


def restarts_for(ctx: Pass, keys: Collection[str]) -> dict[str, str]:
    """The annotations to write on the internal Secret along with new values for these keys."""
    components = {component for component, _pod in _holders(ctx, keys)}
    if "replication" in keys:
        components.add(CHANNELS)
    return dict.fromkeys(map(restart_record, components), uuid.uuid4().hex)


def last_restart(ctx: Pass, component: str) -> str | None:
    internal = ctx.get(kinds.SECRET, names.internal_secret(ctx.cluster))
    return annotations_of(internal).get(restart_record(component))


def awaiting_restart(ctx: Pass, key: str) -> list[Object]:
    return [
        pod
        for component, pod in _holders(ctx, [key])
        if last_restart(ctx, component) not in (None, annotations_of(pod).get(LAST_APPLIED))
    ]


def _holders(ctx: Pass, keys: Collection[str]) -> Iterator[tuple[str, Object]]:
    secrets = (names.internal_secret(ctx.cluster), ctx.cluster.spec.secrets_name)
    for component in _COMPONENTS:
        for pod in ctx.find(kinds.POD, component):
            ended = dig(pod, "status", "phase") in ("Succeeded", "Failed")
            if not ended and held_keys(pod, secrets).intersection(keys):
                yield component, pod
