"""One cluster's life under the operator, which runs as a pod. Every change is made with kubectl."""

import base64
import json

import pytest

from lab.shell import wait_until
from tests.support import scenarios
from tests.support.cluster import ONE_MEMBER, LabCluster
from tests.support.load import Load
from tests.support.operator import apply, await_settled, lab_operator, request

IN_ORDER, WITH_DATA = "percona.com/delete-pxc-pods-in-order", "percona.com/delete-pxc-pvc"


@pytest.fixture(scope="module")
def operator(lab, kubeconfig, module_namespace):
    with lab_operator(lab, [module_namespace]) as running:
        running.install(lease_duration=8, renew_deadline=7)
        yield running


@pytest.fixture(scope="module")
def cluster(operator, kubectl, module_namespace, tmp_path_factory):
    running = LabCluster(kubectl, module_namespace, tmp_path_factory.mktemp("cr"), ONE_MEMBER)
    running.resource["metadata"]["finalizers"] = [IN_ORDER, WITH_DATA]
    try:
        apply(running)
        await_settled(running)
        yield running
    finally:
        unheld = '--patch={"metadata": {"finalizers": null}}'
        for _ in running.get("pxc"):
            kubectl("patch", "pxc", running.name, "-n", module_namespace, "--type=merge", unheld)
        running.discard()


def test_a_deleted_service_returns(cluster):
    before = cluster.get("service", "demo-haproxy")["metadata"]["uid"]
    cluster.kubectl("delete", "service", "demo-haproxy", "-n", cluster.namespace)
    after = wait_until(lambda: cluster.get("service", "demo-haproxy"), "the Service")
    assert after["metadata"]["uid"] != before


def test_jinja_in_a_resource_stays_text(cluster):
    texts = {"sum": "{{ 6 * 7 }}", "lookup": "{{ lookup('env', 'HOME') }}", "open": "{% if"}
    cluster.resource["metadata"]["annotations"] = texts
    apply(cluster.edit({"haproxy": {"exposePrimary": {"annotations": texts}}}))
    await_settled(cluster)
    assert (
        texts.items() <= cluster.get("service", "demo-haproxy")["metadata"]["annotations"].items()
    )


def test_an_edited_secret_changes_the_password(cluster):
    patch = json.dumps({"stringData": {"root": "a-new-password"}})
    cluster.kubectl("patch", "secret", "demo-secrets", "-n", cluster.namespace, f"--patch={patch}")
    applied = base64.b64encode(b"a-new-password").decode()
    wait_until(
        lambda: cluster.get("secret", "internal-demo")["data"]["root"] == applied, "the change"
    )
    await_settled(cluster)
    assert cluster.sql("SELECT 1", password="a-new-password") == [(1,)]


def test_a_backup_is_taken_and_restored(operator, cluster):
    cluster.sql("CREATE DATABASE shop", "CREATE TABLE shop.t (n INT PRIMARY KEY) SELECT 1 n")
    backup = request(cluster, "Backup", "first", storageName="s3")
    assert backup["state"] == "Succeeded", backup
    cluster.sql("INSERT INTO shop.t VALUES (2)")
    restore = request(cluster, "Restore", "back", backupName="first")
    assert restore["state"] == "Succeeded", restore
    await_settled(cluster)
    assert cluster.sql("SELECT n FROM shop.t") == [(1,)]
    for kind in ("Backup", "Restore"):
        assert f"Kind=PerconaXtraDBCluster{kind}," in operator.log("runtime")


def test_kubectl_scale_adds_members(cluster):
    cluster.kubectl("scale", "pxc", "demo", "--replicas=3", "-n", cluster.namespace)
    cluster.edit({"pxc": {"size": 3}})
    await_settled(cluster)
    assert cluster.sql("SHOW STATUS LIKE 'wsrep_cluster_size'")[0][1] == "3"


def test_the_successor_of_a_killed_operator_finishes_its_rollout(lab, operator, cluster):
    before = cluster.pod_uids("pxc")
    with Load(lab, cluster) as load:
        scenarios.change_memory(cluster)
        apply(cluster)
        wait_until(lambda: cluster.pod_uids("pxc") != before, "the first restart")
        operator.kill()
        assert cluster.pod_uids("pxc")["demo-pxc-0"] == before["demo-pxc-0"]
        await_settled(cluster)
    assert set(cluster.pod_uids("pxc").values()).isdisjoint(before.values())
    assert not load.lost()


def test_the_cluster_recovers_by_itself_when_all_members_are_killed(lab, cluster):
    with Load(lab, cluster) as load:
        scenarios.kill_all(lab, cluster)
        load.await_write(timeout=400)
        await_settled(cluster)
    assert not load.lost()


def test_deleting_the_resource_serves_its_finalizers(operator, cluster):
    cluster.kubectl("delete", "pxc", "demo", "-n", cluster.namespace, "--timeout=300s")
    cluster.wait_until_gone()
    wait_until(lambda: not cluster.get("pvc"), "the claims to go")
    assert cluster.get("pxc-backup", "first")["status"]["state"] == "Succeeded"
    operator.check_logs()
