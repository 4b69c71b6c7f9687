"""The line of a container's log that says why it ended."""

from __future__ import annotations

import re
from contextlib import suppress

from .._base.objects import Object
from .._kube.client import ApiError
from .context import Pass
from .redaction import without_secrets

_TELLING = re.compile(r"\b(error|fatal|alert)\b", re.IGNORECASE)
_LINE_LENGTH = 300


def telling_line(ctx: Pass, pod: Object, container: str, *, previous: bool = False) -> str:
    log = ""
    with suppress(ApiError):
        log = ctx.client.logs(pod, container, tail=200, previous=previous)
    # Shell traces may spell out a password, and never name the cause.
    lines = [line.strip() for line in log.splitlines() if line.strip() and line[0] != "+"]
    line = next((line for line in lines if _TELLING.search(line)), lines[-1] if lines else "")
    return without_secrets(ctx, line)[:_LINE_LENGTH]
