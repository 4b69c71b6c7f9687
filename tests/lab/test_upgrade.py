"""What release 0.1.0 made and stored, opened by today's code."""

import json
from contextlib import contextmanager

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base.release import RELEASE

from lab import images
from lab.shell import wait_until
from tests.support.accounts import assert_rotated, set_passwords
from tests.support.backups import backups_of, s3_storage
from tests.support.cluster import ONE_MEMBER
from tests.support.first_release import TAG, OldCluster
from tests.support.load import Load
from tests.support.pruning import exposed_to_pruning
from tests.support.restores import ROWS, orders, outcome, scratch_claims, set_orders

pytestmark = pytest.mark.timeout(2400)

BINLOGS = {"pitr": {"enabled": True, "storageName": "binlogs", "timeBetweenUploads": 5}}
YEARLY = {"schedule": [{"name": "yearly", "schedule": "0 0 29 2 *", "storageName": "s3"}]}


@pytest.fixture
def made_by_old_release(lab, kubeconfig, namespace, tmp_path):
    @contextmanager
    def make(spec):
        storages = {"s3": s3_storage(namespace), "binlogs": s3_storage(f"{namespace}/binlogs")}
        cluster = OldCluster(lab, namespace, tmp_path, {"backup": {"storages": storages}})
        try:
            cluster.edit(spec).old("deploy")
            assert cluster.release() == TAG
            yield cluster
        finally:
            cluster.discard()

    return make


def insert(cluster, number):
    cluster.sql(f"INSERT INTO shop.orders VALUES ({number})")


def moment_between_orders(cluster, earlier, later):
    insert(cluster, earlier)
    [(now,)] = cluster.sql("DO SLEEP(1)", "SELECT UTC_TIMESTAMP()")
    cluster.sql("DO SLEEP(1)")
    insert(cluster, later)
    return f"{now:%Y-%m-%dT%H:%M:%SZ}"


def back_up_and_write_on(cluster):
    """Order 1 is in the backup, and 2 and 3 in binlogs. Returns a moment between those two."""
    set_orders(cluster, 1)
    cluster.old("backup", pxc_storage="s3", pxc_backup="old")
    moment = moment_between_orders(cluster, 2, 3)
    cluster.old_passes_until(
        lambda: backups_of(cluster)["old"]["status"].get("latestRestorableTime", "") > moment,
        "the collector's upload",
    )
    return moment


def containers(cluster):
    """Each run of a container, in the pods that are no Job's."""
    return {
        (pod["metadata"]["name"], container["image"], status["containerID"])
        for pod in cluster.get("pods")
        if "job-name" not in pod["metadata"]["labels"]
        and "deletionTimestamp" not in pod["metadata"]
        for status in pod["status"].get("containerStatuses", [])
        for container in pod["spec"]["containers"]
        if "running" in status["state"] and container["name"] == status["name"]
    }


def templates(cluster):
    workloads = cluster.get("statefulsets,deployments")
    return {obj["metadata"]["name"]: obj["spec"]["template"] for obj in workloads}


def assert_opened_without_a_restart(cluster):
    before = containers(cluster), templates(cluster), cluster.secret("demo-ssl-internal")
    cluster.deploy()
    assert cluster.release() == RELEASE
    assert cluster.deploy().changed == 0
    assert (containers(cluster), templates(cluster), cluster.secret("demo-ssl-internal")) == before
    assert cluster.condition("Ready")["status"] == "True"
    assert cluster.condition("Degraded")["status"] == "False"


def assert_spared_from_pruning(cluster):
    made = cluster.get("secrets,configmaps,pvc,pxc-backup")
    assert exposed_to_pruning(made, "demo") == []


def assert_runs_new_images(cluster):
    def tags():
        return {image.rpartition(":")[2] for _, image, _ in containers(cluster)}

    wait_until(lambda: tags() == {images.TAG}, "the new images")


def test_a_cluster_keeps_running_and_its_backup_and_binlogs_restore(made_by_old_release):
    with made_by_old_release(ONE_MEMBER | {"backup": BINLOGS | YEARLY}) as cluster:
        back_up_and_write_on(cluster)

        assert_opened_without_a_restart(cluster)
        assert_spared_from_pruning(cluster)

        cluster.take_new_images().deploy()
        assert_runs_new_images(cluster)
        moment = moment_between_orders(cluster, 4, 5)
        assert orders(cluster) == [1, 2, 3, 4, 5]
        cluster.run("restore", pxc_backup="old", pxc_until=moment)
        assert orders(cluster) == [1, 2, 3, 4]


@pytest.mark.slow
def test_volumes_that_were_kept_start_again(made_by_old_release):
    with made_by_old_release(ONE_MEMBER) as cluster:
        set_orders(cluster, 1)
        cluster.old("teardown")

        cluster.take_new_images().deploy()

        insert(cluster, 2)
        assert orders(cluster) == [1, 2]


def leave_restore_at(cluster, stage, **target):
    cluster.old("restore", pxc_backup="old", pxc_restore="half", pxc_wait=False, **target)
    cluster.old("deploy", pxc_wait=False)

    def reached():
        record = json.loads(cluster.get("configmap", "demo-restores")["data"]["running"])
        assert record, f"the restore ended before {stage}"
        return record["progress"]["stage"] == stage

    cluster.old_passes_until(reached, f"the stage {stage}")


@pytest.mark.slow
def test_a_restore_that_was_left_in_mid_swap_is_finished(made_by_old_release):
    with made_by_old_release(ONE_MEMBER) as cluster:
        set_orders(cluster, 1)
        cluster.old("backup", pxc_storage="s3", pxc_backup="old")
        insert(cluster, 2)
        leave_restore_at(cluster, "SWAP")

        cluster.deploy()

        assert outcome(cluster, "half")[0] == "Succeeded"
        assert orders(cluster) == [1]
        wait_until(lambda: not scratch_claims(cluster), "the scratch volume to go")


@pytest.mark.slow
def test_a_replay_that_was_left_half_done_is_undone_and_can_be_repeated(made_by_old_release):
    """That release noted nothing by which its replay could be checked."""
    with made_by_old_release(ONE_MEMBER | {"backup": BINLOGS}) as cluster:
        moment = back_up_and_write_on(cluster)
        leave_restore_at(cluster, "REPLAY", pxc_until=moment)

        cluster.deploy()

        state, why = outcome(cluster, "half")
        assert (state, "0.1.0" in why) == ("Failed", True), why
        assert orders(cluster) == [1, 2, 3]
        cluster.run("restore", pxc_backup="old", pxc_until=moment)
        assert orders(cluster) == [1, 2]


@pytest.mark.slow
def test_three_members_finish_a_rotation_and_change_images_under_load(lab, made_by_old_release):
    with made_by_old_release({}) as cluster:
        set_orders(cluster, 1)
        cluster.old("backup", pxc_storage="pvc", pxc_backup="old")
        old = cluster.secret("demo-secrets")
        new = {user: f"new-{user}" for user in old}
        set_passwords(cluster, new)
        cluster.old_passes_until(
            lambda: "xtrabackup.previous" in cluster.secret("internal-demo"),
            "two passwords in force",
        )

        cluster.deploy()

        assert_rotated(cluster, old, new)
        with Load(lab, cluster) as load:
            cluster.take_new_images().deploy()
        assert_runs_new_images(cluster)
        assert not load.lost()
        insert(cluster, 2)
        cluster.run("restore", pxc_backup="old")
        assert list(cluster.on_members(ROWS).values()) == [[(1,)]] * 3
