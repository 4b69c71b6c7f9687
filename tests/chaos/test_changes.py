"""Each planned change under load, run whole and then with deploy killed at random points."""

import random

import pytest

from tests.support import scenarios

SPEC = scenarios.ANYWHERE
KILLS = 4

CHANGES = {
    "rolling update": [scenarios.change_memory],
    "scale 3 to 5 to 3": [
        lambda cluster: cluster.edit({"pxc": {"size": 5}}),
        lambda cluster: cluster.edit({"pxc": {"size": 3}}),
    ],
    "rotation of all passwords": [scenarios.change_passwords],
    "CA rotation": [scenarios.ask_for_a_new_authority],
    "volume expansion": [scenarios.grow_volumes],
}


@pytest.mark.parametrize("title", CHANGES)
def test_change(cluster, measured, title):
    with measured(title, cluster):
        for change in CHANGES[title]:
            change(cluster)
            assert cluster.deploy().changed
    assert cluster.deploy().changed == 0


@pytest.mark.parametrize("title", CHANGES)
def test_change_with_deploy_killed(cluster, measured, title):
    chance, kills = random.Random(title), 0
    with measured(f"{title}, deploy killed", cluster) as load:
        for change in CHANGES[title]:
            change(cluster)
            for _ in range(KILLS):
                # Just after a step is where a procedure is half done.
                step = r"demo: (?!waiting)"
                kills += cluster.deploy_killed(at_line=step, after_seconds=chance.expovariate(2))
            cluster.deploy()
        load.notes.append(f"{kills} kills")
    assert kills
    assert cluster.deploy().changed == 0
