"""The record of the data's history. Like the volumes, it outlives the cluster's resource."""

from __future__ import annotations

from dataclasses import replace
from datetime import timedelta
from http import HTTPStatus

from ..._base import kinds
from ..._base.objects import Object, dig, is_terminating
from ..._core.context import Pass
from ..._core.decisions.members import newest_position
from ..._core.manifests.labels import cluster_labels
from ..._core.manifests.parts import manifest
from ..._core.members import members
from ..._kube.client import ApiError, Client
from .decisions.histories import Cause, Lineage, Opening
from .decisions.record_format import from_record, to_record
from .manifests.guard import cluster_hash_of, history_name, permit_name


def read_lineage(ctx: Pass) -> Lineage | None:
    """None for a cluster that has never been started."""
    stored = ctx.get(kinds.CONFIG_MAP, history_name(ctx.cluster))
    return from_record(stored.get("data", {})) if stored else None


def write_lineage(ctx: Pass, lineage: Lineage) -> None:
    lineage = replace(lineage, cluster_hash=cluster_hash_of(ctx.cluster, ctx.get))
    name, labels, data = history_name(ctx.cluster), cluster_labels(ctx.cluster), to_record(lineage)
    if dig(ctx.get(kinds.CONFIG_MAP, name), "data") == data:
        return
    record = manifest(ctx.cluster, kinds.CONFIG_MAP, name, labels, data=data)
    ctx.apply(record, outlives_cluster=True, always=True)


def forget_history(ctx: Pass) -> None:
    """For when the data was deleted on purpose."""
    for name in (permit_name(ctx.cluster), history_name(ctx.cluster)):
        if stored := ctx.get(kinds.CONFIG_MAP, name):
            ctx.delete(stored, why="the data that it describes is gone")


def note_progress(ctx: Pass, client: Client, *, at_most_every: timedelta = timedelta()) -> None:
    """Keep the known position fresh, in one write that needs no Lease and counts as no change."""
    stored = ctx.get(kinds.CONFIG_MAP, history_name(ctx.cluster))
    if stored is None or "uid" not in stored["metadata"] or is_terminating(ctx.resource):
        return
    lineage = from_record(stored.get("data", {}))
    noted = lineage.current and lineage.current.noted
    position = newest_position(members(ctx))
    if position is None or (noted and at_most_every and ctx.now - noted < at_most_every):
        return
    advanced = lineage.advanced(position, ctx.now)
    if advanced == lineage or to_record(lineage) != stored["data"]:
        return
    try:
        ctx.assume(client.replace(stored | {"data": to_record(advanced)}))
    except ApiError as error:
        if error.status not in (HTTPStatus.CONFLICT, HTTPStatus.NOT_FOUND):
            raise


def saved_lineage(ctx: Pass) -> Object | None:
    """The record as it is, for a restore to keep until it is sure of the new data."""
    lineage = read_lineage(ctx)
    return to_record(lineage) if lineage else None


def announce_restore(ctx: Pass) -> None:
    """The first member's volume now holds restored data, on which it will begin a new history."""
    old = read_lineage(ctx) or Lineage(members=1)
    if old.opening is None or old.opening.cause != Cause.RESTORE:
        old = replace(old, opening=Opening(cause=Cause.RESTORE, began=ctx.now))
    # With one member, crash recovery does not call on the others' old data.
    write_lineage(ctx, Lineage(members=1, histories=old.histories, opening=old.opening))


def reinstate_lineage(ctx: Pass, saved: Object | None) -> None:
    """The old data is back. `saved` is what `saved_lineage` gave, in this release or in 0.1.0."""
    if saved is None:
        forget_history(ctx)
        return
    if "format" not in saved:
        fields = dict(zip(("uuid", "seqno"), saved["position"] or (), strict=False))
        fields |= dict(zip(("chosenPod", "chosenContainer"), saved["choice"] or (), strict=False))
        fields |= {"members": saved["members"], "spentOverride": saved["spent_override"]}
        saved = {key: str(value) for key, value in fields.items()}
    write_lineage(ctx, from_record(saved))
