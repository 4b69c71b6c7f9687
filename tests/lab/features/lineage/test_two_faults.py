"""A member falls behind or loses its data, and then something else happens."""

import itertools
import re

import pytest

from lab.shell import wait_until
from tests.support import scenarios, volumes
from tests.support.cluster import ONE_MEMBER, merged

SPEC = merged(ONE_MEMBER, {"pxc": scenarios.ANYWHERE["pxc"] | {"size": 3}})
ACCEPT = {"extensions": {"recovery": {"acceptDataLoss": True}}}
NO_OVERRIDE = {"extensions": {"recovery": None}}
FIRST, SECOND, THIRD = (f"demo-pxc-{ordinal}" for ordinal in range(3))
NUMBERS = itertools.count()


def write(cluster, pod):
    """Returns the rows that were acknowledged."""
    rows = {(next(NUMBERS),) for _ in range(20)}
    cluster.sql(*(f"INSERT INTO shop.orders VALUES ({number})" for (number,) in rows), pod=pod)
    return rows


def create_table(cluster, pod=FIRST):
    table = "CREATE TABLE IF NOT EXISTS shop.orders (id INT PRIMARY KEY)"
    cluster.sql("CREATE DATABASE IF NOT EXISTS shop", table, pod=pod)


def missing(cluster, rows):
    stored = cluster.on_members("SELECT id FROM shop.orders")
    assert len(stored) == cluster.resource["spec"]["pxc"]["size"]
    return {row for found in stored.values() for row in rows - set(found)}


def uuid_of(cluster):
    return cluster.sql("SHOW STATUS LIKE 'wsrep_cluster_state_uuid'")[0][1]


def await_replicas(cluster):
    replicas = cluster.get("statefulset", "demo-pxc")["spec"]["replicas"]
    wait_until(lambda: len(cluster.members()) == replicas, "members to stop", timeout=300)


def test_a_member_that_was_down_and_lost_its_galera_state_founds_no_cluster(lab, cluster):
    create_table(cluster)
    marker = volumes.hold_down(lab, cluster, FIRST)
    rows = write(cluster, SECOND)
    cluster.edit({"pause": True}).deploy()
    marker.unlink()
    marker.with_name("grastate.dat").unlink()
    cluster.edit({"pause": False}).deploy()
    assert not missing(cluster, rows)


@pytest.mark.slow
def test_scaling_down_keeps_the_members_that_are_ahead_of_a_desynced_one(lab, cluster):
    create_table(cluster)
    with cluster.session(FIRST) as frozen:
        frozen.query("SET GLOBAL wsrep_desync = ON")
        frozen.query("FLUSH TABLES WITH READ LOCK")
        rows = write(cluster, SECOND)
        cluster.edit({"pxc": {"size": 1}}).deploy(pxc_wait=False)
        await_replicas(cluster)
        scenarios.kill(lab, cluster, [FIRST])
    cluster.deploy()
    cluster.edit({"pxc": {"size": 3}}).deploy()
    assert not missing(cluster, rows)


@pytest.mark.slow
def test_volumes_that_arrive_late_are_waited_for(lab, cluster):
    create_table(cluster)
    before = uuid_of(cluster)
    marker = volumes.hold_down(lab, cluster, FIRST)
    rows = write(cluster, SECOND)
    # No run sees the rows, so the known position does not tell that the first member lacks them.
    cluster.kubectl("delete", "pxc", "demo", "-n", cluster.namespace)
    cluster.wait_until_gone("pxc")
    marker.unlink()
    with volumes.late(cluster, SECOND, THIRD):
        assert "restarted the cluster" not in cluster.deploy(fails=True, pxc_timeout=60).output
    cluster.deploy()
    assert not missing(cluster, rows)
    # New claims may be snapshots, whose positions later rows have had already.
    assert uuid_of(cluster) != before


def test_volumes_that_were_left_behind_serve_only_with_the_users_word(cluster):
    create_table(cluster)
    older, before = write(cluster, FIRST), uuid_of(cluster)
    cluster.edit({"pxc": {"size": 1}}).deploy()
    newer = write(cluster, FIRST)
    volumes.lose(cluster, FIRST)
    refusal = cluster.edit({"pxc": {"size": 3}}).deploy(fails=True).output
    assert re.search(r"acceptDataLoss.*lose.*only demo-pxc-0 held.*position \d+", refusal, re.S)
    assert "losing" in cluster.edit(ACCEPT).deploy().output
    assert missing(cluster, older | newer) == newer
    assert uuid_of(cluster) != before
    cluster.edit(NO_OVERRIDE)


def test_a_paused_cluster_that_lost_every_volume_does_not_start_empty(cluster):
    uuid = uuid_of(cluster)
    cluster.edit({"pause": True}).deploy()
    volumes.lose(cluster, FIRST, SECOND, THIRD)
    refusal = cluster.edit({"pause": False}).deploy(fails=True).output
    assert f"had reached {uuid}" in " ".join(refusal.split())
    assert cluster.condition("Degraded")["reason"] == "NoData"
    assert cluster.get("configmap", "demo-pxc-history")["data"]["uuid"] == uuid
