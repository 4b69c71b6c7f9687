"""Changed copies of immutable nodes."""

from __future__ import annotations

import copy
from typing import Any, TypeVar

T = TypeVar("T")


def updated(node: T, **changes: Any) -> T:
    """A copy of a Cluster, a Backup, a Restore or any part of their specs."""
    if unknown := changes.keys() - vars(node).keys():
        raise TypeError(f"{type(node).__name__} has no field {', '.join(sorted(unknown))}")
    changed = copy.copy(node)
    vars(changed).update(changes)
    return changed
