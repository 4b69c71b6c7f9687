"""Asking the members whether they commit, and their disks why not."""

from __future__ import annotations

import time
from contextlib import suppress

from ..._base import state_keys
from ..._base.errors import PxcError
from ..._core.context import Pass
from ..._core.decisions.members import IN_PRIMARY, Member, Phase
from ..._core.members import members, pod_of
from ..._core.sessions import session
from ..._kube.api_error import raise_if_forbidden
from ..._kube.reading import concurrently
from ..._kube.streams import ExecResult, execute
from ..._sql.errors import SqlError
from .decisions.full_disk import Disk, read_disk
from .decisions.vitals import Vitals, concluded, in_arrears, still_paused, unmoved
from .script_texts import INSPECT_DISK
from .sql import read_vitals

# A member that works shows it at once. One that commits nothing in all this time is stuck.
_PAUSES = (0.01, 0.1, 0.3, 0.6, 1.0)
_EXEC_SECONDS = 5


def vitals(ctx: Pass) -> dict[str, Vitals]:
    """Of the members in the primary component, asked once in a pass."""
    asked = [member for member in members(ctx) if member.phase in IN_PRIMARY]
    return ctx.once(("vitals", *(member.name for member in asked)), lambda: _watch(ctx, asked))


def dormant_disks(ctx: Pass) -> dict[str, Disk]:
    """Of the members that may be asleep: such a one is Ready, and runs no server."""
    dormant = [
        member
        for member in members(ctx)
        if member.phase == Phase.STARTING
        and (member.ready or member.name in ctx.recall(state_keys.TAKEN_OUT))
    ]
    disks = concurrently(lambda member: _disk(ctx, member), dormant)
    return {member.name: disk for member, disk in zip(dormant, disks, strict=True) if disk}


def run_script(ctx: Pass, member: Member, script: str) -> ExecResult:
    argv = ["sh", "-c", script]
    return execute(ctx.client, pod_of(ctx, member), "pxc", argv, timeout=_EXEC_SECONDS)


def _watch(ctx: Pass, asked: list[Member]) -> dict[str, Vitals]:
    previous = last = _read(ctx, asked)
    suspects, halted = in_arrears(last), still_paused(last, last)
    for pause in _PAUSES:
        if not (suspects or halted):
            break
        time.sleep(pause)
        previous, last = last, _read(ctx, asked)
        suspects &= unmoved(previous, last)
        halted &= still_paused(previous, last)
    disks = {member.name: _disk(ctx, member) for member in asked if member.name in suspects}
    full = {name: bool(disk and disk.is_full) for name, disk in disks.items()}
    return concluded(previous, last, full, halted)


def _read(ctx: Pass, asked: list[Member]) -> dict[str, Vitals]:
    def ask(member: Member) -> Vitals | None:
        with suppress(SqlError):
            return read_vitals(session(ctx, pod_of(ctx, member)))
        return None

    answers = zip(asked, concurrently(ask, asked), strict=True)
    return {member.name: answer for member, answer in answers if answer and answer.primary}


def _disk(ctx: Pass, member: Member) -> Disk | None:
    def ask() -> Disk | None:
        try:
            return read_disk(run_script(ctx, member, INSPECT_DISK).stdout)
        except PxcError as error:
            raise_if_forbidden(error)
            return None

    return ctx.once(("disk", member.name, member.container), ask) if member.container else None
