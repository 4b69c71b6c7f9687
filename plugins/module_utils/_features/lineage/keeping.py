"""Keeping the record of the data's history true while the cluster serves."""

from __future__ import annotations

from dataclasses import replace

from ..._base import state_keys
from ..._base.objects import Object
from ..._base.reasons import Reason
from ..._core.context import Pass
from ..._core.decisions.members import SERVING, Member, Phase, Position, newest_position
from ..._core.manifests.volumes import has_ephemeral_data
from ..._core.members import members, pod_of
from ..._core.sessions import session
from ..._core.workloads import is_serving
from ..._sql.dialects import version_numbers
from ..accounts import declared_users
from .decisions.histories import Cause, Lineage, Opening, after_serving
from .decisions.override import ACCEPT, Override
from .founding import withdraw_permit
from .record import read_lineage, write_lineage


def override_in_spec(ctx: Pass) -> Override:
    wish = ctx.cluster.spec.extensions.recovery
    return Override(wish.bootstrap_from or "", wish.accept_data_loss)


def keep_history(ctx: Pass, stateful_set: Object) -> None:
    found, stored, override = members(ctx), read_lineage(ctx), str(override_in_spec(ctx))
    position = newest_position(found)
    if position is None:
        if serving := [f"{m.name} at {m.position}" for m in found if m.phase in SERVING]:
            ctx.blocked(Reason.TWO_CLUSTERS, _TWO_CLUSTERS.format(", ".join(serving)))
        if stored and stored.spent_override not in ("", override):
            write_lineage(ctx, replace(stored, spent_override=""))
        return
    lineage = stored or Lineage(members=len(found))
    if has_ephemeral_data(stateful_set["spec"]["template"]["spec"]) and _is_new(lineage, position):
        # Members without volumes have founded a new cluster, which lacks the accounts.
        declared_users.forget_applied(ctx)
        lineage = replace(lineage, opening=Opening(cause=Cause.FOUNDING, began=ctx.now))
    lineage = with_served_history(ctx, lineage)
    if lineage.fork:
        lineage = _face_fork(ctx, lineage, position)
    if not lineage.fork:
        # The member whose loss called for the override may never return.
        lineage = replace(_with_members(ctx, lineage, found), spent_override=override)
        if is_serving(ctx) and lineage.choice:
            ctx.event(
                Reason.RECOVERED, f"all members have joined {lineage.choice.pod} at {position}"
            )
            lineage = replace(lineage, choice=None)
    # The position alone moves all the time, and is noted at the end of the pass.
    write_lineage(ctx, lineage if lineage == stored else lineage.advanced(position, ctx.now))
    withdraw_permit(ctx)
    if is_serving(ctx):
        ctx.remember(state_keys.FRESH_STARTS, [])
        if override and not lineage.fork:
            ctx.warning(
                Reason.OVERRIDE_LEFT, "spec.extensions.recovery has no effect now: remove it"
            )


def with_served_history(ctx: Pass, lineage: Lineage) -> Lineage:
    """With the history that the members serve, and the server that writes it."""
    found, known = members(ctx), lineage.known
    position = newest_position(found)
    if position is None:
        return lineage
    if known and position.uuid == known.uuid and position < known and not lineage.fork:
        position = _caught_up(ctx, found)
        if position is None:
            return lineage
    seen = after_serving(lineage, position, ctx.now)
    if seen.current and seen.histories != lineage.histories and lineage.current:
        ctx.event(Reason.NEW_HISTORY, f"the data goes on as {position.uuid}: {seen.current.cause}")
    return seen if seen.fork else _with_server(ctx, seen, found)


_TWO_CLUSTERS = (
    "the members serve as separate clusters ({}). Stop them with spec.pause, "
    "then resume and name the one to keep in spec.extensions.recovery"
)


def _is_new(lineage: Lineage, position: Position) -> bool:
    return lineage.known is not None and not lineage.continues(position)


def _caught_up(ctx: Pass, found: list[Member]) -> Position | None:
    """Those that answered may only be slower than one that was seen before."""
    synced = next((member for member in found if member.phase == Phase.SYNCED), None)
    if synced is None:
        return None
    server = session(ctx, pod_of(ctx, synced))
    server.catch_up()
    galera = server.galera_status()
    return Position(galera.uuid, galera.last_committed)


def _face_fork(ctx: Pass, lineage: Lineage, position: Position) -> Lineage:
    override, known = override_in_spec(ctx), lineage.known
    accepted = override.accept_data_loss and str(override) != lineage.spent_override
    # Under a UUID that was used before, positions would name two states of the data.
    in_place = lineage.is_foreign(position)
    loss = f"any of the transactions up to {known} that they lack"
    if accepted and in_place:
        declared_users.forget_applied(ctx)
        ctx.event(Reason.DATA_LOSS_ACCEPTED, f"the members go on at {position}, without {loss}")
        opening = Opening(cause=Cause.ACCEPTED_LOSS, began=ctx.now, loss=loss)
        return lineage.opened(opening, position, ctx.now)
    remedy = ACCEPT if in_place else f"pause the cluster, {ACCEPT} and resume it"
    ctx.blocked(
        Reason.HISTORY_FORKED,
        f"the members were started on data that does not continue the cluster's: {lineage.fork}. "
        f"Restore a backup, or pause the cluster and bring the right volume back. "
        f"To lose {loss}, {remedy}",
    )
    return (
        lineage if str(override) == lineage.spent_override else replace(lineage, spent_override="")
    )


def _with_members(ctx: Pass, lineage: Lineage, found: list[Member]) -> Lineage:
    unused = {m.name: m.claim for m in found if not m.has_volume}
    if not any(member.is_lost and member.name in unused for member in found):
        unused = {}
    size = max(member.ordinal for member in found) + 1
    if size < lineage.members:
        # The volumes of those that left are overwritten when they return.
        if any(member.phase != Phase.SYNCED for member in found):
            return lineage
        for member in found:
            session(ctx, pod_of(ctx, member)).catch_up()
    claims = tuple(m.claim for m in found if m.phase in SERVING or m.claim in lineage.claims)
    return replace(lineage, members=size, unused=unused, claims=tuple(filter(None, claims)))


def _with_server(ctx: Pass, lineage: Lineage, found: list[Member]) -> Lineage:
    current, serving = lineage.current, [m for m in found if m.phase in SERVING and m.server]
    if current is None or not serving:
        return lineage
    newest = max(serving, key=lambda member: version_numbers(member.server))
    older = version_numbers(newest.server) <= version_numbers(current.server)
    if older and (len(serving) < len(found) or any(member.outdated for member in serving)):
        return lineage
    containers = pod_of(ctx, newest)["spec"]["containers"]
    image = next(entry["image"] for entry in containers if entry["name"] == "pxc")
    return lineage.with_current(replace(current, server=newest.server, image=image))
