"""The one kind of failure that reaches users as a message instead of a traceback."""

from __future__ import annotations


class PxcError(Exception):
    """A failure whose text names the cause, holds no secret and is fit to show as it is."""
