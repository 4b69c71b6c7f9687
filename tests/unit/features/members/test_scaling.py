import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._core.decisions.members import Phase
from ansible_collections.pxc.k8s.plugins.module_utils._features.members.decisions.scaling import (
    safe_replicas,
)
from hypothesis import given
from hypothesis import strategies as st

from tests.support.members import cluster, crashed, recorded

SYNCED = Phase.SYNCED
phases = st.sampled_from([SYNCED] * 12 + list(Phase))


@given(st.lists(phases, min_size=3, max_size=5), st.integers(1, 7))
def test_no_member_is_dropped_unless_those_that_stay_are_synced(states, wanted):
    size = len(states)
    lineage = recorded(members=size)
    replicas = safe_replicas(
        cluster(*states), lineage, wanted=wanted, current=size, kept=range(size)
    )
    assert replicas >= min(wanted, size)
    if replicas < size:
        assert set(states[:replicas]) == {SYNCED}


@pytest.mark.parametrize(
    ("states", "served", "kept", "wanted", "expected"),
    [
        pytest.param((Phase.DONOR, SYNCED, SYNCED), 3, 3, 1, 3, id="desynced member stays"),
        pytest.param((SYNCED,) * 3 + (Phase.STUCK, Phase.MISSING), 5, 3, 3, 3, id="taken back"),
        pytest.param((crashed(1),), 3, 5, 1, 3, id="those that just left are asked"),
        pytest.param((crashed(1),), 1, 3, 1, 1, id="those that left long ago are not"),
        pytest.param((crashed(1),), 1, 1, 3, 1, id="no growth before recovery"),
        pytest.param((Phase.EMPTY,), 1, 3, 3, 3, id="kept volumes may be asked for"),
        pytest.param((), 3, 3, 1, 3, id="shrunk while paused"),
    ],
)
def test_size(states, served, kept, wanted, expected):
    found, lineage = cluster(*states), recorded(members=served)
    size = safe_replicas(found, lineage, wanted=wanted, current=len(found), kept=range(kept))
    assert size == expected
