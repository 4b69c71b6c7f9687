"""Maintenance windows: when restarts that can wait are allowed."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

with suppress(ImportError):
    from cronsim import CronSim


class Window(NamedTuple):
    schedule: str
    length: timedelta
    time_zone: str


def next_opening(windows: Sequence[Window], now: datetime) -> datetime | None:
    """When restarts are next allowed; None if they are now, as they are without any window."""
    openings = [
        next(CronSim(window.schedule, (now - window.length).astimezone(ZoneInfo(window.time_zone))))
        for window in windows
    ]
    soonest = min(openings, default=now)
    return soonest if soonest > now else None
