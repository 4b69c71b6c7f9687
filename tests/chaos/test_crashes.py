"""All members killed at once, ten times over."""

import random
import time

import pytest

from tests.support import scenarios

WAYS = {
    "all killed": scenarios.kill_all,
    "all killed, unequal positions": scenarios.kill_all_with_the_writer_behind,
    "all killed during a state transfer": scenarios.kill_all_during_a_state_transfer,
}
ROUNDS = [*WAYS] * 3 + ["all killed"]


@pytest.mark.parametrize(("number", "way"), list(enumerate(ROUNDS, 1)))
def test_full_crash(lab, cluster, measured, number, way):
    with measured(f"{number}. {way}", cluster) as load:
        WAYS[way](lab, cluster)
        start = time.monotonic()
        assert "restarted the cluster" in cluster.deploy().output
        load.await_write()
        resumed = next(at for at in list(load.acknowledged.values()) if at > start)
        load.notes.append(f"serving {resumed - start:.1f} s after deploy started")


def test_full_crash_with_deploy_killed(lab, cluster, measured):
    chance = random.Random(1)
    with measured("all killed, deploy killed", cluster):
        scenarios.kill_all(lab, cluster)
        assert cluster.deploy_killed(at_line="demo: waiting", after_seconds=chance.uniform(0, 3))
        assert cluster.deploy_killed(at_line="pxc-history|restarted the cluster")
        cluster.deploy()
