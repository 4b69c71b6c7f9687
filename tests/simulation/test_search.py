"""A short seeded search, and the sequences that searches have found."""

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._features.binlogs.manifests.collector_scripts import (
    MOST_SETS,
)

from tests.simulation.search import run_episode
from tests.simulation.sequence import Sequence, shrink, simulating, violation_in, world_after

EPISODES = 24
# Each of these once ended in a loss or an outage.
FOUND = [
    "percona 2: write, deploy, roll_back 0 1 2",
    "percona 1: crash 0",
    "percona 3: lose_claim 0, wipe_volume 0 1 2",
    "bundled 3: write, node_down 2, wipe_volume 1, lose_claim 0",
    "bundled 1: scale 3, passes 1, write, cut_off 0, idle, node_down 0",
    "bundled 3: write, evict 1 2, ticks 1, cut_off 0, deploy, accept_loss, deploy",
    "bundled 3: write, lose_claim 1, crash 0 2, deploy, accept_loss, passes 1, ticks 1, write, "
    "node_down 0, deploy",
    "percona 1 binlogs: write, back_up, deploy, restore newest, passes_then_wait 4, roll_back 0",
    "bundled 1 binlogs: back_up, calm, restore newest latest, quick_passes 7, passes 5, "
    "late_volume 0",
    "bundled 1 binlogs: back_up, calm, write, restore newest, passes_then_wait 1, snapshot, "
    "passes 5, roll_back 0",
    "percona 3: lose_resource, lose_galera_files 1, quick_passes 2, unreadable 2, "
    "passes_then_wait 3, accept_loss, quick_passes 4, write, lose_claim 0",
    "percona 3 binlogs: write, back_up, idle, calm, write, late_volume 1 2, restore newest date, "
    "quick_passes 7, accept_loss",
    "bundled 3 binlogs: back_up, calm, restore newest latest, passes_then_wait 3, cut_off 0, "
    "cut_off 2, passes_then_wait 2",
    "percona 3: write, lose_claim 0 1, wait, late_volume 1 2, crash 0",
    "bundled 3 binlogs: back_up, calm, write, idle, roll_back 0 1 2, passes_then_wait 2, write, "
    "calm, restore oldest latest",
    "bundled 1 binlogs: back_up, calm, drain_node 0, snapshot, repair, wait, write, idle, "
    "roll_back 0, wait, write, calm, restore oldest latest",
    *(
        f"{image} 1 binlogs: write, back_up, calm, snapshot, write, idle, roll_back 0, deploy, "
        "write, restore newest latest"
        for image in ("bundled", "percona")
    ),
]


@pytest.fixture(scope="module", autouse=True)
def _simulation():
    with simulating():
        yield


@pytest.mark.parametrize("number", range(EPISODES))
def test_no_sequence_breaks_an_invariant(number):
    for failure in run_episode(seed=0, number=number).failures:
        short = shrink(failure.sequence, failure.invariant)
        pytest.fail(f'{violation_in(short)}\npython -m tests.simulation --replay "{short}"')


@pytest.mark.parametrize("text", FOUND)
def test_a_sequence_that_once_failed_passes(text):
    assert violation_in(Sequence.parse(text)) is None


def test_a_rollback_is_found_among_more_binlogs_than_one_listing_reads():
    long_life = ("write", "idle") * (MOST_SETS + 2)
    rollback = ("snapshot", "write", "idle", "roll_back 0", "deploy", "write", "calm")
    steps = ("write", "back_up", "calm", "crash 0", "calm", *long_life, *rollback)
    assert violation_in(Sequence(True, 1, True, (*steps, "restore oldest latest"))) is None


@pytest.mark.parametrize("fault", ["wipe_volume 0", "lose_claim 0"])
def test_a_restore_that_loses_its_volume_at_the_end_fails_and_makes_room_for_the_next(fault):
    begun = Sequence.parse(
        "bundled 3 binlogs: write, back_up, calm, restore newest, passes_then_wait 1, passes 5"
    )

    def status(*more):
        (restore,) = world_after(begun.then(*more)).api.all("PerconaXtraDBClusterRestore")
        return restore["status"]

    assert status()["comments"] == "delete the old data"
    assert status(fault, "calm")["state"] == "Failed"
    assert "keeps its old data" not in status(fault, "calm")["comments"]
    again = world_after(begun.then(fault, "calm", "restore newest", "calm"))
    assert [server.data.rows for server in again.writable()] == [1] * 3
