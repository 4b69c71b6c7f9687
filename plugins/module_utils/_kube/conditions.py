"""Conditions on an object, as JMESPath expressions over `live` and `desired`."""

from __future__ import annotations

from contextlib import suppress

from .._base.errors import PxcError
from .._base.objects import Object, describe

with suppress(ImportError):
    import jmespath
    from jmespath.exceptions import JMESPathError


def check_syntax(option: str, expression: str) -> None:
    try:
        jmespath.compile(expression)
    except JMESPathError as error:
        raise PxcError(f"{option} is not a JMESPath expression: {error}") from None


def holds(expression: str | None, desired: Object, live: Object | None) -> bool:
    """Whether the expression is true by JMESPath's rules, in which 0 is. No expression holds."""
    if expression is None:
        return True
    try:
        value = jmespath.search(expression, {"desired": desired, "live": live})
    except (JMESPathError, TypeError) as error:
        # The library's text for a wrong type would show the value.
        function = getattr(error, "function_name", "")
        why = f"{function}() cannot take its argument" if function else str(error)
        raise PxcError(f"Cannot evaluate {expression!r} on {describe(desired)}: {why}") from None
    return value is not False and value not in (None, "", [], {})
