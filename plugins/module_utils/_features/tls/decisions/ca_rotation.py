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

from ...._base.x509 import TlsFiles


class CaStage(IntEnum):
    RENEW = 1
    TRUST = 2
    REISSUE = 3
    RETIRE = 4

    @property
    def needs_previous_loaded(self) -> bool:
        return self in (CaStage.REISSUE, CaStage.RETIRE)

    @property
    def purpose(self) -> str:
        return {
            CaStage.RENEW: "renew the certificate",
            CaStage.TRUST: "trust the new authority beside the old",
            CaStage.REISSUE: "use a certificate of the new authority",
            CaStage.RETIRE: "stop trusting the old authority",
        }[self]


@dataclass(frozen=True)
class WantedSecret:
    current: TlsFiles
    authorities: tuple[x509.Certificate, ...]
    # Whether the certificate is to go even if the right authority signed it.
    outdated: bool
    new_certificate: Callable[[], TlsFiles]


class CaStep(NamedTuple):
    stage: CaStage
    secrets: list[str]


def remaining_stages(goal: WantedSecret) -> list[CaStage]:
    trusted, wanted = set(goal.current.trusted), set(goal.authorities)
    # An issuer that names no authority leaves nothing to compare, and so nothing to rotate.
    same_issuer = not wanted or goal.current.is_issued_by(wanted)
    needed = {
        CaStage.RENEW: same_issuer and goal.outdated,
        CaStage.TRUST: bool(wanted - trusted),
        CaStage.REISSUE: not same_issuer,
        CaStage.RETIRE: bool(wanted and trusted - wanted),
    }
    return [stage for stage in CaStage if needed[stage]]


def next_step(goals: Mapping[str, WantedSecret]) -> CaStep | None:
    """The earliest stage that any Secret lacks, so that they all share the same restarts."""
    stages = {name: remaining_stages(goal) for name, goal in goals.items()}
    stage = min((stage for remaining in stages.values() for stage in remaining), default=None)
    if stage is None:
        return None
    return CaStep(stage, [name for name in goals if stage in stages[name]])


def after(stage: CaStage, goal: WantedSecret) -> TlsFiles:
    current = goal.current
    if stage is CaStage.TRUST:
        return replace(current, trusted=tuple(dict.fromkeys(current.trusted + goal.authorities)))
    if stage is CaStage.RETIRE:
        return replace(current, trusted=goal.authorities)
    return replace(goal.new_certificate(), trusted=current.trusted)
