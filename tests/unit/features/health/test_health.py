from dataclasses import replace

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._core.decisions.members import (
    Member,
    Phase,
    Position,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.health.decisions.full_disk import (
    obstacle_to_leaving,
    read_disk,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.health.decisions.verdict import (
    SOME_MEMBER,
    Observation,
    judge,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.health.decisions.vitals import (
    Vitals,
    calls_for_a_look,
    concluded,
    unmoved,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.lineage.decisions.histories import (
    Cause,
    History,
    Lineage,
)
from hypothesis import given
from hypothesis import strategies as st

WELL = Vitals(group_size=3, committed=50)
THROTTLED = replace(WELL, throttled=True)
STUCK = replace(THROTTLED, committed=10, queued=30, stuck=True)
FULL = replace(STUCK, disk_full=True)
READ_ONLY = replace(WELL, read_only=True)
REJECTING = replace(WELL, rejects_queries=True)
SILENT = {"phase": Phase.STARTING, "ready": True}
CRASHED = {"phase": Phase.CRASHED, "ready": True}
OUTSIDE = {"phase": Phase.NON_PRIMARY, "ready": True}
DOWN = {"phase": Phase.STUCK}
TO_FIRST = {"proxy-0": "db-0"}


def cluster(*states, routes=TO_FIRST, **others):
    """Each state is a synced member's vitals, or the fields of a member that has none."""
    named = {f"db-{n}": state for n, state in enumerate(states)}
    vitals = {name: state for name, state in named.items() if isinstance(state, Vitals)}
    synced = {"phase": Phase.SYNCED, "ready": True, "position": Position("u", 50)}
    members = [Member(name=n, **synced if n in vitals else named[n]) for n in named]
    return Observation(members=members, vitals=vitals, routes=routes, **others)


@pytest.mark.parametrize(
    ("seen", "reasons"),
    [
        (cluster(WELL, WELL, WELL), []),
        (cluster(WELL, routes=None), []),
        (cluster(WELL, routes={"proxy-0": SOME_MEMBER}), []),
        (cluster(WELL, SILENT, WELL), ["MemberSilent"]),
        (cluster(WELL, OUTSIDE, DOWN), ["MemberOutside", "MemberDown"]),
        (cluster(WELL, REJECTING, READ_ONLY), ["RejectsQueries", "ReadOnly"]),
        (cluster(WELL, WELL, replace(STUCK, throttled=False)), ["Stalled"]),
        (cluster(WELL, WELL, SILENT, taken_out=["db-2"], asleep=["db-2"]), ["DiskFull"]),
        (cluster(WELL, WELL, SILENT, asleep=["db-2"]), ["MemberAsleep"]),
        (cluster(WELL, routes=TO_FIRST | {"proxy-1": None}), ["NoBackend"]),
    ],
)
def test_it_takes_writes(seen, reasons):
    health = judge(seen)
    assert health.takes_writes
    assert [fault.reason for fault in health.faults] == reasons


OTHER_DATA = Lineage(members=1, histories=(History(cause=Cause.FOUND, uuid="v", reached=3),))


@pytest.mark.parametrize(
    ("seen", "reason", "words"),
    [
        (cluster(), "NoPrimary", "run deploy"),
        (cluster(CRASHED, CRASHED, CRASHED), "NoPrimary", "db-2 waits for crash recovery"),
        (cluster(OUTSIDE, SILENT, SILENT), "NoPrimary", "db-1 does not answer"),
        (cluster(SILENT, WELL, WELL), "MemberSilent", "delete pod db-0"),
        (cluster(THROTTLED, THROTTLED, STUCK), "Stalled", "db-2 commits nothing, so flow control"),
        (cluster(replace(THROTTLED, halted=True), WELL, SILENT), "Stalled", "cannot be asked"),
        (cluster(THROTTLED, STUCK, FULL), "DiskFull", "disk of db-2"),
        (cluster(THROTTLED, THROTTLED, FULL), "DiskFull", "takes it out"),
        (cluster(THROTTLED, FULL, FULL), "DiskFull", "no quorum"),
        (cluster(replace(FULL, throttled=False), WELL, WELL), "DiskFull", "disk of db-0"),
        (cluster(WELL, replace(WELL, queued=2, stuck=True)), "Stalled", "schema change"),
        (cluster(READ_ONLY, WELL, WELL), "ReadOnly", "read_only = OFF on db-0"),
        (cluster(REJECTING, routes=None), "RejectsQueries", "NONE on db-0"),
        (cluster(REJECTING, routes={"proxy-0": None}), "RejectsQueries", "NONE on db-0"),
        (cluster(WELL, routes={"proxy-0": None}), "NoBackend", "log of proxy-0"),
        (cluster(WELL, routes={"p": None}, unready_proxies=["p"]), "ProxyDown", "no proxy"),
        (cluster(WELL, routes={}), "ProxyDown", "no proxy"),
        (cluster(WELL, missing_service="db-haproxy"), "ServiceMissing", "db-haproxy"),
        (cluster(WELL, lineage=OTHER_DATA), "HistoryForked", "keep clients away"),
        (cluster(WELL, lineage=Lineage(members=1, fork="went back")), "HistoryForked", "deploy"),
    ],
)
def test_it_does_not_serve(seen, reason, words):
    health = judge(seen)
    assert not (health.serves or health.takes_writes)
    assert health.faults[0] == health.outage
    assert health.outage.reason == reason
    assert words in str(health.outage)


def test_members_of_two_clusters_do_not_serve():
    seen = cluster(WELL, WELL)
    members = [seen.members[0], replace(seen.members[1], position=Position("v", 1))]
    assert judge(replace(seen, members=members)).outage.reason == "TwoClusters"


def test_a_replica_serves_without_taking_writes():
    health = judge(cluster(READ_ONLY, READ_ONLY, READ_ONLY, read_only_on_purpose=True))
    assert (health.serves, health.takes_writes, list(health.faults)) == (True, False, [])


STATES = [WELL, THROTTLED, STUCK, FULL, READ_ONLY, REJECTING, SILENT, CRASHED, OUTSIDE, DOWN]


@given(
    st.lists(st.sampled_from(STATES), max_size=5),
    st.sampled_from([None, "db-0", "db-1", SOME_MEMBER]),
)
def test_writes_need_a_sound_member_and_every_outage_has_a_next_step(states, route):
    health = judge(cluster(*states, routes={"proxy-0": route}))
    if health.takes_writes:
        assert route
        assert WELL in states or THROTTLED in states
    else:
        assert health.outage.next_step


@pytest.mark.parametrize(
    ("states", "size", "obstacle"),
    [
        ((FULL, THROTTLED, THROTTLED), 3, ""),
        ((FULL, FULL, THROTTLED, THROTTLED, THROTTLED), 5, ""),
        ((FULL,), 1, "quorum"),
        ((FULL, THROTTLED, DOWN), 2, "quorum"),
        ((FULL, THROTTLED, SILENT), 3, "quorum"),
        ((FULL, THROTTLED, STUCK), 3, "quorum"),
        ((FULL, THROTTLED, THROTTLED), 4, "quorum"),
        ((replace(FULL, committed=51), THROTTLED, THROTTLED), 3, "no other member has applied"),
    ],
)
def test_taking_a_member_out_costs_neither_quorum_nor_the_newest_copy(states, size, obstacle):
    seen = cluster(*states)
    vitals = {name: replace(own, group_size=size) for name, own in seen.vitals.items()}
    found = obstacle_to_leaving("db-0", seen.members, vitals)
    assert obstacle in found
    assert bool(found) == bool(obstacle)


@pytest.mark.parametrize(
    ("size_mib", "free_mib", "state"),
    [
        (500, 0, "full"),
        (500, 12, "neither"),
        (500, 100, "room"),
        (1_000_000, 60, "full"),
        (1_000_000, 500, "neither"),
        (1_000_000, 2000, "room"),
    ],
)
def test_the_little_that_a_restart_frees_is_no_room(size_mib, free_mib, state):
    used, free = (size_mib - free_mib) * 1024, free_mib * 1024
    disk = read_disk(f"marker:ours\n/dev/sdb {used + free} {used} {free} 99% /var/lib/mysql\n")
    assert (disk.is_full, disk.has_room) == (state == "full", state == "room")
    assert (disk.kept_out, disk.asleep) == (True, False)


BEHIND = replace(WELL, committed=10)


@pytest.mark.parametrize(
    ("earlier", "later", "is_unmoved"),
    [
        (WELL, WELL, False),
        (BEHIND, BEHIND, True),
        (BEHIND, replace(BEHIND, committed=11), False),
        (replace(WELL, queued=1), replace(WELL, queued=3), True),
        (WELL, replace(WELL, queued=3), False),
        (replace(BEHIND, state="Donor/Desynced"), replace(BEHIND, state="Donor/Desynced"), False),
    ],
)
def test_only_work_that_is_left_undone_counts(earlier, later, is_unmoved):
    readings = {"a": WELL, "b": earlier}, {"a": WELL, "b": later}
    assert unmoved(*readings) == ({"b"} if is_unmoved else set())
    assert calls_for_a_look(*readings) == is_unmoved


@pytest.mark.parametrize("later", [READ_ONLY, REJECTING, replace(WELL, group_size=2)])
def test_a_change_of_standing_calls_for_a_look(later):
    assert calls_for_a_look({"a": WELL}, {"a": later})


@pytest.mark.parametrize("data_volume_is_full", [True, False])
def test_a_wait_for_space_is_a_stall_only_on_the_data_volume(data_volume_is_full):
    readings = {"a": replace(WELL, awaits_space=True)}
    assert (
        concluded(readings, readings, {"a": data_volume_is_full}, ())["a"].stuck
        == data_volume_is_full
    )
