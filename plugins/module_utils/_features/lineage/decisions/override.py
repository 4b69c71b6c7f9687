"""The user's decision where the cluster cannot know which copy to go on from."""

from __future__ import annotations

from typing import NamedTuple

OVERRIDE_FIELD = "spec.extensions.recovery"
ACCEPT = f"set {OVERRIDE_FIELD}.acceptDataLoss: true"


class Override(NamedTuple):
    bootstrap_from: str = ""
    accept_data_loss: bool = False

    def __str__(self) -> str:
        return f"{self.bootstrap_from} {'acceptDataLoss' if self.accept_data_loss else ''}".strip()
