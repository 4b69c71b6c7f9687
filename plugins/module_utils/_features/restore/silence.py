"""Keeping clients that bypass the proxies from writing after the last binlog was uploaded."""

from __future__ import annotations

from functools import partial

from ..._base import state_keys
from ..._base.objects import is_ready, name_of, uid_of
from ..._core.context import Pass
from ..._core.decisions.members import IN_PRIMARY
from ..._core.members import members, pod_of
from ..._core.sessions import running_pods, session
from ..._sql import quiescence
from .record import Run, save_run


def make_read_only(ctx: Pass, run: Run) -> None:
    """Unlike refusing queries, this lets the collector work."""
    serving = filter(is_ready, running_pods(ctx, "pxc"))
    writable = [pod for pod in serving if session(ctx, pod).variable("read_only") == "OFF"]
    run.made_read_only = sorted({*run.made_read_only, *map(uid_of, writable)})
    save_run(ctx, run)
    for pod in writable:
        switch = partial(session(ctx, pod).query, "SET GLOBAL read_only = ON")
        ctx.act(f"made {name_of(pod)} read-only", switch)


def release_members(ctx: Pass, run: Run) -> None:
    """After a failure. Those that do not answer now are returned to service when they do."""
    silenced = map(uid_of, ctx.pods("pxc")) if run.silenced else ()
    for key, uids in (
        (state_keys.LEFT_REFUSING, silenced),
        (state_keys.LEFT_READ_ONLY, run.made_read_only),
    ):
        ctx.remember(key, sorted({*ctx.recall(key), *uids}))
    return_to_service(ctx)


def return_to_service(ctx: Pass) -> None:
    """For the members that were not stopped. A restart clears both settings."""
    refusing, read_only = (
        ctx.recall(state_keys.LEFT_REFUSING),
        ctx.recall(state_keys.LEFT_READ_ONLY),
    )
    if not (refusing or read_only):
        return
    left = set(map(uid_of, ctx.pods("pxc")))
    # Members that are to stop refuse queries for that.
    answering = [m for m in members(ctx) if m.phase in IN_PRIMARY and ctx.cluster.spec.pxc.size]
    for member in answering:
        pod = pod_of(ctx, member)
        server, uid = session(ctx, pod), uid_of(pod)
        if uid in refusing and quiescence.refuses_queries(server):
            ctx.act(f"returned {member.name} to service", partial(quiescence.accept, server))
        if uid in read_only:
            switch = partial(server.query, "SET GLOBAL read_only = OFF")
            ctx.act(f"made {member.name} writable", switch)
        left.discard(uid)
    for key, uids in ((state_keys.LEFT_REFUSING, refusing), (state_keys.LEFT_READ_ONLY, read_only)):
        ctx.remember(key, sorted(left.intersection(uids)))
