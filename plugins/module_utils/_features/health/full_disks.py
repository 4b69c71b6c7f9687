"""Keeping one member's full disk from stalling the writes of all."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

from ..._base import kinds, state_keys
from ..._base.errors import PxcError
from ..._base.objects import dig
from ..._base.reasons import Reason
from ..._core.context import Pass
from ..._core.decisions.members import IN_PRIMARY, Member, Phase
from ..._core.manifests import names
from ..._core.members import members, pod_of
from .decisions.full_disk import obstacle_to_leaving
from .script_texts import KEEP_OUT, LET_IN
from .vitals import dormant_disks, run_script, vitals


def reconcile(ctx: Pass) -> None:
    found, seen, disks = members(ctx), vitals(ctx), dormant_disks(ctx)
    has_primary = any(member.phase in IN_PRIMARY for member in found)
    for name in ctx.recall(state_keys.TAKEN_OUT).keys() - {member.name for member in found}:
        _note(ctx, name, None)
    for member in found:
        disk, own = disks.get(member.name), seen.get(member.name)
        if own and own.disk_full:
            if not obstacle_to_leaving(member.name, found, seen):
                _take_out(ctx, member)
                return
        elif disk and disk.kept_out and (disk.has_room or not has_primary):
            why = "its disk has room" if disk.has_room else "a recovery needs its position"
            _let_in(ctx, member, why)
        elif disk and disk.kept_out:
            _note(ctx, member.name, _capacity(ctx, member))
        elif member.name not in ctx.recall(state_keys.TAKEN_OUT):
            continue
        elif own or (disk and disk.has_room):
            # It got room before it left, or came back on another volume.
            _let_in(ctx, member, "its disk has room")
        else:
            _start_if_grown(ctx, member)


def _take_out(ctx: Pass, member: Member) -> None:
    _note(ctx, member.name, _capacity(ctx, member))
    ctx.act(f"told {member.name} to stay down", partial(_keep_out, ctx, member))
    # A server that waits for space never ends its shutdown.
    why = "its disk is full, and the others hold all its data"
    ctx.delete(pod_of(ctx, member), why=why, grace_seconds=1)
    ctx.event(Reason.TAKEN_OUT, f"{member.name} was taken out of the cluster: {why}")


def _keep_out(ctx: Pass, member: Member) -> None:
    # Writes must go on anyway, and no server starts on a disk that takes not even a name.
    with suppress(PxcError):
        run_script(ctx, member, KEEP_OUT)


def _let_in(ctx: Pass, member: Member, why: str) -> None:
    ctx.act(f"let {member.name} back in: {why}", partial(_wake, ctx, member))
    ctx.event(Reason.LET_BACK_IN, f"{member.name} may start again: {why}")
    _note(ctx, member.name, None)


def _wake(ctx: Pass, member: Member) -> None:
    result = run_script(ctx, member, LET_IN)
    if result.code:
        raise PxcError(f"cannot let {member.name} back in: {result.stderr.strip()}")


def _start_if_grown(ctx: Pass, member: Member) -> None:
    """On a full disk even its scripts fail, and the kubelet's pauses grow to five minutes."""
    capacity = _capacity(ctx, member)
    if member.phase == Phase.STUCK and capacity != ctx.recall(state_keys.TAKEN_OUT)[member.name]:
        ctx.delete(pod_of(ctx, member), why="its volume has grown")
        _note(ctx, member.name, capacity)


def _capacity(ctx: Pass, member: Member) -> str:
    claim = ctx.get(kinds.CLAIM, names.data_claim(ctx.cluster, member.ordinal))
    return str(dig(claim, "status", "capacity", "storage", default=""))


def _note(ctx: Pass, name: str, capacity: str | None) -> None:
    noted = ctx.recall(state_keys.TAKEN_OUT) | {name: capacity}
    ctx.remember(
        state_keys.TAKEN_OUT, {key: size for key, size in noted.items() if size is not None}
    )
