"""Holding restarts back until a maintenance window opens."""

from __future__ import annotations

from ..objects import timestamp
from ..passes.context import Pass
from ..procedures.maintenance import Window, next_opening


def closed_until(ctx: Pass) -> str:
    """When restarts are next allowed, or nothing if they are now."""
    windows = [
        Window(window.schedule, window.duration, window.time_zone)
        for window in ctx.cluster.spec.extensions.maintenance_windows
    ]
    opening = next_opening(windows, ctx.now)
    if opening is None or ctx.recall("urgentRestart"):
        return ""
    ctx.wake_at(opening)
    return timestamp(opening)
