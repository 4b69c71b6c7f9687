"""Kubernetes quantities, such as 500m or 2Gi."""

from __future__ import annotations

import re
from decimal import ROUND_UP, Decimal

from .._base.errors import PxcError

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
        raise QuantityError("must be a quantity such as 500m, 2 or 4Gi")
    number, exponent, suffix = match.groups("")
    return Decimal(number + exponent) * _FACTORS[suffix]


def canonical_quantity(text: str | float) -> str:
    """The spelling that the API server stores: 0.5 is 500m, and 1.5Gi is 1536Mi."""
    amount = parse_quantity(text)
    if amount < 0:
        raise QuantityError("must not be negative")
    nanos = int((amount * 10**9).to_integral_value(ROUND_UP))
    if not nanos:
        return "0"
    binary = str(text).endswith("i") and amount >= 1024 and nanos % 10**9 == 0
    units = {
        suffix: int(factor * 10**9)
        for suffix, factor in _FACTORS.items()
        if not suffix or suffix.endswith("i") == binary
    }
    suffix = max((each for each in units if nanos % units[each] == 0), key=units.__getitem__)
    count = nanos // units[suffix]
    if suffix and re.search("[eE].", str(text).removesuffix("i")):
        return f"{count}e{_FACTORS[suffix].adjusted()}"
    return f"{count}{suffix}"
