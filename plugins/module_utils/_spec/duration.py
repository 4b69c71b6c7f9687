"""Durations as Go and cert-manager write them, such as 2160h or 1h30m."""

from __future__ import annotations

import re
from datetime import timedelta

_SECONDS = {"ns": 1e-9, "us": 1e-6, "µs": 1e-6, "ms": 1e-3, "s": 1, "m": 60, "h": 3600}
_PART = r"([0-9]{1,7}(?:\.[0-9]{1,9})?)(ns|us|µs|ms|s|m|h)"


def parse_duration(text: str) -> timedelta:
    if not re.fullmatch(f"(?:{_PART}){{1,6}}", text):
        raise ValueError("must be a duration in hours, minutes and seconds, such as 2160h or 1h30m")
    parts = re.findall(_PART, text)
    return timedelta(seconds=sum(float(number) * _SECONDS[unit] for number, unit in parts))


def format_duration(duration: timedelta) -> str:
    """The form in which cert-manager stores a duration."""
    minutes, seconds = divmod(int(duration.total_seconds()), 60)
    return f"{minutes // 60}h{minutes % 60}m{seconds}s"
