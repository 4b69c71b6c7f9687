from dataclasses import replace
from datetime import UTC, datetime

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._core.decisions.maintenance import (
    next_opening,
)
from ansible_collections.pxc.k8s.plugins.module_utils._core.decisions.members import (
    Member,
    Phase,
    Wait,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.members.decisions.rollout import (
    DRAIN_SECONDS,
    Drain,
    Restart,
    Traffic,
    Undrain,
    broken_members,
    next_step,
)
from hypothesis import given
from hypothesis import strategies as st

from tests.support.resources import cluster_with


def member(n, phase=Phase.SYNCED, **fields):
    return Member(name=f"db-{n}", phase=phase, **{"ready": True, "outdated": True} | fields)


@pytest.mark.parametrize("size", [3, 5, 11])
@pytest.mark.parametrize("writer", [0, 2])
def test_readers_go_first_and_the_writer_last_and_drained(size, writer):
    members, steps = [member(n) for n in range(size)], []
    traffic = Traffic(writer=f"db-{writer}")
    while step := next_step(members, traffic):
        n = step.member.ordinal
        steps.append((type(step), n))
        if isinstance(step, Drain):
            members[n] = replace(step.member, drained=True)
            traffic = Traffic(writer="db-1", draining=step.member.name)
        else:
            members[n] = member(n, outdated=False)
    readers = [(Restart, n) for n in reversed(range(size)) if n != writer]
    assert steps == [*readers, (Drain, writer), (Restart, writer)]


@pytest.mark.parametrize("phase", [Phase.DONOR, Phase.JOINING, Phase.STUCK, Phase.MISSING])
def test_it_waits_for_a_member_that_is_not_synced(phase):
    members = [member(0), member(1), member(2, phase, outdated=False)]
    assert next_step(members, Traffic(writer="db-0")) == Wait(f"db-2 {phase.value}")


def test_it_waits_for_a_backup():
    members = [member(n) for n in range(3)]
    assert next_step(members, Traffic(writer="db-0"), held_by="a backup") == Wait("a backup")


@pytest.mark.parametrize(
    ("traffic", "expected"),
    [
        ({"writer": "db-0"}, Wait),
        ({"writer": None}, Wait),
        ({"writer": "db-2", "sessions_left": 3}, Wait),
        ({"writer": "db-2"}, Restart),
        ({"writer": "db-2", "sessions_left": 3, "drain_seconds": DRAIN_SECONDS}, Restart),
    ],
)
def test_a_drain_ends_when_clients_have_left(traffic, expected):
    members = [member(0, drained=True), member(1, outdated=False), member(2, outdated=False)]
    assert isinstance(next_step(members, Traffic(draining="db-0", **traffic)), expected)


@pytest.mark.parametrize(
    "members",
    [
        [member(0, drained=True, outdated=False), member(1), member(2)],
        [member(0, drained=True), member(1, Phase.STARTING), member(2)],
    ],
)
def test_a_drain_is_undone_when_the_restart_is_off(members):
    assert next_step(members, Traffic(writer="db-2", draining="db-0")) == Undrain(members[0])


def test_only_an_outdated_pod_that_cannot_start_counts_as_broken():
    members = [
        member(0, Phase.JOINING),
        member(1, Phase.STUCK, outdated=False),
        member(2, Phase.STUCK),
    ]
    assert broken_members(members) == [members[2]]


def test_a_server_on_a_silent_node_is_not_broken():
    assert not broken_members([member(n, Phase.STUCK, container="runs") for n in range(3)])


def test_an_unready_server_is_replaced_only_while_all_others_are_well():
    unready = member(2, ready=False)
    assert broken_members([member(0), member(1), unready]) == [unready]
    assert not broken_members([member(0), member(1, Phase.JOINING), unready])


phases = st.sampled_from([Phase.SYNCED] * 12 + list(Phase))
clusters = st.lists(st.tuples(phases, st.booleans(), st.booleans()), min_size=3, max_size=5).map(
    lambda states: [
        member(n, phase, outdated=outdated, drained=drained)
        for n, (phase, outdated, drained) in enumerate(states)
    ]
)
names = st.sampled_from(["db-0", "db-1", "db-2"])


@given(clusters, names, names, st.floats(0, 60))
def test_no_restart_while_another_member_is_away(members, writer, draining, seconds):
    step = next_step(members, Traffic(writer=writer, draining=draining, drain_seconds=seconds))
    if isinstance(step, Restart | Drain):
        assert step.member.outdated
        assert all(other.phase == Phase.SYNCED for other in members)
    if isinstance(step, Restart) and step.member.name == writer:
        assert step.member.drained


def windows(**window):
    extensions = {"maintenanceWindows": [window | {"duration": "1h"}]}
    return cluster_with({"extensions": extensions}).spec.extensions.maintenance_windows


@pytest.mark.parametrize(
    ("hour", "minute", "opens"),
    [(0, 59, (10, 1)), (1, 0, None), (1, 59, None), (2, 0, (11, 1))],
)
@pytest.mark.parametrize(
    "nightly",
    [
        {"schedule": "0 2 * * *", "timeZone": "Europe/Berlin"},
        {"schedule": "CRON_TZ=Atlantic/Azores @daily"},
    ],
)
def test_maintenance_window(nightly, hour, minute, opens):
    expected = opens and datetime(2027, 1, *opens, tzinfo=UTC)
    assert (
        next_opening(windows(**nightly), datetime(2027, 1, 10, hour, minute, tzinfo=UTC))
        == expected
    )


def test_without_windows_restarts_never_wait():
    assert next_opening([], datetime.now(UTC)) is None
