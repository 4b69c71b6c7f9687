"""Members die, and no acknowledged row may."""

import json

import pytest

from lab import faults
from lab.shell import wait_until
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
@pytest.mark.parametrize("view_kept", [True, False])
def test_the_primary_component_is_lost_while_a_member_still_runs(lab, cluster, view_kept):
    """Members that still know their last view may form it again before we step in."""
    survivor, killed = cluster.pod_uids()["demo-pxc-2"], ["demo-pxc-0", "demo-pxc-1"]
    with Load(lab, cluster) as load:
        for pod in [] if view_kept else killed:
            data = faults.claim_directory(lab, cluster.namespace, f"datadir-{pod}")
            (data / "gvwstate.dat").unlink()
        scenarios.kill(lab, cluster, killed)
        output = cluster.deploy().output
        assert "demo is ready" in output
        assert view_kept or "restarted the cluster" in output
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
def test_empty_claims_that_were_made_beforehand_start_a_new_cluster(new_cluster):
    fresh = new_cluster()
    for number in range(3):
        # As the scheduler would, so that each has its volume before any pod exists.
        node = {"volume.kubernetes.io/selected-node": f"node-{number + 1}"}
        claim = {"apiVersion": "v1", "kind": "PersistentVolumeClaim"}
        claim["metadata"] = {"name": f"datadir-demo-pxc-{number}", "annotations": node}
        claim["metadata"]["namespace"] = fresh.namespace
        claim["spec"] = {"accessModes": ["ReadWriteOnce"]}
        claim["spec"]["resources"] = {"requests": {"storage": "1Gi"}}
        fresh.client.create(claim)
    wait_until(lambda: all(c["spec"].get("volumeName") for c in fresh.get("pvc")), "the volumes")
    assert "the cluster is new" in fresh.deploy().output


@pytest.mark.slow
def test_going_behind_the_known_position_needs_the_users_word(cluster):
    cluster.edit({"pause": True}).deploy()
    record = cluster.get("configmap", "demo-pxc-history")
    *earlier, current = json.loads(record["data"]["histories"])
    histories = json.dumps([*earlier, current | {"reached": 999999999}])
    cluster.client.patch(record, {"data": {"seqno": "999999999", "histories": histories}})
    cluster.edit({"pause": False})
    assert f"had reached, {current['uuid']}:999999999" in cluster.deploy(fails=True).output
    assert "restarted the cluster" in cluster.edit(ACCEPT).deploy().output
    assert cluster.condition("Degraded")["reason"] == "OverrideLeft"
    cluster.edit({"extensions": {"recovery": None}}).deploy()


@pytest.mark.slow
@pytest.mark.alone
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
