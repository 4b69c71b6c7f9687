"""Keeping the Secrets from which applications learn how to connect."""

from __future__ import annotations

from collections.abc import Mapping

from ..._base import kinds
from ..._base.objects import describe, labels_of, name_of
from ..._base.reasons import Reason
from ..._core.context import Pass
from ..._core.manifests import labels
from .manifests import COMPONENT, connection_name, connection_secret, endpoints


def keep_connections(ctx: Pass, in_force: Mapping[str, str]) -> None:
    """`in_force` has the passwords that the servers are known to accept, by user."""
    declared, where = ctx.cluster.spec.users, endpoints(ctx.cluster, ctx.get)
    for user in (user for user in declared if user.name in in_force):
        desired = connection_secret(ctx.cluster, where, user, in_force[user.name])
        live = ctx.get(kinds.SECRET, name_of(desired))
        if live and labels_of(live).get(labels.COMPONENT) != COMPONENT:
            taken = (
                f"{describe(live)} is someone else's, so user {user.name} has none to connect with"
            )
            ctx.warning(Reason.NAME_CLASH, taken)
        else:
            ctx.apply(desired)
    wanted = {connection_name(ctx.cluster, user.name) for user in declared}
    ctx.prune([live for live in ctx.find(kinds.SECRET, COMPONENT) if name_of(live) not in wanted])
