"""Holding restarts back until a maintenance window opens."""

from __future__ import annotations

from .._base.objects import timestamp
from .context import Pass
from .decisions.maintenance import next_opening


def closed_until(ctx: Pass) -> str:
    """When restarts are next allowed, or nothing if they are now."""
    opening = next_opening(ctx.cluster.spec.extensions.maintenance_windows, ctx.now)
    if opening is None or ctx.recall("urgentRestart"):
        return ""
    ctx.wake_at(opening)
    return timestamp(opening)
