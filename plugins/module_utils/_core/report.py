"""What a pass did, or would do, and what stands in its way."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from .._base.objects import Object
from .decisions.findings import Finding


class Change(NamedTuple):
    component: str
    text: str
    diff: Object | None = None
    paths: tuple[str, ...] = ()
    # The kind and the name of the object, if one was applied.
    subject: str = ""


@dataclass
class Report:
    changes: list[Change] = field(default_factory=list)
    remembered: list[str] = field(default_factory=list)
    waiting: list[Finding] = field(default_factory=list)
    blocked: list[Finding] = field(default_factory=list)
    warnings: list[Finding] = field(default_factory=list)
    events: list[Finding] = field(default_factory=list)
    # Steps that later passes will take, such as each restart of a rollout, for the plan.
    forecast: list[str] = field(default_factory=list)
    wake_at: datetime | None = None

    @property
    def due(self) -> list[str]:
        """The components that have something to write, in the order they ran."""
        return list(dict.fromkeys([change.component for change in self.changes] + self.remembered))

    @property
    def settled(self) -> bool:
        return not (self.due or self.waiting or self.blocked)
