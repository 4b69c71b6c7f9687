"""Keeping a replica read-only, and undoing that only on the members where it was our doing."""

from __future__ import annotations

from functools import partial

from ..._base import state_keys
from ..._base.objects import Object, name_of
from ..._core.context import Pass
from ..._core.manifests.mysql_config import has_option
from ..._core.sessions import session


def impose(ctx: Pass, pods: list[Object]) -> None:
    writable = [pod for pod in pods if session(ctx, pod).variable("read_only") == "OFF"]
    if writable:
        _remember(ctx, writable)
    for pod in writable:
        ctx.act(f"made {name_of(pod)} read-only", partial(_switch, ctx, pod, "ON"))


def adopt(ctx: Pass) -> None:
    """Percona's operator made every member of a replica read-only, and kept no record of it."""
    if not has_option(ctx.cluster, "read_only"):
        _remember(ctx, ctx.pods("pxc"))


def lift(ctx: Pass, pods: list[Object]) -> None:
    ours = _ours(ctx)
    for pod in pods:
        if _uid(pod) in ours:
            ctx.act(f"made {name_of(pod)} writable", partial(_switch, ctx, pod, "OFF"))
    ctx.remember(state_keys.MADE_READ_ONLY, sorted(ours - set(map(_uid, pods))))


def _remember(ctx: Pass, pods: list[Object]) -> None:
    ctx.remember(state_keys.MADE_READ_ONLY, sorted(_ours(ctx).union(map(_uid, pods))))


def _ours(ctx: Pass) -> set[str]:
    """By UID: a new pod starts with what its configuration says, which is the user's word."""
    return set(map(_uid, ctx.pods("pxc"))).intersection(ctx.recall(state_keys.MADE_READ_ONLY))


def _uid(pod: Object) -> str:
    return str(pod["metadata"]["uid"])


def _switch(ctx: Pass, pod: Object, value: str) -> None:
    session(ctx, pod).query(f"SET GLOBAL read_only = {value}")
