"""A short seeded search, and the sequences that searches have found."""

import pytest

from tests.simulation.search import run_episode
from tests.simulation.sequence import Sequence, shrink, simulating, violation_in

EPISODES = 24
# Each of these once ended in a loss or an outage.
FOUND = [
    "percona 2: write, deploy, roll_back 0 1 2",
    "percona 1: crash 0",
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
