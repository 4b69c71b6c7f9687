"""Rolling updates, scaling and pausing, on one cluster and under load."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import scenarios
from tests.support.cluster import run_playbook
from tests.support.load import Load

SPEC = scenarios.ANYWHERE
NEVER = [{"schedule": "0 0 29 2 *", "duration": "1m"}]


def restarted(output):
    return re.findall(r"deleted Pod (demo-pxc-\d)", output)


def test_a_restart_waits_for_its_maintenance_window(cluster):
    pods = cluster.pod_uids()
    scenarios.change_memory(cluster)
    cluster.edit({"extensions": {"maintenanceWindows": NEVER}})
    plan = cluster.deploy("--check").output
    planned = re.findall(r"restarted (\S+), because of (\S+) in the maintenance window", plan)
    field = "containers[pxc].resources.requests.memory"
    assert planned == [(f"demo-pxc-{n}", field) for n in (2, 1, 0)]
    cluster.deploy()
    assert cluster.pod_uids() == pods
    assert cluster.condition("Degraded")["reason"] == "RestartPending"


def test_the_planned_pods_restart_in_order_though_runs_die_and_collide(lab, cluster):
    pods = cluster.pod_uids()
    cluster.edit({"extensions": {"maintenanceWindows": None}})
    planned = re.findall(r"restarted (\S+),", cluster.deploy("--check").output)
    with Load(lab, cluster) as load, ThreadPoolExecutor() as pool:
        assert cluster.deploy_killed(at_line="deleted Pod demo-pxc-2")
        variables = cluster.variables()
        runs = [pool.submit(run_playbook, "deploy", **variables) for _ in range(2)]
        output = "".join(run.result().output for run in runs)
    assert planned == ["demo-pxc-2", "demo-pxc-1", "demo-pxc-0"]
    assert sorted(restarted(output)) == ["demo-pxc-0", "demo-pxc-1"]
    assert output.count("drained the writer demo-pxc-0") == 1
    after = cluster.pod_uids()
    assert {pod for pod in pods if pods[pod] != after[pod]} == set(planned)
    born = {pod: cluster.get("pod", pod)["metadata"]["creationTimestamp"] for pod in planned}
    assert sorted(born, key=born.get) == planned
    assert not load.lost()


def test_a_rollout_stops_at_a_member_that_does_not_return_until_the_spec_is_corrected(cluster):
    pods = cluster.pod_uids("pxc")
    broken = cluster.edit({"pxc": {"nodeSelector": {"disk": "marble"}}}).deploy(fails=True)
    assert restarted(broken.output) == ["demo-pxc-2"]
    assert cluster.sql("SELECT 1") == [(1,)]
    corrected = cluster.edit({"pxc": {"nodeSelector": None}}).deploy()
    assert restarted(corrected.output) == ["demo-pxc-2"]
    assert cluster.pod_uids("pxc")["demo-pxc-1"] == pods["demo-pxc-1"]


def test_a_broken_proxy_is_replaced_when_the_spec_is_corrected(cluster):
    image = cluster.resource["spec"]["haproxy"]["image"]
    cluster.edit({"haproxy": {"image": "absent:1", "imagePullPolicy": "Never"}}).deploy(fails=True)
    cluster.edit({"haproxy": {"image": image, "imagePullPolicy": "IfNotPresent"}}).deploy()
    assert cluster.status()["haproxy"]["ready"] == 2


def test_scaling_to_five_and_back_loses_nothing(lab, cluster):
    with Load(lab, cluster) as load:
        cluster.edit({"pxc": {"size": 5}}).deploy()
        assert cluster.sql("SHOW STATUS LIKE 'wsrep_cluster_size'")[0][1] == "5"
        cluster.edit({"pxc": {"size": 3}}).deploy()
    assert len(cluster.members()) == 3
    assert len(cluster.get("pvc")) == 5
    assert not load.lost()


@pytest.mark.slow
def test_pause_and_resume_lose_nothing(lab, cluster):
    with Load(lab, cluster) as load:
        assert "demo is paused" in cluster.edit({"pause": True}).deploy().output
        assert not cluster.pod_uids()
        assert cluster.status()["state"] == "paused"
        cluster.edit({"pause": False}).deploy()
    assert not load.lost()
