"""A cluster outlives a stored edit that is refused, and a status that keeps nothing."""

import json

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._engine.runner import run_pass
from ansible_collections.pxc.k8s.plugins.module_utils._kube.client import Client

from lab.faults import kill_containers
from lab.shell import wait_until
from tests.support.cluster import ONE_MEMBER, merged
from tests.support.podless import storage

SPEC = merged(ONE_MEMBER, {"updateStrategy": "RollingUpdate", "haproxy": {"enabled": False}})
MEMBER = "demo-pxc-0"


def store(cluster, body, *options):
    here = ("-n", cluster.namespace, "--type=merge", *options)
    cluster.kubectl("patch", "pxc", cluster.name, "-p", json.dumps(body), *here)


def write_a_row(cluster):
    cluster.sql(
        "CREATE DATABASE IF NOT EXISTS shop",
        "CREATE OR REPLACE TABLE shop.t (id INT PRIMARY KEY) SELECT 7 AS id",
        pod=MEMBER,
    )


def crash(cluster, lab):
    def restarts():
        return cluster.get("pod", MEMBER)["status"]["containerStatuses"][0]["restartCount"]

    write_a_row(cluster)
    before = restarts()
    kill_containers(lab, cluster.namespace, [MEMBER], "pxc")
    wait_until(lambda: restarts() > before, "the server's restart")


def test_deploy_by_name_recovers_from_a_crash_and_then_refuses_the_edit(cluster, lab):
    store(cluster, {"spec": {"pxc": storage("2Gi")}})
    crash(cluster, lab)
    output = cluster.run("deploy", fails=True).output
    assert "enableVolumeExpansion is not true" in output.rpartition("cannot go on")[2]
    assert "restarted the cluster from" in output
    assert cluster.sql("SELECT id FROM shop.t", pod=MEMBER) == [(7,)]
    assert cluster.condition("Degraded")["reason"] == "InvalidSpec"


@pytest.mark.slow
def test_it_is_backed_up_and_restored_while_its_spec_is_invalid(cluster):
    write_a_row(cluster)
    store(cluster, {"spec": {"updateStrategy": "Sideways"}})
    cluster.run("backup", pxc_storage="s3", pxc_backup="kept")
    cluster.sql("DELETE FROM shop.t", pod=MEMBER)
    cluster.run("restore", pxc_backup="kept")
    assert cluster.sql("SELECT id FROM shop.t", pod=MEMBER) == [(7,)]


def test_correcting_the_edit_ends_it_with_no_restart(cluster):
    pods = cluster.pod_uids()
    cluster.deploy()
    assert cluster.status()["state"] == "ready"
    assert cluster.pod_uids() == pods


class UnderPerconasCrds(Client):
    """Sees and stores no status.extensions. The real CRDs are shared with other tests."""

    def _call(self, *arguments, **options):
        answer = super()._call(*arguments, **options)
        if answer.get("kind") == "PerconaXtraDBCluster":
            answer["status"].pop("extensions", None)
        return answer


@pytest.mark.slow
def test_a_crash_is_recovered_from_while_status_keeps_nothing(cluster, lab):
    cluster.deploy()
    crash(cluster, lab)
    client = UnderPerconasCrds()

    def recovered():
        report = run_pass(client, cluster.name, cluster.namespace).report
        assert report.blocked[0].reason == "RecordLost"
        return not report.waiting

    wait_until(recovered, "the recovery", timeout=200)
    assert cluster.sql("SELECT id FROM shop.t", pod=MEMBER) == [(7,)]
