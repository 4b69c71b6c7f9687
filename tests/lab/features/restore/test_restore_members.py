"""Restores of three members: from each storage, killed midway, and of a cluster in trouble."""

import subprocess

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._features.restore.decisions.stages import (
    Stage,
)

from lab import faults
from lab.shell import wait_until
from tests.support.cluster import kill_tree, merged, playbook_command
from tests.support.load import Load
from tests.support.restores import (
    ROWS,
    ask_for_restore,
    deployed,
    good_backup,
    outcome,
    restore,
    run_passes,
    run_until,
    scratch_claims,
    set_orders,
)

pytestmark = pytest.mark.timeout(1800)

MEMBERS = ["demo-pxc-0", "demo-pxc-1", "demo-pxc-2"]
SPEC = {"unsafeFlags": {"proxySize": True}, "haproxy": {"size": 1}}


@pytest.fixture(scope="module")
def cluster(kubectl, module_namespace, tmp_path_factory):
    with deployed(kubectl, module_namespace, tmp_path_factory.mktemp("cluster"), SPEC) as running:
        yield running


def everywhere(*ids):
    return {member: [(number,) for number in ids] for member in MEMBERS}


def back_up_under_load_and_drop(lab, cluster, storage):
    """The checksums of a table at rest, and the rows of a busy one that the backup must have."""
    cluster.sql(
        "CREATE DATABASE IF NOT EXISTS shop",
        "CREATE OR REPLACE TABLE shop.items (id INT PRIMARY KEY, code CHAR(36))",
        "INSERT INTO shop.items SELECT seq, UUID() FROM shop.seq_1_to_5000",
    )
    checksums = cluster.on_members("CHECKSUM TABLE shop.items")
    with Load(lab, cluster) as load:
        written = set(load.acknowledged)
        good_backup(cluster, storage, storage)
    cluster.sql("DROP TABLE shop.items", "DROP TABLE loadtest.numbers")
    return checksums, written


def kill_restore_at(cluster, text, **variables):
    named = {"pxc_name": cluster.name, "pxc_namespace": cluster.namespace}
    command = playbook_command("restore", **named, **variables)
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True
    ) as run:
        assert any(text in line for line in run.stdout)
        kill_tree(run.pid)


def assert_restored(cluster, checksums, written):
    assert list(checksums) == MEMBERS
    assert cluster.on_members("CHECKSUM TABLE shop.items") == checksums
    assert (
        len({rows[0] for rows in cluster.on_members("CHECKSUM TABLE loadtest.numbers").values()})
        == 1
    )
    assert written <= {n for (n,) in cluster.sql("SELECT n FROM loadtest.numbers")}
    assert scratch_claims(cluster) == []


def test_from_s3_with_the_playbook_killed_midway(lab, cluster):
    expected = back_up_under_load_and_drop(lab, cluster, "s3")

    kill_restore_at(cluster, "started Job swap-job", pxc_backup="s3")
    # As a GitOps tool would.
    cluster.kubectl.apply(merged(cluster.resource, {"metadata": {"namespace": cluster.namespace}}))
    cluster.run("restore", pxc_backup="s3")

    assert_restored(cluster, *expected)
    assert len(cluster.get("pxc-restore")) == 1


@pytest.mark.slow
def test_from_a_claim_after_all_members_have_crashed(lab, cluster):
    expected = back_up_under_load_and_drop(lab, cluster, "pvc")
    cluster.edit({"pxc": {"autoRecovery": False}}).deploy()
    faults.kill_containers(lab, cluster.namespace, MEMBERS, "pxc")

    assert restore(cluster, "pvc")["restore"]["state"] == "Succeeded"

    assert_restored(cluster, *expected)
    cluster.edit({"pxc": {"autoRecovery": None}}).deploy()


@pytest.mark.slow
def test_from_azure_after_all_volumes_were_lost(lab, cluster):
    expected = back_up_under_load_and_drop(lab, cluster, "azure")
    cluster.kubectl(
        "delete", "-n", cluster.namespace, "--wait=false", "pvc", *(f"datadir-{m}" for m in MEMBERS)
    )
    cluster.kubectl("delete", "-n", cluster.namespace, "--now", "pod", *MEMBERS)

    assert restore(cluster, "azure")["restore"]["state"] == "Succeeded"

    assert_restored(cluster, *expected)


@pytest.mark.slow
def test_a_cluster_that_is_deleted_midway_comes_back_with_its_old_data(cluster):
    set_orders(cluster, 1)
    good_backup(cluster, "one", "s3")
    set_orders(cluster, 1, 2, 3)
    ask_for_restore(cluster, "cut-short", backupName="one")
    run_until(cluster, Stage.START)

    cluster.kubectl("delete", "pxc", "demo", "-n", cluster.namespace)
    wait_until(lambda: not cluster.get("statefulsets"), "the StatefulSets to go")
    cluster.deploy()
    run_passes(cluster)

    assert outcome(cluster, "cut-short") == (
        "Failed",
        "the cluster was deleted. The cluster keeps its old data",
    )
    assert cluster.on_members(ROWS) == everywhere(1, 2, 3)
