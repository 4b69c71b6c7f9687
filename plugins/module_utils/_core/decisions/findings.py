"""What a pass has to tell: a reason for machines, and a message for people."""

from __future__ import annotations

from typing import NamedTuple

from ..._base.reasons import Reason


class Finding(NamedTuple):
    reason: Reason
    message: str
