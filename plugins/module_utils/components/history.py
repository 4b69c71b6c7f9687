"""What is known of the cluster's data. Like the volumes, it outlives the cluster's resource."""

from __future__ import annotations

from dataclasses import dataclass

from .. import kinds
from ..manifests.founding_guard import history_name
from ..manifests.labels import cluster_labels
from ..manifests.parts import manifest
from ..passes.context import Pass
from ..procedures.members import Position
from ..procedures.recovery import Choice


@dataclass(frozen=True, kw_only=True)
class History:
    members: int
    position: Position | None = None
    # The member that was told to restart the cluster, until all have joined it.
    choice: Choice | None = None
    # An override serves one recovery: left in the spec, it must not decide the next as well.
    spent_override: str = ""


def read_history(ctx: Pass) -> History | None:
    """None for a cluster that has never held data."""
    stored = ctx.get(kinds.CONFIG_MAP, history_name(ctx.cluster))
    if stored is None:
        return None
    data = stored["data"]
    return History(
        members=int(data["members"]),
        position=Position(data["uuid"], int(data["seqno"])) if "uuid" in data else None,
        choice=Choice(data["chosenPod"], data["chosenContainer"]) if "chosenPod" in data else None,
        spent_override=data.get("spentOverride", ""),
    )


def write_history(ctx: Pass, history: History) -> None:
    data = {"members": str(history.members)}
    if history.position:
        data |= {"uuid": history.position.uuid, "seqno": str(history.position.seqno)}
    if history.choice:
        data |= {"chosenPod": history.choice.pod, "chosenContainer": history.choice.container}
    if history.spent_override:
        data["spentOverride"] = history.spent_override
    name, labels = history_name(ctx.cluster), cluster_labels(ctx.cluster)
    record = manifest(ctx.cluster, kinds.CONFIG_MAP, name, labels, data=data)
    # The record must stay current under the strategy `init` too.
    create_only, ctx.create_only = ctx.create_only, False
    try:
        ctx.apply(record, outlives_cluster=True)
    finally:
        ctx.create_only = create_only


def forget_history(ctx: Pass) -> None:
    """For when the data was replaced or deleted on purpose."""
    if stored := ctx.get(kinds.CONFIG_MAP, history_name(ctx.cluster)):
        ctx.delete(stored, why="the data that it describes is gone")
