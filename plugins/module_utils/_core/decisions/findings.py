"""What a pass has to tell: a reason for machines, and a message for people."""

from __future__ import annotations

from typing import NamedTuple


class Finding(NamedTuple):
    reason: str
    message: str
