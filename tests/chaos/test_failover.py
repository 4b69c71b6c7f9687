"""The writer goes away without warning, with our timings and with Percona's."""

import pytest

from lab import faults
from lab.shell import wait_until
from tests.support import scenarios


@pytest.mark.parametrize("timings", ["fast", "percona"])
def test_failover(lab, new_cluster, measured, timings):
    cluster = new_cluster({"extensions": {"timings": timings}})
    cluster.deploy()
    with measured(f"writer killed, {timings} timings", cluster) as load:
        scenarios.kill(lab, cluster, ["demo-pxc-0"])
        load.await_write()
        cluster.deploy()
    node = cluster.get("pod", "demo-pxc-0")["spec"]["nodeName"]
    wait_until(lambda: cluster.sql("SELECT @@hostname") == [("demo-pxc-0",)], "the usual writer")
    with measured(f"writer's node cut off, {timings} timings", cluster) as load:
        with faults.node_cut_off(lab, node):
            load.await_write()
        cluster.deploy()
