"""Brings TLS Secrets over to an authority so that any two pods trust each other throughout.

A pod reads its Secret when it starts, which may be at any moment. So each stage is compatible with
the one before, and is written only once every pod has loaded that one. The stage follows from what
the Secrets hold, so there is nothing else to record.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import NamedTuple

with suppress(ImportError):
    from cryptography import x509

from ...._base.x509 import Credentials


class Stage(IntEnum):
    RENEW = 1
    TRUST = 2
    REISSUE = 3
    RETIRE = 4

    @property
    def needs_previous_loaded(self) -> bool:
        return self in (Stage.REISSUE, Stage.RETIRE)

    @property
    def purpose(self) -> str:
        return {
            Stage.RENEW: "renew the certificate",
            Stage.TRUST: "trust the new authority beside the old",
            Stage.REISSUE: "use a certificate of the new authority",
            Stage.RETIRE: "stop trusting the old authority",
        }[self]


@dataclass(frozen=True)
class Goal:
    current: Credentials
    authorities: tuple[x509.Certificate, ...]
    # Whether the certificate is to go even if the right authority signed it.
    outdated: bool
    new_certificate: Callable[[], Credentials]


class Step(NamedTuple):
    stage: Stage
    secrets: list[str]


def remaining_stages(goal: Goal) -> list[Stage]:
    trusted, wanted = set(goal.current.trusted), set(goal.authorities)
    # An issuer that names no authority leaves nothing to compare, and so nothing to rotate.
    same_issuer = not wanted or goal.current.is_issued_by(wanted)
    needed = {
        Stage.RENEW: same_issuer and goal.outdated,
        Stage.TRUST: bool(wanted - trusted),
        Stage.REISSUE: not same_issuer,
        Stage.RETIRE: bool(wanted and trusted - wanted),
    }
    return [stage for stage in Stage if needed[stage]]


def next_step(goals: Mapping[str, Goal]) -> Step | None:
    """The earliest stage that any Secret lacks, so that they all share the same restarts."""
    stages = {name: remaining_stages(goal) for name, goal in goals.items()}
    stage = min((stage for remaining in stages.values() for stage in remaining), default=None)
    if stage is None:
        return None
    return Step(stage, [name for name in goals if stage in stages[name]])


def after(stage: Stage, goal: Goal) -> Credentials:
    current = goal.current
    if stage is Stage.TRUST:
        return replace(current, trusted=tuple(dict.fromkeys(current.trusted + goal.authorities)))
    if stage is Stage.RETIRE:
        return replace(current, trusted=goal.authorities)
    return replace(goal.new_certificate(), trusted=current.trusted)
