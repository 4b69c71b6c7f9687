"""Channels from other clusters, which run on the writer of a cluster that is kept read-only."""

from __future__ import annotations

import hashlib
from datetime import datetime, timedelta
from functools import partial

from ..._base import state_keys
from ..._base.errors import PxcError
from ..._base.objects import Object, dig, labels_of, name_of, timestamp
from ..._base.reasons import Reason
from ..._core.context import Pass
from ..._core.decisions.members import SERVING
from ..._core.members import members
from ..._core.sessions import session, writer
from ..._spec.members import ReplicationChannel
from ..accounts.restarts import CHANNELS, last_restart
from ..accounts.system_secrets import is_held, read_system_passwords
from . import read_only
from .decisions import ChannelAction, ChannelState, ChannelStep, channel_steps
from .sql import Channels, channels_for

LABEL = "percona.com/replicationPod"
_RETRY_AFTER = timedelta(minutes=1)


def reconcile(ctx: Pass) -> None:
    declared = ctx.cluster.spec.pxc.replication_channels
    wanted = {channel.name.lower(): channel for channel in declared if not channel.is_source}
    listed = dig(ctx.status, "pxcReplication", "replicationChannels", default=[])
    known = {*ctx.recall(state_keys.CHANNELS), *(entry["name"].lower() for entry in listed)}
    if not (wanted or known) or is_held(ctx) or ctx.create_only:
        return
    serving = {m.name for m in members(ctx) if m.phase in SERVING}
    pods = {name_of(pod): pod for pod in ctx.pods("pxc") if name_of(pod) in serving}
    servers = {name: _channels_of(ctx, pod, wanted) for name, pod in pods.items()}
    if not ctx.recall(state_keys.CHANNELS) and any(
        LABEL in labels_of(pod) for pod in ctx.pods("pxc")
    ):
        read_only.adopt(ctx)
    # Remembered first, so that whatever a killed run has started is found again.
    unstarted = {name: state_keys.Channel() for name in {*known, *wanted}}
    ctx.remember(state_keys.CHANNELS, unstarted | ctx.recall(state_keys.CHANNELS))
    if wanted:
        read_only.impose(ctx, list(pods.values()))
    host = (writer(ctx) or "") if wanted else ""
    if not pods or (wanted and host not in pods):
        ctx.waiting(
            Reason.NO_WRITER, "the replication channels are waiting for a member that serves"
        )
        return
    states = {name: server.states() for name, server in servers.items()}
    steps = _steps(ctx, states, host, wanted, known - wanted.keys())
    for step in steps:
        if step.action == ChannelAction.START:
            # It goes on from what it has applied, which must include the last writer's work.
            session(ctx, pods[step.member]).catch_up()
        _take(ctx, step, servers[step.member], wanted)
    _label(ctx, host)
    if steps:
        return
    for name in wanted:
        _report(ctx, name, host, states[host][name])
    if not wanted:
        read_only.lift(ctx, list(pods.values()))
    if len(pods) == len(ctx.pods("pxc")):
        _publish(ctx, wanted)


def _channels_of(ctx: Pass, pod: Object, wanted: dict[str, ReplicationChannel]) -> Channels:
    server = session(ctx, pod)
    engine = channels_for(server.dialect)
    if engine is None:
        raise PxcError(
            "spec.pxc.replicationChannels: needs MySQL 8.0.23 or newer, or MariaDB, "
            f"but {name_of(pod)} runs {server.version}"
        )
    channels = engine(server.query)
    problems = [
        f"spec.pxc.replicationChannels[{index}].{field}: {reason}"
        for index, channel in enumerate(wanted.values())
        for field, reason in channels.unsupported(channel)
    ]
    if problems:
        raise PxcError("; ".join(problems))
    return channels


