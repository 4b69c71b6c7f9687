"""Each kind of point in time, gaps, another cluster with other passwords, and scheduled drills."""

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base.objects import condition_of

from lab.shell import wait_until
from tests.support.backups import azure_storage, backups_of
from tests.support.cluster import ONE_MEMBER
from tests.support.resources import resource_of
from tests.support.restores import (
    collector_pods,
    deployed,
    good_backup,
    orders,
    restore,
    run_passes,
    server_time,
    set_orders,
)
from tests.support.stores import stored

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1800)]


@pytest.fixture(scope="module")
def cluster(kubectl, module_namespace, tmp_path_factory):
    backup = {
        "storages": {"binlogs": azure_storage(f"{module_namespace}/binlogs") | {"s3": None}},
        "pitr": {"enabled": True, "storageName": "binlogs", "timeBetweenUploads": 10},
    }
    spec = ONE_MEMBER | {"backup": backup}
    with deployed(kubectl, module_namespace, tmp_path_factory.mktemp("cluster"), spec) as running:
        yield running


def commit(cluster, statement):
    """Returns its GTID."""
    return cluster.sql(statement, "SELECT @@gtid_binlog_pos")[0][0]


def uploaded(cluster, backup, since):
    def reached():
        run_passes(cluster)
        return backups_of(cluster)[backup]["status"].get("latestRestorableTime", "") >= since

    wait_until(reached, "the collector's upload")


def assert_filled(cluster, rows):
    assert orders(cluster) == rows
    for user in ("monitor", "operator", "xtrabackup", "replication"):
        assert cluster.sql("SELECT 1", user=user) == [(1,)]


def test_a_failed_replay_brings_the_old_data_back_and_a_skip_keeps_the_rest(cluster):
    set_orders(cluster, 1)
    good_backup(cluster, "base", "azure")
    needed = commit(cluster, "CREATE TABLE shop.notes (id INT PRIMARY KEY)")
    commit(cluster, "INSERT INTO shop.notes VALUES (1)")
    mistake = commit(cluster, "DELETE FROM shop.orders")
    commit(cluster, "INSERT INTO shop.orders VALUES (2)")

    failed = restore(cluster, "base", skip=needed)

    assert failed["restore"]["state"] == "Failed"
    assert "notes" in failed["msg"]
    assert orders(cluster) == [2]

    commit(cluster, "INSERT INTO shop.orders VALUES (3)")
    assert restore(cluster, "base", skip=mistake)["restore"]["state"] == "Succeeded"
    assert orders(cluster) == [1, 2, 3]


def test_into_another_cluster_with_other_passwords(cluster, kubectl, namespace, tmp_path):
    set_orders(cluster, 1)
    good_backup(cluster, "shared", "azure")
    commit(cluster, "INSERT INTO shop.orders VALUES (2)")
    # The replay will set this cluster's passwords in the other one.
    for user, password in cluster.secret("demo-secrets").items():
        if user in ("monitor", "operator", "root"):
            with cluster.session() as session:
                session.query(f"ALTER USER '{user}'@'%%' IDENTIFIED BY %s", [password])
    moment = server_time(cluster)
    commit(cluster, "INSERT INTO shop.orders VALUES (3)")
    uploaded(cluster, "shared", moment)
    source = backups_of(cluster)["shared"]["status"]
    source.pop("extensions")
    binlogs = {"azure": cluster.resource["spec"]["backup"]["storages"]["binlogs"]["azure"]}

    request = resource_of("Restore", {"pxcCluster": "copy", "backupSource": source}, "fill")

    with deployed(kubectl, namespace, tmp_path, ONE_MEMBER, "copy", [request]) as copy:
        assert copy.secret("copy-secrets")["root"] != cluster.secret("demo-secrets")["root"]
        assert_filled(copy, [1])

        result = restore(
            copy, None, backup_source=source, replay_until=moment, binlog_source=binlogs
        )
        assert result["restore"]["state"] == "Succeeded"
        # The Restore that is still in the file does not run again.
        assert copy.deploy().changed == 0
        assert_filled(copy, [1, 2])


def test_a_gap_is_shown_and_refused_unless_overridden(lab, cluster):
    set_orders(cluster, 1)
    destination = good_backup(cluster, "before-gap", "azure")["destination"]
    moment = server_time(cluster)
    commit(cluster, "INSERT INTO shop.orders VALUES (2)")
    uploaded(cluster, "before-gap", moment)
    cluster.edit({"backup": {"pitr": {"enabled": False}}}).deploy()
    wait_until(lambda: not collector_pods(cluster), "the collector to go")
    cluster.sql("INSERT INTO shop.orders VALUES (3)", "FLUSH BINARY LOGS")

    def purged():
        newest = cluster.sql("SHOW BINARY LOGS")[-1][0]
        return len(cluster.sql(f"PURGE BINARY LOGS TO '{newest}'", "SHOW BINARY LOGS")) == 1

    wait_until(purged, "the old binlogs to go")
    commit(cluster, "INSERT INTO shop.orders VALUES (4)")
    cluster.edit({"backup": {"pitr": {"enabled": True}}}).deploy()

    def shown():
        run_passes(cluster)
        return condition_of(backups_of(cluster)["before-gap"], "PITRReady")["status"] == "False"

    wait_until(shown, "the gap to be shown")
    assert "have a gap" in cluster.condition("Degraded")["message"]
    assert "percona.com/unsafe-pitr" in restore(cluster, "before-gap", replay_until="latest")["msg"]
    assert orders(cluster) == [1, 2, 3, 4]

    # With its Backup gone, as in another cluster, only the store knows of the gap.
    wait_until(lambda: stored(lab, f"{destination}.pitr-not-ready"), "the gap to be marked")
    cluster.kubectl("delete", "pxc-backup", "before-gap", "-n", cluster.namespace)
    source, pods = {"destination": destination, "storageName": "azure"}, cluster.pod_uids()
    refused = restore(cluster, None, backup_source=source, replay_until="latest")
    assert "have a gap (its .pitr-not-ready object says so)" in refused["msg"]
    assert cluster.pod_uids() == pods

    forced = restore(cluster, None, backup_source=source, replay_until="latest", unsafe_pitr=True)
    assert forced["restore"]["state"] == "Succeeded"
    assert orders(cluster) == [1, 2, 4]


def test_scheduled_drills_need_nothing_of_ours_running(cluster):
    set_orders(cluster, 1, 2)
    good_backup(cluster, "on-claim", "pvc")
    drills = {"schedule": "* * * * *", "query": "SELECT COUNT(*) FROM shop.orders"}
    cluster.edit({"extensions": {"drills": drills}}).deploy()

    def verdict():
        found = condition_of(backups_of(cluster)["on-claim"], "Verified")
        return found.get("status") in ("True", "False") and found

    assert wait_until(verdict, "a scheduled drill", timeout=400)["message"].endswith("gave 2")
    cluster.edit({"extensions": {"drills": None}}).deploy()
    assert cluster.get("cronjobs") == []
