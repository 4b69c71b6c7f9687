"""The pause between two passes of a restore, which ends early when the next step may be due."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress

from .._base import kinds
from .._base.kinds import Kind
from .._base.objects import Object, dig, is_ready, name_of
from .._core.context import Pass
from .._core.decisions.ownership import is_labelled_for
from .._core.manifests.labels import INSTANCE
from .._kube.client import ApiError

_GLANCE_SECONDS = 0.1


def pause_until_change(ctx: Pass, longest: float) -> None:
    """Clients may be cut off, and a glance at pods and claims costs far less than a pass."""

    def live(kind: Kind) -> list[Object]:
        listed = ctx.client.list(kind, ctx.namespace, labels=f"{INSTANCE}={ctx.name}")
        return [obj for obj in listed if is_labelled_for(obj, ctx.name)]

    deadline = time.monotonic() + longest
    time.sleep(_GLANCE_SECONDS)
    # What a pass has just deleted is missing from its snapshot, so its going would not show.
    if ctx.report.changes:
        return
    # The next pass reports any trouble with the API server.
    with suppress(ApiError):
        seen = _states(ctx.find)
        while (started := time.monotonic()) < deadline and _states(live) == seen:
            now = time.monotonic()
            time.sleep(max(0, min(max(_GLANCE_SECONDS, 2 * (now - started)), deadline - now)))


def _states(find: Callable[[Kind], list[Object]]) -> set[tuple[str, str, bool]]:
    return {
        (name_of(obj), dig(obj, "status", "phase"), is_ready(obj))
        for kind in (kinds.POD, kinds.CLAIM)
        for obj in find(kind)
    }
