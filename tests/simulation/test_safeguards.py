"""With any one safeguard taken out, the search finds a loss by itself."""

import pytest

from tests.simulation.search import run_episode
from tests.simulation.sequence import Sequence, shrink, simulating, violation_in
from tests.simulation.without_fixes import SAFEGUARDS, taken_out

_LOSSES = ("RowLost", "LastCopyDestroyed", "RowCameBack")
_MOST_EPISODES = 400
_BACKED_UP = "1 binlogs: write, back_up, calm, snapshot, write, idle"
# The steps by which each loss first happened on a real cluster.
KNOWN = {
    "a_replay_must_reach_its_target": (
        f"{_BACKED_UP}, crash_in_ddl 0, calm, write, restore newest latest"
    ),
    "an_accepted_loss_begins_a_new_history": (
        f"{_BACKED_UP}, deploy, roll_back 0, calm, back_up, calm, write, restore newest latest"
    ),
    "tables_without_a_state_start_no_cluster": (
        "3: node_down 0, write, pause, deploy, lose_galera_files 0"
    ),
    "a_pending_claim_is_waited_for": "3: node_down 0, write, nodes_up, late_volume 1 2, deploy",
    "a_donor_is_not_synced": "3: desync 0, write, scale 1, deploy, crash 0",
    "a_lost_volume_counts_as_newer": "3: scale 1, calm, write, lose_claim 0, scale 3",
    "a_cluster_without_claims_is_not_new": "3: write, pause, deploy, lose_claim 0 1 2",
}


@pytest.mark.parametrize("name", SAFEGUARDS)
def test_a_known_loss_happens_only_without_its_safeguard(name):
    with taken_out(name), simulating():
        assert violation_in(Sequence.parse(f"bundled {KNOWN[name]}")).invariant in _LOSSES
    with simulating():
        for image in ("bundled", "percona"):
            assert violation_in(Sequence.parse(f"{image} {KNOWN[name]}")) is None


@pytest.mark.slow
@pytest.mark.parametrize("name", SAFEGUARDS)
def test_the_search_finds_the_loss_that_a_safeguard_prevents(name):
    found = next(_losses_only_without(name), None)
    assert found, "the search found nothing"
    with taken_out(name), simulating():
        print(shrink(found.sequence, found.invariant))


def _losses_only_without(name):
    for number in range(_MOST_EPISODES):
        with taken_out(name), simulating():
            failures = run_episode(0, number, SAFEGUARDS[name].faults).failures
        with simulating():
            caused = [f for f in failures if violation_in(f.sequence) is None]
        yield from (failure for failure in caused if failure.invariant in _LOSSES)
