"""Waiting for something that is usually quick and sometimes not."""

from __future__ import annotations

import time
from collections.abc import Callable


def poll(done: Callable[[], bool], seconds: float) -> bool:
    """Ask at once, then ever less often, and a last time when the time is up."""
    deadline = time.monotonic() + seconds
    pause = 0.02
    while not done():
        left = deadline - time.monotonic()
        if left <= 0:
            return False
        time.sleep(min(pause, left))
        pause = min(pause * 1.5, 1)
    return True
