"""How large the claims are to be, and how far each has got. Sizes are exact bytes."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..._base.objects import Object, condition_of, dig, name_of
from ..._spec.quantity import parse_quantity

# A file system may be somewhat larger than its claim; far larger, it is shared with others.
_SHARED_BEYOND = 2
_UNITS = [(f"{prefix}i", 1024**power) for power, prefix in enumerate("KMGT", 1)]
_UNITS += [(prefix, 1000**power) for power, prefix in enumerate("kMGT", 1)]


class Claim(NamedTuple):
    name: str
    requested: int
    capacity: int
    # The device has grown, and its file system will when it is next mounted.
    awaits_mount: bool = False
    failed: bool = False
    detail: str = ""


class Usage(NamedTuple):
    used: int
    available: int


class Growth(NamedTuple):
    threshold_percent: int
    step: int
    limit: int


def in_bytes(quantity: str | float) -> int:
    return math.ceil(parse_quantity(quantity))


def as_quantity(size: int) -> str:
    units = [(suffix, factor) for suffix, factor in _UNITS if size % factor == 0]
    suffix, factor = max(units, key=lambda unit: unit[1], default=("", 1))
    return f"{size // factor}{suffix}"


def requested_size(claim_spec: Object) -> int:
    return in_bytes(dig(claim_spec, "resources", "requests", "storage", default=0))


def read_claim(claim: Object) -> Claim:
    pending = condition_of(claim, "FileSystemResizePending")
    error = condition_of(claim, "ControllerResizeError") or condition_of(claim, "NodeResizeError")
    state = dig(claim, "status", "allocatedResourceStatuses", "storage", default="")
    return Claim(
        name=name_of(claim),
        requested=requested_size(claim["spec"]),
        capacity=in_bytes(dig(claim, "status", "capacity", "storage", default=0)),
        awaits_mount=pending.get("status") == "True",
        failed=state.endswith("Infeasible"),
        detail=(error or pending).get("message", ""),
    )


def wanted_size(declared: int, claims: Iterable[Claim], growth: Growth | None) -> int:
    """Automatic growth is recorded nowhere but in the claims: all follow the largest."""
    if growth is None:
        return declared
    return max([declared, *(min(claim.requested, growth.limit) for claim in claims)])


def is_shrink(wanted: int, template: int, claims: Iterable[Claim]) -> bool:
    """A volume that is merely larger than asked for is no shrink; a lowered request is."""
    return wanted < template and any(claim.requested > wanted for claim in claims)


def too_small(claims: Iterable[Claim], wanted: int) -> list[Claim]:
    return [claim for claim in claims if claim.capacity < wanted]


def is_own_file_system(claim: Claim, usage: Usage) -> bool:
    return usage.used + usage.available <= _SHARED_BEYOND * claim.capacity


def is_full(usage: Usage, growth: Growth) -> bool:
    return 100 * usage.used >= growth.threshold_percent * (usage.used + usage.available)


def grown_size(full: Sequence[Claim], growth: Growth) -> int | None:
    """The next size for claims that have filled up; None when the limit leaves no room."""
    smallest = min(claim.capacity for claim in full)
    return min(smallest + growth.step, growth.limit) if smallest < growth.limit else None


def read_usage(df_output: str) -> Usage | None:
    """From `df -Pk`, whose last line ends in: blocks, used, available, percentage, mount point."""
    columns = df_output.split()[-4:-2]
    if len(columns) != 2 or not all(column.isdecimal() for column in columns):
        return None
    return Usage(*(1024 * int(column) for column in columns))
