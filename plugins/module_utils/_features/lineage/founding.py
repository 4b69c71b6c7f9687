"""Before the members start: who may start the cluster alone, and the guard that sees to it."""

from __future__ import annotations

from dataclasses import replace

from ..._base import kinds, state_keys
from ..._base.objects import Object, dig, is_terminating, ordinal_of, uid_of
from ..._base.reasons import Reason
from ..._core.context import Pass
from ..._core.manifests import names
from ..._core.manifests.pruning import spared
from ..._core.manifests.volumes import first_claim, has_ephemeral_data
from ..._core.members import data_claims
from ..accounts import declared_users
from .decisions.histories import Cause, Lineage, Opening, Shutdown
from .manifests.guard import founding_permit, guard_in, permit_name
from .record import forget_history, read_lineage, write_lineage


def prepare_start(ctx: Pass, stateful_set: Object) -> None:
    """Tell a new cluster from a stopped one, before a member with an empty volume can start."""
    pod_spec, lineage = stateful_set["spec"]["template"]["spec"], read_lineage(ctx)
    if has_ephemeral_data(pod_spec):
        declared_users.forget_applied(ctx)
        forget_history(ctx)
    elif lineage is None:
        _first_start(ctx, stateful_set)
    elif lineage.shutdown:
        _end_shutdown(ctx, lineage, lineage.shutdown, guarded=guard_in(pod_spec) is not None)


def insist_on_guard(ctx: Pass) -> None:
    """Without its volume, the first member of a stopped cluster would be sure to found another."""
    claims = [claim for claim in data_claims(ctx) if not is_terminating(claim)]
    lost = not any(ordinal_of(claim) == 0 and dig(claim, "spec", "volumeName") for claim in claims)
    on_claims = ctx.cluster.spec.pxc.volume_spec.persistent_volume_claim is not None
    lineage = read_lineage(ctx)
    had_data = (lineage and lineage.known) or any(map(ordinal_of, claims))
    if on_claims and lost and had_data and guard_wish(ctx) is False:
        ctx.remember(state_keys.FOUNDING_GUARD, True)
        ctx.event(Reason.VOLUME_LOST, "the first member's volume is gone, so the guard is now on")


def permit_founding(ctx: Pass) -> None:
    """The first claim owns the permit, so that no later, empty volume inherits it."""
    permit = founding_permit(ctx.cluster)
    if claim := _first_claim(ctx):
        owner = {"apiVersion": "v1", "kind": claim["kind"], "uid": uid_of(claim)}
        permit["metadata"]["ownerReferences"] = [owner | {"name": claim["metadata"]["name"]}]
    ctx.apply(permit, outlives_cluster=True)


def has_permit(ctx: Pass) -> bool:
    return ctx.get(kinds.CONFIG_MAP, permit_name(ctx.cluster)) is not None


def withdraw_permit(ctx: Pass) -> None:
    if permit := ctx.get(kinds.CONFIG_MAP, permit_name(ctx.cluster)):
        ctx.delete(permit, why="the cluster has been founded")


def _first_start(ctx: Pass, stateful_set: Object) -> None:
    claims = data_claims(ctx)
    if any(map(ordinal_of, claims)):
        # Kept volumes, snapshots, or empty claims made beforehand: the members are asked first.
        write_lineage(ctx, Lineage(members=ordinal_of(claims[-1]) + 1))
        return
    lineage = Lineage(members=1)
    if not claims and ctx.cluster.spec.pxc.volume_spec.persistent_volume_claim is not None:
        declared_users.forget_applied(ctx)
        claim = spared(first_claim(ctx.cluster, stateful_set))
        ctx.create(claim)
        founding = Opening(cause=Cause.FOUNDING, began=ctx.now)
        lineage = Lineage(members=ctx.cluster.spec.pxc.size, opening=founding)
    permit_founding(ctx)
    write_lineage(ctx, lineage)


def _end_shutdown(ctx: Pass, lineage: Lineage, shutdown: Shutdown, *, guarded: bool) -> None:
    """The seal holds only while no member can start by itself, so it stays if the first cannot."""
    claim = _first_claim(ctx)
    on_claims = ctx.cluster.spec.pxc.volume_spec.persistent_volume_claim is not None
    intact = not on_claims or (claim is not None and uid_of(claim) == shutdown.first_claim)
    if intact or not guarded or not shutdown.sealed:
        size = max(lineage.members, ctx.cluster.spec.pxc.size if shutdown.sealed else 0)
        write_lineage(ctx, replace(lineage, shutdown=None, members=size))


def _first_claim(ctx: Pass) -> Object | None:
    claim = ctx.get(kinds.CLAIM, names.data_claim(ctx.cluster, 0))
    return claim if claim and uid_of(claim) and not is_terminating(claim) else None


def guard_wish(ctx: Pass) -> bool | None:
    wish: bool | None = dig(ctx.resource, "spec", "extensions", "foundingGuard")
    return wish
