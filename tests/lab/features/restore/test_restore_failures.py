"""Restores of one member that fail at each stage, and the requests that are refused."""

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._features.restore.decisions.stages import (
    Stage,
)

from tests.support.cluster import ONE_MEMBER, merged
from tests.support.restores import (
    ask_for_restore,
    deployed,
    good_backup,
    orders,
    outcome,
    restore,
    run_passes,
    run_until,
    scratch_directory,
    set_orders,
)

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1800)]

# Too small to keep the old data beside the new, so that goes to the scratch volume.
SMALL = {"storageClassName": "sized", "resources": {"requests": {"storage": "700Mi"}}}
SPEC = merged(ONE_MEMBER, {"pxc": {"volumeSpec": {"persistentVolumeClaim": SMALL}}})


@pytest.fixture(scope="module")
def cluster(kubectl, module_namespace, tmp_path_factory):
    with deployed(kubectl, module_namespace, tmp_path_factory.mktemp("cluster"), SPEC) as running:
        set_orders(running, 1)
        good_backup(running, "one", "s3")
        set_orders(running, 1, 2)
        yield running


def assert_failed(cluster, name, cause):
    run_passes(cluster)
    state, comments = outcome(cluster, name)
    assert state == "Failed"
    assert cause in comments
    assert orders(cluster) == [1, 2]


def test_a_missing_backup(cluster):
    ask_for_restore(cluster, "no-resource", backupName="absent")
    assert_failed(cluster, "no-resource", "there is no backup absent")

    source = {"destination": f"s3://backups/{cluster.namespace}/absent", "storageName": "s3"}
    ask_for_restore(cluster, "no-data", backupSource=source)
    assert_failed(cluster, "no-data", "absent")


def test_a_deleted_job_and_a_second_restore(cluster):
    ask_for_restore(cluster, "first", backupName="one")
    run_until(cluster, Stage.DOWNLOAD, begun=True)
    ask_for_restore(cluster, "second", backupName="one")
    cluster.kubectl("delete", "job", "restore-job-first-demo", "-n", cluster.namespace)

    assert_failed(cluster, "first", "Job restore-job-first-demo was deleted")
    assert_failed(cluster, "second", "restore first is under way")


def test_a_full_scratch_volume(cluster):
    cluster.sql(
        "CREATE TABLE shop.bulk (id INT PRIMARY KEY, filler LONGBLOB)",
        "SET sql_log_bin = 0, wsrep_on = OFF",
        "INSERT INTO shop.bulk SELECT seq, REPEAT('x', 1000000) FROM shop.seq_1_to_230",
    )
    good_backup(cluster, "bulky", "s3")
    cluster.sql("DROP TABLE shop.bulk")
    cluster.edit({"extensions": {"restore": {"scratchSize": "300Mi"}}}).deploy()

    ask_for_restore(cluster, "no-room", backupName="bulky")

    assert_failed(cluster, "no-room", "the volume is full")
    cluster.edit({"extensions": {"restore": None}}).deploy()


def test_a_server_that_does_not_start_on_the_restored_data(lab, cluster):
    ask_for_restore(cluster, "no-start", backupName="one")
    run_until(cluster, Stage.STOP)
    (scratch_directory(lab, cluster) / "ibdata1").write_bytes(b"damaged")

    assert_failed(cluster, "no-start", "does not start on the restored data")


def test_a_backup_that_lacks_a_table_is_kept_only_on_the_users_word(lab, cluster):
    cluster.sql("CREATE TABLE shop.`odd-näme` (id INT PRIMARY KEY)")
    good_backup(cluster, "two", "s3")
    request = ask_for_restore(cluster, "anyway", backupName="two")
    cluster.client.patch(request, {"metadata": {"annotations": {"pxc.k8s/accept-damage": "true"}}})
    run_until(cluster, Stage.STOP)
    # With its definition gone too, only InnoDB's own dictionary knows of it.
    for file in (scratch_directory(lab, cluster) / "shop").glob("odd*"):
        file.unlink()

    run_passes(cluster)

    state, comments = outcome(cluster, "anyway")
    assert state == "Succeeded"
    assert "as you accepted, 1 of" in comments
    assert "`shop`.`odd-näme`" in comments


def test_a_restore_that_is_deleted_after_the_swap(cluster):
    ask_for_restore(cluster, "regretted", backupName="one")
    run_until(cluster, Stage.START)
    cluster.kubectl("delete", "pxc-restore", "regretted", "-n", cluster.namespace)

    run_passes(cluster)

    assert orders(cluster) == [1, 2]


def test_a_paused_cluster_stays_paused_and_a_document_runs_once(cluster):
    cluster.edit({"pause": True}).deploy()
    assert restore(cluster, "one", restore="once")["restore"]["state"] == "Succeeded"
    assert cluster.pod_uids() == {}
    cluster.edit({"pause": False}).deploy()
    assert orders(cluster) == [1]

    set_orders(cluster, 1, 2)
    cluster.kubectl("delete", "pxc-restore", "once", "-n", cluster.namespace)
    ask_for_restore(cluster, "once", backupName="one")

    assert_failed(cluster, "once", "already ended as Succeeded")
