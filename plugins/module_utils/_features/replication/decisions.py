"""Where a replica cluster's channels should run, and the steps that get them there."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from enum import Enum
from typing import NamedTuple

from ..._spec.members import ReplicationChannel, ReplicationSource


class ChannelState(NamedTuple):
    source: str = ""
    receiving: bool = False
    connected: bool = False
    applying: bool = False
    # It has received transactions that it is still applying.
    backlog: bool = False
    error: str = ""

    @property
    def running(self) -> bool:
        return self.receiving or self.applying


class ChannelAction(Enum):
    STOP = "stopped"
    STOP_RECEIVING = "disconnected"
    AWAIT_BACKLOG = "draining"
    REMOVE = "removed"
    START = "started"


class ChannelStep(NamedTuple):
    action: ChannelAction
    member: str
    channel: str


def heaviest_source(channel: ReplicationChannel) -> ReplicationSource:
    return max(channel.sources_list, key=lambda source: source.weight)


def channel_steps(
    states: Mapping[str, Mapping[str, ChannelState]],
    *,
    writer: str,
    wanted: Collection[str],
    unwanted: Collection[str],
    outdated: Collection[str],
    may_retry: bool,
) -> list[ChannelStep]:
    """`states` is by member, then channel. Channels that someone else made are in neither list."""
    steps = [
        ChannelStep(_wind_down(state), member, name)
        for member, channels in states.items()
        for name, state in channels.items()
        if name in unwanted
    ]
    # Two members that apply one source would conflict, so all stops come before any start.
    steps += [
        ChannelStep(ChannelAction.STOP, member, name)
        for member, channels in states.items()
        for name, state in channels.items()
        if name in wanted and state.running and member != writer
    ]
    for name in wanted:
        state = states[writer].get(name, ChannelState())
        halted = not (state.receiving and state.applying)
        if name in outdated or (halted and (may_retry or not state.error)):
            if state.running:
                steps.append(ChannelStep(ChannelAction.STOP, writer, name))
            steps.append(ChannelStep(ChannelAction.START, writer, name))
    # A restart discards the relay log as well, and a source that is lost cannot send it again.
    unapplied = [
        ChannelStep(_wind_down(state), member, name)
        for action, member, name in steps
        if action == ChannelAction.STOP
        and (state := states[member][name]).backlog
        and not state.connected
    ]
    postponed = {step.channel for step in unapplied}
    return unapplied + [step for step in steps if step.channel not in postponed]


def _wind_down(state: ChannelState) -> ChannelAction:
    """Removal discards the relay log, which after the loss of a source is the only copy."""
    if state.receiving:
        return ChannelAction.STOP_RECEIVING
    return ChannelAction.AWAIT_BACKLOG if state.backlog else ChannelAction.REMOVE
