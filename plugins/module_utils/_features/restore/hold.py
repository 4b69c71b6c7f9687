"""What a restore that is under way allows the members, whichever role runs."""

from __future__ import annotations

from ..._base.objects import Object
from ..._core.context import MEMBERS, Pass
from ..._core.manifests.fence import with_fence
from .decisions.stages import Stage, keeps_clients_out, members_at
from .record import read_run

_HOLDER = "restore"


def hold_for_restore(ctx: Pass) -> None:
    """The hold is in status, which is lost with the resource. The record is not."""
    run = read_run(ctx)
    members = members_at(run.progress.stage, ctx.declared.spec.pxc.size) if run else None
    size = ctx.cluster.spec.pxc.size
    if members is None:
        ctx.release(_HOLDER)
    else:
        ctx.hold(_HOLDER, members=members)
    if ctx.cluster.spec.pxc.size != size:
        ctx.forget(MEMBERS)


def fenced_for_restore(ctx: Pass, stateful_set: Object) -> Object:
    """The members' StatefulSet, closed to clients while an undo would lose their writes."""
    run = read_run(ctx)
    fenced = run and keeps_clients_out(run.progress.stage)
    return with_fence(stateful_set) if fenced else stateful_set


def is_switching(ctx: Pass) -> bool:
    """Nothing of restored data may be uploaded before it is sure to stay."""
    run = read_run(ctx)
    stage = run.progress.stage if run else Stage.SUCCEEDED
    return stage != Stage.FLUSH and members_at(stage, 1) is not None
