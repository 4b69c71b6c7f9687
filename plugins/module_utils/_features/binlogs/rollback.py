"""The binlog store as a witness that the members were restarted on an older copy of the data.

Such members use numbers again that the store holds, so the collector would skip their rows.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from posixpath import basename
from typing import NamedTuple

from ..._base import state_keys
from ..._base.objects import Object, dig, name_of, timestamp
from ..._base.reasons import Reason
from ..._core.context import Pass
from ..._core.decisions.effective_spec import is_replica
from ..._core.decisions.members import Phase
from ..._core.manifests.volumes import DATA_PATH
from ..._core.members import members, pod_of
from ..._core.sessions import session
from ..._kube.streams import execute
from ..._sql.errors import SqlError
from ..._sql.session import Session
from ..backups.decisions.history import relying_on, served_history
from ..backups.steps import backups, lineage_of
from ..lineage.record import write_lineage
from .decisions.chain import Chain, read_around
from .decisions.gtids import last_of, parse_gtids
from .manifests.collector import folder_of
from .reach import cut_off, list_chain
from .script_texts import READ_STARTS
from .sql import executed_gtids, first_logged_after, own_sources

_STARTS_FILE = f"{DATA_PATH}/started-alone"


class _Start(NamedTuple):
    """A member started the cluster by itself, or was told to."""

    pod: Object
    time: datetime
    # The last file of each of its logs until then.
    binlogs: list[str]


def note_rollback(ctx: Pass, collector: Object) -> None:
    """While one container lives that was compared with the store, the data has not gone back."""
    lineage, found = lineage_of(ctx), members(ctx)
    history, synced = served_history(lineage), [m for m in found if m.phase == Phase.SYNCED]
    checked = ctx.recall(state_keys.STORE_CHECKED_WITH)
    if not (lineage and history and synced) or any(m.container in checked for m in found):
        return
    pods = [pod_of(ctx, member) for member in synced]
    starts = [start for pod in pods for start in _lone_starts(ctx, pod)]
    moments = [min(map(_started, pods)), *(start.time for start in starts), ctx.now]
    chain = read_around(moments, partial(list_chain, ctx, collector, history.uuid))
    if chain is None:
        return
    # Asked after the listing, so that what is uploaded meanwhile does not count.
    reached = _reached(ctx, pods, chain.last) if chain.last else 0
    concerned = relying_on(folder_of(collector), lineage, backups(ctx))
    if chain.last <= reached:
        _note_reused_numbers(ctx, chain, starts, concerned)
        ctx.remember(state_keys.STORE_CHECKED_WITH, [member.container for member in synced])
    if not 0 < reached < chain.last:
        return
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


def _lone_starts(ctx: Pass, pod: Object) -> list[_Start]:
    if is_replica(ctx.cluster):
        # Its binlogs bear the times of its sources.
        return []
    lines = execute(ctx.client, pod, "pxc", ["sh", "-c", READ_STARTS]).stdout.splitlines()
    return [
        _Start(pod, datetime.fromtimestamp(int(words[0]), UTC), [*map(basename, words[1:])])
        for words in map(str.split, lines)
        if words and words[0].isdigit()
    ]


def _note_reused_numbers(
    ctx: Pass, chain: Chain, starts: list[_Start], concerned: list[Object]
) -> None:
    """The members may have overtaken the store before any run looked."""
    for pod, time, binlogs in starts:
        first, stored = first_logged_after(session(ctx, pod), binlogs), chain.last_before(time)
        if 0 < first <= stored:
            cut_off(ctx, concerned, ctx.now, f"{chain.spans[0].history}:{first - 1}")
            ctx.event(
                Reason.WENT_BACK,
                f"{name_of(pod)} started the cluster at {timestamp(time)} without "
                f"{stored - first + 1} transactions that the binlog store holds",
            )
            # Or it would count against later backups too.
            forget = partial(execute, ctx.client, pod, "pxc", ["rm", "-f", _STARTS_FILE])
            ctx.act(f"acknowledged that {name_of(pod)} went back", forget)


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
