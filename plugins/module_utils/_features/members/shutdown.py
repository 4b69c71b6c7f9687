"""Stopping the members at a known position, so that any one of their copies can be trusted."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial

from ..._base.objects import is_ready, is_terminating
from ..._core.context import Pass
from ..._core.decisions.members import IN_PRIMARY, Member, Phase, newest_position
from ..._core.members import ask_members, is_waiting, members, pod_of
from ..._core.sessions import session
from ..._sql import quiescence
from ..._sql.errors import SqlError
from ..lineage.decisions.histories import Lineage, Shutdown
from ..lineage.keeping import with_served_history
from ..lineage.record import read_lineage, write_lineage


@contextmanager
def stopping(ctx: Pass) -> Iterator[None]:
    """Around the step that scales the members to 0."""
    found = members(ctx)
    serving = [member for member in found if member.phase in IN_PRIMARY]
    if not serving:
        yield
        return
    lineage = read_lineage(ctx) or Lineage(members=len(found))
    with suppress(SqlError):
        lineage = with_served_history(ctx, lineage)
    lineage = replace(lineage, shutdown=Shutdown(), choice=None)
    write_lineage(ctx, lineage)
    quiet = False
    with suppress(SqlError):
        ctx.act("had the members refuse queries", lambda: _refuse_queries(ctx, serving))
        quiet = all(
            quiescence.is_quiet(session(ctx, pod_of(ctx, m)), len(serving)) for m in serving
        )
    serving = [member for member in ask_members(ctx) if member.phase in IN_PRIMARY]
    if position := newest_position(serving):
        lineage = lineage.advanced(position, ctx.now)
        write_lineage(ctx, lineage)
    yield
    synced = any(member.phase == Phase.SYNCED for member in serving)
    if quiet and synced and position and position == lineage.known and not lineage.fork:
        first = next((m.claim for m in serving if m.ordinal == 0 and m.phase == Phase.SYNCED), "")
        write_lineage(ctx, replace(lineage, shutdown=Shutdown(sealed=True, first_claim=first)))


def call_off_shutdown(ctx: Pass, *, midway: bool) -> None:
    """Members that have not stopped are to serve again. `midway`: some are still stopping."""
    lineage = read_lineage(ctx)
    if lineage is None or lineage.shutdown is None:
        return
    found = members(ctx)
    answering = [m for m in found if m.phase in (*IN_PRIMARY, Phase.NON_PRIMARY)]
    if not (answering or midway):
        return
    write_lineage(ctx, replace(lineage, shutdown=Shutdown()))
    for member in answering:
        server = session(ctx, pod_of(ctx, member))
        if quiescence.refuses_queries(server):
            ctx.act(f"returned {member.name} to service", partial(quiescence.accept, server))
    # One that did not answer this time may still refuse.
    if all(m in answering or not m.container or m.phase == Phase.CRASHED for m in found):
        write_lineage(ctx, replace(lineage, shutdown=None))


def finish_stopping(ctx: Pass) -> None:
    """The StatefulSet stops members from the last to the first, but stalls on unready ones."""
    for pod in ctx.pods("pxc"):
        # The script that waits for a recovery ignores SIGTERM, and has nothing to save.
        if is_terminating(pod) and is_waiting(ctx, pod):
            ctx.delete(pod, why="it only waits for a recovery", grace_seconds=1)
    pods = ctx.pods("pxc")
    if pods and not is_ready(pods[-1]):
        ctx.delete(pods[-1], why="the cluster is stopping")


def _refuse_queries(ctx: Pass, serving: list[Member]) -> None:
    for member in serving:
        quiescence.refuse(session(ctx, pod_of(ctx, member)))
