from dataclasses import replace
from functools import cache
from itertools import product

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._features.tls.decisions.ca_rotation import (
    CaStage,
    WantedSecret,
    after,
    next_step,
    remaining_stages,
)
from hypothesis import given
from hypothesis import strategies as st

from tests.support.certificates import certify

# All of one name, as Percona's and cert-manager's are, so that only signatures tell them apart.
AUTHORITIES = [certify("O=Root CA") for _ in range(4)]
LEAVES = [certify("O=PXC", authority) for authority in AUTHORITIES]
A, B = (authority.certificate for authority in AUTHORITIES[:2])


def goal(current, target, *, outdated=False):
    return WantedSecret(current, AUTHORITIES[target].trusted, outdated, lambda: LEAVES[target])


@pytest.mark.parametrize(
    ("leaf", "trusted", "outdated", "stages"),
    [
        (1, (B,), False, []),
        (1, (B,), True, [CaStage.RENEW]),
        (0, (A,), False, [CaStage.TRUST, CaStage.REISSUE, CaStage.RETIRE]),
        (0, (A,), True, [CaStage.TRUST, CaStage.REISSUE, CaStage.RETIRE]),
        (0, (A, B), False, [CaStage.REISSUE, CaStage.RETIRE]),
        (1, (A, B), False, [CaStage.RETIRE]),
        (1, (A, B), True, [CaStage.RENEW, CaStage.RETIRE]),
    ],
)
def test_the_stage_follows_from_the_secret(leaf, trusted, outdated, stages):
    current = replace(LEAVES[leaf], trusted=trusted)
    assert remaining_stages(goal(current, 1, outdated=outdated)) == stages


def test_an_issuer_that_names_no_authority_only_renews():
    assert remaining_stages(WantedSecret(LEAVES[0], (), True, lambda: LEAVES[1])) == [CaStage.RENEW]


def test_a_secret_that_is_ahead_waits_for_the_other():
    ahead = replace(LEAVES[0], trusted=(A, B))
    assert next_step({"a": goal(ahead, 1), "b": goal(LEAVES[2], 1)}) == (CaStage.TRUST, ["b"])


@cache
def compatible(one, other):
    return one.can_talk_to(other)


class Fleet:
    """Pods read the members' Secret when they start. A run may die after any single write."""

    def __init__(self, size, *, waits=True):
        self.secrets = {"ssl": LEAVES[3], "ssl-internal": LEAVES[0]}
        self.pods = [dict(self.secrets) for _ in range(size)]
        self.target, self.waits = 1, waits

    def restart(self, index):
        self.pods[index % len(self.pods)] = dict(self.secrets)

    def write_once(self):
        goals = {name: goal(held, self.target) for name, held in self.secrets.items()}
        step = next_step(goals)
        loaded = all(pod == self.secrets for pod in self.pods)
        if step and (loaded or not (self.waits and step.stage.needs_previous_loaded)):
            name = step.secrets[0]
            self.secrets[name] = after(step.stage, goals[name])
        return step

    @property
    def is_connected(self):
        held = [entry["ssl-internal"] for entry in (*self.pods, self.secrets)]
        return all(compatible(one, other) for one, other in product(held, repeat=2))


MOVES = st.one_of(
    st.tuples(st.sampled_from(["write", "write", "restart", "roll"]), st.integers(0, 4)),
    st.tuples(st.sampled_from(["write", "roll", "retarget"]), st.integers(0, 3)),
)


@given(size=st.integers(1, 5), moves=st.lists(MOVES, min_size=10, max_size=60))
def test_any_two_pods_always_trust_each_other_and_the_rotation_ends(size, moves):
    fleet = Fleet(size)
    for move, number in moves:
        if move == "write":
            fleet.write_once()
        elif move == "retarget":
            fleet.target = number
        for index in {"restart": [number], "roll": range(size)}.get(move, []):
            fleet.restart(index)
        assert fleet.is_connected
    for _ in range(6):
        fleet.write_once()
        for index in range(size):
            fleet.restart(index)
            assert fleet.is_connected
    assert list(fleet.secrets.values()) == [LEAVES[fleet.target]] * 2


def test_the_model_notices_a_rotation_that_does_not_wait():
    fleet = Fleet(3, waits=False)
    for _ in range(4):
        fleet.write_once()
    assert not fleet.is_connected
