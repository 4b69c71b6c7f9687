"""The record of a cluster's restores. Like the volumes, it outlives the cluster's resource.

A cluster that is deleted midway and deployed again thus finds out what its volumes hold.
"""

from __future__ import annotations

import json
from typing import Any

from ..._base import kinds
from ..._base.objects import Object, dig, timestamp
from ..._base.requests import FAILED, SUCCEEDED
from ..._core.context import Pass
from ..._core.manifests.labels import RESTORE_COMPONENT, component_labels
from ..._core.manifests.parts import manifest

_REMEMBERED = 500


def is_restoring(ctx: Pass) -> bool:
    return read_entry(ctx, "running") is not None


def past_restores(ctx: Pass) -> list[Object]:
    """Oldest first, each with its `fingerprint`, `uid`, `state` and `completed`."""
    return read_entry(ctx, "past") or []


def succeeded_restores(ctx: Pass) -> list[Object]:
    return [entry for entry in past_restores(ctx) if entry["state"] == SUCCEEDED]


def note_refusal(ctx: Pass, fingerprint: str, uid: str) -> None:
    if all(entry["fingerprint"] != fingerprint for entry in past_restores(ctx)):
        write_entries(ctx, read_entry(ctx, "running"), past_with(ctx, fingerprint, uid, FAILED))


def forget_restores(ctx: Pass) -> None:
    """For when the cluster's data is deleted on purpose."""
    for kind in (kinds.CLAIM, kinds.CONFIG_MAP):
        for live in ctx.find(kind, RESTORE_COMPONENT):
            ctx.delete(live, why="you asked to delete the data")


def past_with(ctx: Pass, fingerprint: str, uid: str, state: str) -> list[Object]:
    entry = {
        "fingerprint": fingerprint,
        "uid": uid,
        "state": state,
        "completed": timestamp(ctx.now),
    }
    return [*past_restores(ctx), entry][-_REMEMBERED:]


def read_entry(ctx: Pass, key: str) -> Any:
    found = next(iter(ctx.find(kinds.CONFIG_MAP, RESTORE_COMPONENT)), None)
    return json.loads(dig(found, "data", key, default="null"))


def write_entries(ctx: Pass, running: Object | None, past: list[Object]) -> None:
    data = {"running": json.dumps(running), "past": json.dumps(past)}
    labels = component_labels(ctx.cluster, RESTORE_COMPONENT)
    record = manifest(ctx.cluster, kinds.CONFIG_MAP, f"{ctx.name}-restores", labels, data=data)
    ctx.keep_note(record, outlives_cluster=True)
