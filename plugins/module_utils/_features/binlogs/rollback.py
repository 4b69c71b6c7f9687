"""The binlog store as a witness that the members were restarted on an older copy of the data.

Such members use numbers again that the store holds, so the collector would skip their rows.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from ..._base import state_keys
from ..._base.objects import Object, dig
from ..._base.reasons import Reason
from ..._core.context import Pass
from ..._core.decisions.members import Phase
from ..._core.members import members, pod_of
from ..._core.sessions import session
from ..._sql.errors import SqlError
from ..._sql.session import Session
from ..backups.decisions.history import relying_on, served_history
from ..backups.steps import backups, lineage_of
from ..lineage.record import write_lineage
from .decisions.gtids import last_of, parse_gtids
from .manifests.collector import folder_of
from .reach import cut_off, list_chain
from .sql import executed_gtids, own_sources


def note_rollback(ctx: Pass, collector: Object) -> None:
    """While one container lives that was compared with the store, the data has not gone back."""
    lineage, found = lineage_of(ctx), members(ctx)
    history, synced = served_history(lineage), [m for m in found if m.phase == Phase.SYNCED]
    checked = ctx.recall(state_keys.STORE_CHECKED_WITH)
    if not (lineage and history and synced) or any(m.container in checked for m in found):
        return
    pods = [pod_of(ctx, member) for member in synced]
    chain = list_chain(ctx, collector, history.uuid, min(map(_started, pods)))
    if chain is None:
        return
    # Asked after the listing, so that what is uploaded meanwhile does not count.
    reached = _reached(ctx, pods, chain.last) if chain.last else 0
    if chain.last <= reached:
        ctx.remember(state_keys.STORE_CHECKED_WITH, [member.container for member in synced])
    if not 0 < reached < chain.last:
        return
    concerned = relying_on(folder_of(collector), lineage, backups(ctx))
    cut_off(ctx, concerned, ctx.now, f"{history.uuid}:{reached}")
    behind = chain.last - reached
    fork = f"they went back by {behind} or more transactions that the binlog store holds"
    write_lineage(ctx, replace(lineage, fork=fork))
    ctx.waiting(Reason.RECOVERING, fork)


def last_transaction(servers: Iterable[Session]) -> int:
    """0 if no member has one in its binlogs, as after a state transfer."""
    numbers = (
        last_of(parse_gtids(executed_gtids(server)).get(own_sources(server)[0], []))
        for server in servers
    )
    return max(numbers, default=0)


def _reached(ctx: Pass, pods: list[Object], stored: int) -> int:
    """0 if they do not tell."""
    try:
        servers = [session(ctx, pod) for pod in pods]
        if (reached := last_transaction(servers)) >= stored:
            return reached
        for server in servers:
            server.catch_up()
        return last_transaction(servers)
    except SqlError:
        return 0


def _started(pod: Object) -> datetime:
    server = next(s for s in pod["status"]["containerStatuses"] if s["name"] == "pxc")
    since = dig(server, "state", "running", "startedAt") or pod["metadata"]["creationTimestamp"]
    return datetime.fromisoformat(since)