def _steps(
    ctx: Pass,
    states: dict[str, dict[str, ChannelState]],
    host: str,
    wanted: dict[str, ReplicationChannel],
    unwanted: set[str],
) -> list[ChannelStep]:
    memory = ctx.recall(state_keys.CHANNELS)
    starts = [datetime.fromisoformat(entry["started"]) for entry in memory.values() if entry]
    return channel_steps(
        states,
        writer=host,
        wanted=wanted,
        unwanted=unwanted,
        outdated=[n for n in wanted if memory[n].get("digest") != _digest(ctx, wanted[n], host)],
        may_retry=all(ctx.now - started >= _RETRY_AFTER for started in starts),
    )


def _digest(ctx: Pass, channel: ReplicationChannel, host: str) -> str:
    """Of all that a started channel depends on. A random token stands in for the password."""
    sources = [(source.host, source.port, source.weight) for source in channel.sources_list]
    settings = (host, sources, _status_entry(channel), last_restart(ctx, CHANNELS))
    return hashlib.sha256(repr(settings).encode()).hexdigest()[:16]


def _take(
    ctx: Pass, step: ChannelStep, server: Channels, wanted: dict[str, ReplicationChannel]
) -> None:
    action, member, name = step
    done = f"{action.value} channel {name} on {member}"
    if action == ChannelAction.AWAIT_BACKLOG:
        ctx.waiting(
            Reason.CHANNEL_DRAINING, f"{member} is applying what channel {name} had received"
        )
    elif action == ChannelAction.START:
        password = read_system_passwords(ctx).applied["replication"]
        ctx.act(done, partial(server.start, wanted[name], password))
        digest = _digest(ctx, wanted[name], member)
        entry = state_keys.Channel(digest=digest, started=timestamp(ctx.now))
        ctx.remember(state_keys.CHANNELS, ctx.recall(state_keys.CHANNELS) | {name: entry})
    else:
        statements = {
            ChannelAction.STOP: server.stop,
            ChannelAction.STOP_RECEIVING: server.stop_receiving,
            ChannelAction.REMOVE: server.remove,
        }
        ctx.act(done, partial(statements[action], name))
    ctx.wake_in(2)


def _label(ctx: Pass, host: str) -> None:
    for pod in ctx.pods("pxc"):
        value = "true" if name_of(pod) == host else None
        if labels_of(pod).get(LABEL) != value:
            patch = partial(ctx.client.patch, pod, {"metadata": {"labels": {LABEL: value}}})
            ctx.act(f"{'set' if value else 'removed'} the label {LABEL} on {name_of(pod)}", patch)


def _report(ctx: Pass, name: str, host: str, state: ChannelState) -> None:
    channel = f"channel {name} on {host}"
    if state.error:
        # The cluster itself serves, and the fault may be the source's.
        ctx.warning(Reason.CHANNEL_FAILED, f"{channel} does not replicate: {state.error}")
        ctx.wake_at(ctx.now + _RETRY_AFTER)
    elif not state.connected:
        ctx.waiting(Reason.CHANNEL_CONNECTING, f"{channel} is connecting to {state.source}")


def _publish(ctx: Pass, wanted: dict[str, ReplicationChannel]) -> None:
    """Every member is as it should be, so what is no longer wanted can be forgotten."""
    if wanted:
        entries = [_status_entry(channel) for channel in wanted.values()]
        ctx.status["pxcReplication"] = {"replicationChannels": entries}
    else:
        ctx.status.pop("pxcReplication", None)
    ctx.remember(
        state_keys.CHANNELS,
        {name: ctx.recall(state_keys.CHANNELS)[name] for name in wanted},
    )


def _status_entry(channel: ReplicationChannel) -> Object:
    options = channel.configuration
    entry = {
        "name": channel.name,
        "sourceRetryCount": options.source_retry_count,
        "sourceConnectRetry": options.source_connect_retry,
        "ssl": options.ssl,
        "sslSkipVerify": options.ssl_skip_verify,
        "ca": options.ca,
    }
    return {key: value for key, value in entry.items() if value}
