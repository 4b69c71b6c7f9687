"""Members die, and no acknowledged row may."""

import pytest

from tests.support import scenarios
from tests.support.load import Load

ACCEPT = {"extensions": {"recovery": {"acceptDataLoss": True}}}


def test_the_writer_is_killed(lab, cluster):
    with Load(lab, cluster) as load:
        scenarios.kill(lab, cluster, ["demo-pxc-0"])
        load.await_write()
        assert "restarted the cluster" not in cluster.deploy().output
    assert not load.lost()


def test_all_are_killed_with_unequal_positions_and_so_is_the_run(lab, cluster):
    with Load(lab, cluster) as load:
        scenarios.kill_all_with_the_writer_behind(lab, cluster)
        assert cluster.deploy_killed(at_line="restarted the cluster from demo-pxc-[12]")
        chosen = cluster.get("configmap", "demo-pxc-history")["data"]["chosenPod"]
        assert chosen != "demo-pxc-0"
        output = cluster.deploy().output
        assert output.count("restarted the cluster") == output.count(f"cluster from {chosen}")
    assert not load.lost()


@pytest.mark.slow
def test_all_are_killed_during_a_state_transfer(lab, cluster):
    with Load(lab, cluster) as load:
        scenarios.kill_all_during_a_state_transfer(lab, cluster)
        assert "restarted the cluster from demo-pxc-2" not in cluster.deploy().output
    assert not load.lost()


@pytest.mark.slow
def test_the_primary_component_is_lost_while_a_member_still_runs(lab, cluster):
    survivor = cluster.pod_uids()["demo-pxc-2"]
    with Load(lab, cluster) as load:
        scenarios.kill(lab, cluster, ["demo-pxc-0", "demo-pxc-1"])
        assert "restarted the cluster" in cluster.deploy().output
    assert cluster.pod_uids()["demo-pxc-2"] == survivor
    assert not load.lost()


def test_the_first_volume_of_a_paused_cluster_is_lost(lab, cluster):
    with Load(lab, cluster) as load:
        load.await_write()
    uuid = cluster.sql("SHOW STATUS LIKE 'wsrep_cluster_state_uuid'")
    assert "demo is paused" in cluster.edit({"pause": True}).deploy().output
    assert not cluster.pod_uids()
    cluster.kubectl("delete", "pvc", "datadir-demo-pxc-0", "-n", cluster.namespace)
    output = cluster.edit({"pause": False}).deploy().output
    assert "restarted the cluster from demo-pxc-1" in output
    assert cluster.sql("SHOW STATUS LIKE 'wsrep_cluster_state_uuid'") == uuid
    assert not load.lost()


@pytest.mark.slow
def test_going_behind_the_known_position_needs_the_users_word(cluster):
    cluster.edit({"pause": True}).deploy()
    ahead = {"data": {"seqno": "999999999"}}
    cluster.client.patch(cluster.get("configmap", "demo-pxc-history"), ahead)
    cluster.edit({"pause": False})
    assert "had reached position 999999999" in cluster.deploy(fails=True).output
    assert "restarted the cluster" in cluster.edit(ACCEPT).deploy().output
    assert cluster.condition("Degraded")["reason"] == "OverrideLeft"
    cluster.edit({"extensions": {"recovery": None}}).deploy()


@pytest.mark.slow
def test_a_member_that_cannot_be_scheduled_is_named_with_the_override(lab, cluster):
    node = cluster.get("pod", "demo-pxc-0")["spec"]["nodeName"]
    with Load(lab, cluster) as load:
        cluster.kubectl("cordon", node)
        try:
            pods = cluster.members()
            scenarios.kill_all(lab, cluster)
            cluster.kubectl("delete", "pod", *pods, "-n", cluster.namespace, "--now")
            message = cluster.deploy(fails=True).output.rpartition("cannot go on")[2]
            assert "demo-pxc-0 cannot start" in message
            assert "acceptDataLoss" in message
            assert "restarted the cluster" in cluster.edit(ACCEPT).deploy(fails=True).output
            assert cluster.status()["pxc"]["ready"] == 2
            load.await_write()
        finally:
            cluster.kubectl("uncordon", node)
        cluster.edit({"extensions": {"recovery": None}}).deploy()
    assert not load.lost()
