import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._features.replication.decisions import (
    ChannelAction,
    ChannelState,
    channel_steps,
)
from hypothesis import given
from hypothesis import strategies as st

RUNNING = ChannelState(receiving=True, connected=True, applying=True)
RETRYING = ChannelState(receiving=True, applying=True, error="cannot connect")
FAILED = ChannelState(receiving=True, connected=True, error="duplicate key")
STOPPED = ChannelState()


def steps(on_writer=None, on_reader=None, **given):
    states = {"writer": on_writer, "reader": on_reader}
    options = {"wanted": ["dc"], "unwanted": [], "outdated": [], "may_retry": False} | given
    found = channel_steps(
        {member: {"dc": state} if state else {} for member, state in states.items()},
        writer="writer",
        **options,
    )
    return [f"{step.action.name} {step.member}" for step in found]


@pytest.mark.parametrize(
    ("situation", "expected"),
    [
        ({}, ["START writer"]),
        ({"on_writer": RUNNING, "on_reader": STOPPED}, []),
        ({"on_writer": STOPPED}, ["START writer"]),
        ({"on_reader": RUNNING}, ["STOP reader", "START writer"]),
        ({"on_writer": RUNNING, "outdated": ["dc"]}, ["STOP writer", "START writer"]),
        ({"on_writer": RETRYING, "may_retry": True}, []),
        ({"on_writer": FAILED}, []),
        ({"on_writer": FAILED, "may_retry": True}, ["STOP writer", "START writer"]),
        ({"on_reader": RUNNING, "wanted": []}, []),
    ],
)
def test_a_channel_runs_on_the_writer(situation, expected):
    assert steps(**situation) == expected


@pytest.mark.parametrize(
    ("state", "expected"),
    [
        (RUNNING, "STOP_RECEIVING writer"),
        (ChannelState(applying=True, backlog=True), "AWAIT_BACKLOG writer"),
        (ChannelState(applying=True), "REMOVE writer"),
    ],
)
def test_a_channel_is_removed_only_when_it_has_applied_what_it_received(state, expected):
    assert steps(state, wanted=[], unwanted=["dc"]) == [expected]


CUT_OFF = ChannelState(applying=True, backlog=True, error="cannot connect")
SEARCHING = CUT_OFF._replace(receiving=True)


@pytest.mark.parametrize(
    ("situation", "expected"),
    [
        ({"on_writer": CUT_OFF, "may_retry": True}, ["AWAIT_BACKLOG writer"]),
        ({"on_writer": SEARCHING, "outdated": ["dc"]}, ["STOP_RECEIVING writer"]),
        ({"on_reader": CUT_OFF}, ["AWAIT_BACKLOG reader"]),
        ({"on_writer": SEARCHING, "may_retry": True}, []),
        ({"on_reader": RUNNING._replace(backlog=True)}, ["STOP reader", "START writer"]),
    ],
)
def test_what_a_lost_source_sent_is_applied_before_its_channel_restarts(situation, expected):
    assert steps(**situation) == expected


STATES = st.dictionaries(st.sampled_from("xy"), st.sampled_from([RUNNING, FAILED, STOPPED]))


@given(st.fixed_dictionaries(dict.fromkeys("abc", STATES)), st.sets(st.sampled_from("xy")))
def test_a_channel_never_starts_while_it_runs_anywhere(states, outdated):
    running = {(m, name) for m in states for name, state in states[m].items() if state.running}
    for action, member, name in channel_steps(
        states, writer="a", wanted=["x", "y"], unwanted=[], outdated=outdated, may_retry=True
    ):
        if action == ChannelAction.START:
            assert name not in {name for _, name in running}
            running.add((member, name))
        else:
            running.remove((member, name))
    assert running == {("a", "x"), ("a", "y")}
