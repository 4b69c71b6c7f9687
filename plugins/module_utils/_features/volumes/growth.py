"""Asks for larger claims when the members' file systems fill up."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

from ..._base.errors import PxcError
from ..._base.objects import Object, is_ready, name_of
from ..._base.reasons import Reason
from ..._core.context import Pass
from ..._core.manifests.volumes import DATA_PATH
from ..._kube.reading import concurrently
from ..._kube.streams import execute
from .decisions import (
    Claim,
    Growth,
    Usage,
    as_quantity,
    grown_size,
    in_bytes,
    is_full,
    is_own_file_system,
    read_usage,
)

_MEASURE = ["df", "-Pk", DATA_PATH]
_MEASURE_EVERY_SECONDS = 120
_EXEC_SECONDS = 5


def growth_settings(ctx: Pass) -> Growth | None:
    given = ctx.declared.spec.extensions.volume_growth
    if given is None:
        return None
    return Growth(given.threshold_percent, in_bytes(given.step), in_bytes(given.max))


def grow_if_full(ctx: Pass, claims_by_pod: Mapping[str, Claim], growth: Growth) -> int:
    """The size to grow to, or 0."""
    full = []
    pods = [pod for pod in ctx.pods("pxc") if name_of(pod) in claims_by_pod]
    for pod, (usage, cause) in zip(pods, concurrently(partial(_measure, ctx), pods), strict=True):
        claim = claims_by_pod[name_of(pod)]
        if usage is None and is_ready(pod):
            ctx.warning(Reason.VOLUME_UNMEASURED, f"df did not answer in {name_of(pod)}: {cause}")
        if usage is None or not is_full(usage, growth):
            continue
        if is_own_file_system(claim, usage):
            full.append(claim)
        else:
            ctx.warning(
                Reason.VOLUME_FULL,
                f"the disk that {claim.name} shares is filling up; a larger claim would not help",
            )
    if ctx.pods("pxc"):
        ctx.wake_in(_MEASURE_EVERY_SECONDS)
    if not full:
        return 0
    size = grown_size(full, growth)
    state = f"{full[0].name} is at least {growth.threshold_percent}% full"
    if size is None:
        limit = as_quantity(growth.limit)
        ctx.warning(Reason.VOLUME_FULL, f"{state}, and spec.extensions.volumeGrowth.max is {limit}")
        return 0
    ctx.event(Reason.VOLUME_GROWTH, f"{state}, so the claims are to grow to {as_quantity(size)}")
    return size


def _measure(ctx: Pass, pod: Object) -> tuple[Usage | None, str]:
    """The usage, or why there is none. Unready pods are asked too: a full disk may be the cause."""
    try:
        result = execute(ctx.client, pod, "pxc", _MEASURE, timeout=_EXEC_SECONDS)
    except PxcError as error:
        return None, str(error)
    return read_usage(result.stdout), result.stderr.strip()
