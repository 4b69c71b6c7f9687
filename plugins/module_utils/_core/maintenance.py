"""Holding restarts back until a maintenance window opens."""

from __future__ import annotations

from .._base import state_keys
from .._base.objects import timestamp
from .context import Pass
from .decisions.maintenance import next_opening


def closed_until(ctx: Pass) -> str:
    """When restarts are next allowed, or nothing if they are now."""
    opening = next_opening(ctx.cluster.spec.extensions.maintenance_windows, ctx.now)
    if opening is None or ctx.recall(state_keys.URGENT_RESTART):
        return ""
    ctx.wake_at(opening)
    return timestamp(opening)
