"""Creating and updating a cluster with our timings and with Percona's."""

import pytest

from tests.bench.timing import seconds, show_ratio
from tests.support import scenarios

ROUNDS = 2


@pytest.mark.timeout(3600)
def test_create_and_update(new_cluster):
    creates, updates = {"fast": [], "percona": []}, {"fast": [], "percona": []}
    for _ in range(ROUNDS):
        for timings in creates:
            cluster = new_cluster({"extensions": {"timings": timings}})
            creates[timings].append(seconds(cluster.deploy))
            scenarios.change_memory(cluster)
            updates[timings].append(seconds(cluster.deploy))
            cluster.run("teardown", pxc_delete_data=True)
    for title, times in (("create", creates), ("rolling update", updates)):
        show_ratio(f"{title}, percona / fast", times["percona"], times["fast"], "at least 2x")
