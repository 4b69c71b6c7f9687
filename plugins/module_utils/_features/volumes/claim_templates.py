"""Changes a StatefulSet's claim template, which only recreating it can, and leaves its pods be.

The replacement is a copy of the live object, stored in status before that is deleted. One built
from the spec could differ in its pod template or its replicas, and so restart or stop a pod.
"""

from __future__ import annotations

import copy
import time

from ..._base import kinds, state_keys
from ..._base.objects import (
    Object,
    describe,
    dig,
    is_terminating,
    name_of,
    owner_reference,
    timestamp,
)
from ..._base.reasons import Reason
from ..._core.context import Pass

_KEPT_METADATA = ("name", "namespace", "labels", "annotations", "ownerReferences")
# The garbage collector releases the pods within a moment, and nothing replaces one meanwhile.
_RELEASE_SECONDS = 10
_POLL_SECONDS = 0.1


def recreate_with_size(ctx: Pass, live: Object, volume: str, size: str) -> None:
    if ctx.recall(state_keys.RECREATING):
        return
    metadata = {key: value for key, value in live["metadata"].items() if key in _KEPT_METADATA}
    spec = copy.deepcopy(live["spec"])
    for template in spec["volumeClaimTemplates"]:
        if name_of(template) == volume:
            template["spec"]["resources"]["requests"]["storage"] = size
    replacement = {key: live[key] for key in ("apiVersion", "kind")}
    replacement |= {"metadata": metadata, "spec": spec}
    old = {key: live["metadata"][key] for key in ("uid", "generation")}
    ctx.remember(state_keys.RECREATING, state_keys.Recreation(old=old, new=replacement))
    if finish_recreation(ctx):
        ctx.event(Reason.VOLUMES_EXPANDED, f"the claims of {describe(live)} now have {size}")


def finish_recreation(ctx: Pass) -> bool:
    """True when no StatefulSet is left half replaced."""
    record = ctx.recall(state_keys.RECREATING)
    if record is None:
        return True
    old, new = record["old"], record["new"]
    live = ctx.get(kinds.STATEFUL_SET, name_of(new))
    if live and live["metadata"]["uid"] == old["uid"]:
        if not is_terminating(live) and live["metadata"]["generation"] != old["generation"]:
            # It has changed since the copy was taken, so the next attempt takes a new one.
            ctx.remember(state_keys.RECREATING, None)
            return True
        ctx.delete(live, why="its pods keep running", propagation="Orphan")
        if not ctx.dry and not _is_released(ctx, live):
            leaving = live["metadata"] | {"deletionTimestamp": timestamp(ctx.now)}
            ctx.assume(live | {"metadata": leaving})
            ctx.waiting(Reason.EXPANDING_VOLUMES, f"{describe(live)} is still releasing its pods")
            ctx.wake_in(1)
            return False
        # What the rest of a plan sees; a real pass overwrites it with the server's answer.
        ctx.assume(live | {"spec": new["spec"]})
        live = None
    if live is None:
        ctx.create(new, f"created {describe(new)} with the new claim size")
    _return_budget(ctx, name_of(new))
    ctx.remember(state_keys.RECREATING, None)
    return True


def _is_released(ctx: Pass, live: Object) -> bool:
    deadline = time.monotonic() + _RELEASE_SECONDS
    while ctx.client.reread(live) is not None:
        if time.monotonic() > deadline:
            return False
        time.sleep(_POLL_SECONDS)
    return True


def _return_budget(ctx: Pass, name: str) -> None:
    """The disruption budget was orphaned too, and before crVersion 1.16 no label claims it."""
    owner = ctx.get(kinds.STATEFUL_SET, name)
    budget = ctx.client.get(kinds.DISRUPTION_BUDGET, name, ctx.namespace)
    if owner and budget and not dig(budget, "metadata", "ownerReferences"):
        patch = {"metadata": {"ownerReferences": [owner_reference(owner)]}}
        ctx.patch(budget, patch, f"returned {describe(budget)} to {describe(owner)}")
