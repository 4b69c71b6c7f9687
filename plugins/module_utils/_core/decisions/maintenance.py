"""Maintenance windows: when restarts that can wait are allowed."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime

from ..._spec.extensions import MaintenanceWindow
from ..._spec.schedule import parse_schedule


def next_opening(windows: Sequence[MaintenanceWindow], now: datetime) -> datetime | None:
    """When restarts are next allowed; None if they are now, as they are without any window."""
    openings = [
        next(parse_schedule(window.schedule).after(now - window.duration, window.time_zone))
        for window in windows
    ]
    soonest = min(openings, default=now)
    return soonest if soonest > now else None
