"""A bad `pxc.configuration` costs one restart of one member. The tests build on each other."""

from contextlib import suppress

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base.errors import PxcError

from lab.faults import kill_containers
from lab.shell import wait_until

GOOD = "[mysqld]\nmax_connections=123\n"
MISSPELT = "[mysqld]\nmax_conections=300\n"
# The server takes this, and then cannot talk to the others.
CANNOT_JOIN = (
    "[mysqld]\nwsrep_cluster_name=another\n"
    "wsrep_provider_options='pc.wait_prim_timeout=PT5S'\nmax_connections=300\n"
)
SPEC = {"unsafeFlags": {"proxySize": True}, "haproxy": {"size": 1}, "pxc": {"configuration": GOOD}}
SETTINGS = (
    "SELECT @@max_connections, variable_value FROM information_schema.global_status "
    "WHERE variable_name = 'wsrep_cluster_size'"
)


def configure(cluster, text):
    return cluster.edit({"pxc": {"configuration": text}})


def runs(cluster, name):
    """The pod's UID, and the run of its server once that is Ready."""
    pod = next((pod for pod in cluster.get("pods") if pod["metadata"]["name"] == name), {})
    statuses = pod.get("status", {}).get("containerStatuses", [])
    return next(((pod["metadata"]["uid"], s["containerID"]) for s in statuses if s["ready"]), None)


def await_return(cluster, name, before):
    wait_until(lambda: runs(cluster, name) not in (None, before), f"{name} to return", timeout=200)


def settings_once_all_serve(cluster):
    with suppress(PxcError):
        found = list(cluster.on_members(SETTINGS).values())
        return [size for ((_connections, size),) in found] == ["3"] * 3 and found


def assert_all_run_with(cluster, connections):
    # A member that waits for a synced peer is Ready too, and runs no server yet.
    found = wait_until(lambda: settings_once_all_serve(cluster), "three members", timeout=200)
    assert found == [[(connections, "3")]] * 3


def test_with_no_run_under_way_every_member_returns_with_the_last_good_one(cluster):
    before = {name: runs(cluster, name) for name in cluster.members()}
    assert configure(cluster, MISSPELT).deploy_killed(at_line="deleted Pod demo-pxc-2")
    wait_until(lambda: cluster.pod_uids().get("demo-pxc-2") != before["demo-pxc-2"][0], "a new pod")
    cluster.kubectl("delete", "pod", "demo-pxc-1", "-n", cluster.namespace)

    for name in ("demo-pxc-1", "demo-pxc-2"):
        await_return(cluster, name, before[name])
    assert_all_run_with(cluster, 123)


def test_deploy_names_the_cause_and_a_revert_ends_it_with_no_restart(cluster):
    pods = cluster.pod_uids()
    message = cluster.deploy(fails=True).output.rpartition("cannot go on")[2]
    assert "demo-pxc-2 did not come up" in message
    assert "max_conections" in message
    assert cluster.condition("Degraded")["reason"] == "ConfigurationRejected"

    configure(cluster, GOOD).deploy()
    assert cluster.pod_uids() == pods
    assert cluster.condition("Degraded")["status"] == "False"
    assert not [item for item in cluster.get("configmaps") if "trial" in item["metadata"]["name"]]


@pytest.mark.slow
def test_one_that_starts_but_cannot_join_does_not_stop_a_crash_recovery(cluster, lab):
    cluster.sql("CREATE DATABASE shop", "CREATE TABLE shop.t (id INT PRIMARY KEY) SELECT 7 AS id")
    assert "did not come up" in configure(cluster, CANNOT_JOIN).deploy(fails=True).output
    assert_all_run_with(cluster, 123)

    before = runs(cluster, "demo-pxc-0")
    kill_containers(lab, cluster.namespace, cluster.members(), "pxc")
    wait_until(lambda: runs(cluster, "demo-pxc-0") != before, "the kubelet to notice")
    assert "restarted the cluster from" in cluster.deploy(fails=True).output
    assert_all_run_with(cluster, 123)
    assert cluster.sql("SELECT id FROM shop.t") == [(7,)]


@pytest.mark.slow
def test_a_corrected_one_reaches_every_member_with_one_restart_each(cluster):
    configure(cluster, "[mysqld]\nmax_connections=300\n")
    assert cluster.deploy("--check").output.count("because of its configuration") >= 3
    output = cluster.deploy().output
    assert [output.count(f"deleted Pod {name}") for name in cluster.members()] == [1, 1, 1]
    assert_all_run_with(cluster, 300)
    assert cluster.deploy().changed == 0
