"""Restores of a one-member cluster: to a point in time, and from a backup that is damaged."""

import os

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base.objects import condition_of
from ansible_collections.pxc.k8s.plugins.module_utils._features.restore.decisions.stages import (
    Stage,
)

from lab import faults
from lab.shell import wait_until
from tests.support.backups import backups_of
from tests.support.cluster import ONE_MEMBER, merged
from tests.support.restores import (
    ask_for_restore,
    deployed,
    drill,
    good_backup,
    orders,
    outcome,
    restore,
    run_passes,
    run_until,
    scratch_claims,
    scratch_directory,
    set_orders,
    writing_past_the_proxies,
)

PITR = {"backup": {"pitr": {"enabled": True, "storageName": "binlogs"}}}


@pytest.fixture(scope="module")
def cluster(kubectl, module_namespace, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    with deployed(kubectl, module_namespace, folder, merged(ONE_MEMBER, PITR)) as running:
        yield running


def test_restore_to_just_before_a_drop_returns_the_rows_committed_before_it(cluster):
    set_orders(cluster, 1, 2)
    good_backup(cluster, "base", "s3")
    cluster.sql("INSERT INTO shop.orders VALUES (3)", "INSERT INTO shop.orders VALUES (4)")
    [(drop,)] = cluster.sql("DROP TABLE shop.orders", "SELECT @@gtid_binlog_pos")
    set_orders(cluster, 99)
    generation = cluster.get("pxc", "demo")["metadata"]["generation"]

    # The collector's next upload is up to a minute away, so the restore has to ask for it.
    run = cluster.run("restore", pxc_backup="base", pxc_until=drop, pxc_restore="undrop")

    assert orders(cluster) == [1, 2, 3, 4]
    assert "Point-in-time recovering" in run.output
    assert cluster.get("pxc", "demo")["metadata"]["generation"] == generation
    assert backups_of(cluster)["base"]["status"]["latestRestorableTime"]
    assert scratch_claims(cluster) == []
    assert not restore(cluster, "base", replay_until=drop, restore="undrop")["changed"]


def test_a_restore_that_lacks_a_table_is_undone_and_no_write_of_root_is_lost(lab, cluster):
    set_orders(cluster, 1)
    cluster.sql(
        "CREATE TABLE shop.zones (id INT PRIMARY KEY)",
        # InnoDB knows these sound ones under other names.
        "CREATE TABLE shop.con (id INT PRIMARY KEY, words TEXT, FULLTEXT (words))",
        "CREATE TABLE shop.`odd-näme` (id INT PRIMARY KEY) PARTITION BY HASH (id) PARTITIONS 2",
    )
    good_backup(cluster, "whole", "s3")
    cluster.sql("INSERT INTO shop.orders VALUES (2)", "INSERT INTO shop.zones VALUES (7)")
    ask_for_restore(cluster, "cut-off", backupName="whole")

    root = cluster.secret("demo-secrets")["root"]
    with writing_past_the_proxies(cluster, "root", root) as acknowledged:
        run_until(cluster, Stage.STOP)
        # As when a download of Percona's breaks off near its end.
        (scratch_directory(lab, cluster) / "shop/zones.ibd").unlink()
        run_passes(cluster)

    state, comments = outcome(cluster, "cut-off")
    assert state == "Failed"
    assert "tables do not open: `shop`.`zones`" in comments
    assert set(orders(cluster)) >= {1, 2, *acknowledged}
    assert cluster.sql("SELECT id FROM shop.zones") == [(7,)]


@pytest.mark.slow
def test_a_replay_to_the_end_keeps_every_write_that_bypassed_the_proxies(cluster):
    set_orders(cluster, 1)
    cluster.sql("CREATE USER app IDENTIFIED BY 'direct'", "GRANT ALL ON shop.* TO app")
    good_backup(cluster, "busy", "s3")
    cluster.sql(
        "CREATE TABLE shop.copy (id INT PRIMARY KEY) SELECT id FROM shop.orders",
        "DROP TABLE IF EXISTS shop.absent",
        "ANALYZE TABLE shop.copy",
    )

    with writing_past_the_proxies(cluster, "root", cluster.secret("demo-secrets")["root"]):
        pods = cluster.pod_uids("pxc")
        refused = restore(cluster, "busy", replay_until="latest")
    assert "were never uploaded" in refused["msg"]
    assert cluster.pod_uids("pxc") == pods

    with writing_past_the_proxies(cluster, "app", "direct") as acknowledged:
        cluster.run("restore", pxc_backup="busy", pxc_until="latest")
    assert set(orders(cluster)) >= {1, *acknowledged}


def test_a_drill_checks_a_backup_and_leaves_nothing_behind(cluster):
    set_orders(cluster, 7, 8, 9)
    good_backup(cluster, "good", "s3")
    set_orders(cluster)
    query = "SELECT CONCAT(COUNT(*), ' $(DATA) $$ `id`') FROM shop.orders"

    result = drill(cluster, None, query=query)["drill"]

    assert (result["backup"], result["result"]) == ("good", "Passed")
    assert result["message"].endswith("tables are sound, and the query gave 3 $(DATA) $$ `id`")
    assert result["seconds"] > 0
    assert condition_of(backups_of(cluster)["good"], "Verified")["status"] == "True"
    wait_until(lambda: not scratch_claims(cluster), "the scratch volume to go")
    assert orders(cluster) == []


def test_a_truncated_backup_fails_and_the_cluster_keeps_serving(lab, cluster):
    set_orders(cluster, 1)
    claim = good_backup(cluster, "cut", "pvc")["destination"].removeprefix("pvc/")
    stream = faults.claim_directory(lab, cluster.namespace, claim) / "xtrabackup.stream"
    os.truncate(stream, stream.stat().st_size // 2)
    set_orders(cluster, 5, 6)
    pods = cluster.pod_uids()

    drilled = drill(cluster, "cut")
    result = restore(cluster, "cut")

    assert drilled["failed"]
    assert "truncated" in drilled["msg"]
    assert condition_of(backups_of(cluster)["cut"], "Verified")["status"] == "False"
    assert result["restore"]["state"] == "Failed"
    assert "truncated" in result["msg"]
    assert orders(cluster) == [5, 6]
    assert cluster.pod_uids() == pods
