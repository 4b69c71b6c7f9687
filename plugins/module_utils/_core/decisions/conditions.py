"""Status conditions whose transition times move only when their status does."""

from __future__ import annotations

from datetime import datetime

from ..._base.objects import Object, timestamp


def set_condition(
    status: Object,
    condition_type: str,
    value: bool | str,
    *,
    now: datetime,
    reason: str = "",
    message: str = "",
    generation: int | None = None,
) -> None:
    """Set a condition in place. Percona's `tls` condition holds a word, so a value may be text."""
    conditions = status.setdefault("conditions", [])
    entry = next((entry for entry in conditions if entry["type"] == condition_type), None)
    if entry is None:
        entry = {}
        conditions.append(entry)
    since = entry.get("lastTransitionTime") if entry.get("status") == str(value) else None
    fields = {
        "type": condition_type,
        "status": str(value),
        "reason": str(reason),
        "message": message,
        "observedGeneration": generation,
        "lastTransitionTime": since or timestamp(now),
    }
    entry.clear()
    entry.update({key: field for key, field in fields.items() if field})
