"""The watcher, with the operator's own rights, on a real API server. Passes stand in for runs."""

import time

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base import kinds
from ansible_collections.pxc.k8s.plugins.module_utils._base.objects import condition_of, dig
from ansible_collections.pxc.k8s.plugins.module_utils._kube.client import Client
from ansible_collections.pxc.k8s.plugins.module_utils._operator.marks import is_marked

from lab.shell import wait_until
from tests.support.percona import start_percona
from tests.support.podless import Podless, resource, storage
from tests.support.watcher import running_watcher

WITH_SCHEDULES = {
    "backup": {
        "allowParallel": False,
        "storages": {"disk": {"type": "filesystem", "volume": storage("1Gi")["volumeSpec"]}},
        "schedule": [{"name": "rare", "schedule": "0 0 29 2 *", "storageName": "disk", "keep": 1}],
    },
    "extensions": {"drills": {"schedule": "0 0 29 2 *"}},
}


@pytest.fixture
def watched(kubectl, kubeconfig, namespace, tmp_path):
    with running_watcher(kubectl, kubeconfig, namespace, tmp_path) as running:
        yield running


def test_a_cluster_is_marked_when_there_is_work_and_only_then(watched, namespace):
    cluster = Podless(namespace, pause=True, secretsName="passwords", **WITH_SCHEDULES)
    watched.serve_mark()
    # It is paused a moment before the StatefulSet's controller has caught up.
    wait_until(
        lambda: condition_of(watched.cluster(), "Progressing").get("status") == "False", "rest"
    )
    assert dig(watched.cluster(), "status", "state") == "paused"
    assert len(cluster.client.list(kinds.ROLE_BINDING, namespace)) == 4
    version = watched.cluster()["metadata"]["resourceVersion"]
    cluster.client.patch(cluster.get(kinds.SERVICE, "db-pxc"), {"metadata": {"labels": {"a": "b"}}})
    time.sleep(3)
    assert watched.cluster()["metadata"]["resourceVersion"] == version

    cluster.client.delete(cluster.get(kinds.SERVICE, "db-pxc"))
    watched.serve_mark()
    cluster.client.delete(cluster.get(kinds.SECRET, "passwords"))
    watched.serve_mark()
    cluster.edit(backup={"schedule": None}, extensions=None)
    watched.serve_mark()
    assert not cluster.client.list(kinds.CRON_JOB, namespace)
    assert watched.log.read_text().count("run for") == 4


def test_what_the_runtime_would_skip_is_served_without_a_run(watched, namespace):
    invalid = resource(namespace, crVersion="1.12.0")
    invalid["metadata"]["finalizers"] = ["percona.com/delete-ssl"]
    admin = Client()
    stored = admin.create(invalid)
    wait_until(lambda: dig(watched.cluster(), "status", "state") == "error", "the refusal")
    admin.delete(stored)
    wait_until(lambda: not watched.cluster(), "the deletion")
    orphan = {"apiVersion": kinds.RESTORE.api_version, "kind": kinds.RESTORE.kind}
    admin.create(
        orphan
        | {
            "metadata": {"name": "r", "namespace": namespace},
            "spec": {"pxcCluster": "db", "backupName": "b"},
        }
    )
    wait_until(
        lambda: dig(admin.get(kinds.RESTORE, "r", namespace), "status", "state") == "Failed",
        "its end",
    )
    assert "run for" not in watched.log.read_text()


def test_it_keeps_off_while_perconas_operator_runs(watched, kubectl, namespace):
    start_percona(kubectl, namespace)
    Podless(namespace, pause=True)
    watched.await_log("Percona's operator")
    assert not is_marked(watched.cluster())
    assert "status" not in watched.cluster()
    kubectl("delete", "deployments", "--all", "-n", namespace)
    watched.await_mark()


def test_it_exits_when_another_pod_leads(watched):
    watched.await_log("watching")
    watched.lead("another-pod")
    assert watched.process.wait(timeout=60) == 1
