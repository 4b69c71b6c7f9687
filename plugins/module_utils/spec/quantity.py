"""Kubernetes quantities, such as 500m or 2Gi."""

from __future__ import annotations

import re
from decimal import Decimal

from ..errors import PxcError

_FACTORS = {
    suffix: Decimal(1000) ** power
    for power, suffix in enumerate(["n", "u", "m", "", "k", "M", "G", "T", "P", "E"], -3)
} | {f"{prefix}i": Decimal(1024) ** power for power, prefix in enumerate("KMGTPE", 1)}

_QUANTITY = re.compile(
    r"([+-]?(?:[0-9]{1,30}(?:\.[0-9]{0,30})?|\.[0-9]{1,30}))"
    r"(?:([eE][+-]?[0-9]{1,2})|([KMGTPE]i|[numkMGTPE]))?"
)


class QuantityError(PxcError, ValueError):
    """Text that Kubernetes would not take as a quantity."""


def parse_quantity(text: str | float) -> Decimal:
    """The amount in bytes, cores or whatever is counted."""
    match = _QUANTITY.fullmatch(str(text))
    if not match:
        raise QuantityError(f"{str(text)[:40]!r} is not a quantity such as 500m, 2 or 4Gi")
    number, exponent, suffix = match.groups("")
    return Decimal(number + exponent) * _FACTORS[suffix]
