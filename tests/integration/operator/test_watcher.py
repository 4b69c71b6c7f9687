"""The watcher, with the operator's own rights, on a real API server. Passes stand in for runs."""

import logging
import os
import socket
import subprocess
import sys
import time

import pytest
import yaml
from ansible_collections.pxc.k8s.plugins.module_utils import kinds
from ansible_collections.pxc.k8s.plugins.module_utils.kube.batch import reconcile_objects
from ansible_collections.pxc.k8s.plugins.module_utils.kube.client import Client
from ansible_collections.pxc.k8s.plugins.module_utils.manifests.operator import (
    Installation,
    operator_objects,
)
from ansible_collections.pxc.k8s.plugins.module_utils.objects import dig
from ansible_collections.pxc.k8s.plugins.module_utils.operator import watcher
from ansible_collections.pxc.k8s.plugins.module_utils.operator.marks import is_marked, unmark
from ansible_collections.pxc.k8s.plugins.module_utils.passes.crds import due_crds
from ansible_collections.pxc.k8s.plugins.module_utils.passes.runner import run_pass

from lab.shell import wait_until
from tests.support.operator import NAME
from tests.support.percona import start_percona
from tests.support.podless import Podless, resource, storage

WITH_SCHEDULES = {
    "backup": {
        "allowParallel": False,
        "storages": {"disk": {"type": "filesystem", "volume": storage("1Gi")["volumeSpec"]}},
        "schedule": [{"name": "rare", "schedule": "0 0 29 2 *", "storageName": "disk", "keep": 1}],
    },
    "extensions": {"drills": {"schedule": "0 0 29 2 *"}},
}


class Watched:
    def __init__(self, kubectl, namespace, log):
        self.kubectl, self.namespace, self.log = kubectl, namespace, log
        self.account = f"system:serviceaccount:{namespace}:{NAME}"
        self.client = Client({"impersonate_user": self.account})

    def lead(self, host):
        metadata = {"name": NAME, "namespace": self.namespace}
        lease = {"apiVersion": kinds.LEASE.api_version, "kind": "Lease", "metadata": metadata}
        self.kubectl.apply(lease | {"spec": {"holderIdentity": f"{host}_1"}})

    def cluster(self):
        return self.client.get(kinds.CLUSTER, "db", self.namespace)

    def await_mark(self):
        wait_until(lambda: is_marked(self.cluster()), "the mark")

    def serve_mark(self):
        self.await_mark()
        wait_until(lambda: not run_pass(self.client, "db", self.namespace).report.due, "the run")
        unmark(self.client, self.cluster())

    def await_log(self, text):
        wait_until(lambda: text in self.log.read_text(), f"{text!r} in the log")


@pytest.fixture
def watched(kubectl, kubeconfig, namespace, tmp_path):
    reconcile_objects(Client(), due_crds(Client()), dry=False)
    kubectl.apply(*operator_objects(Installation(namespace, [namespace]))[:-1])
    config = yaml.safe_load(kubeconfig.read_text())
    config["contexts"][0]["context"]["namespace"] = namespace
    (tmp_path / "kubeconfig").write_text(yaml.safe_dump(config))
    running = Watched(kubectl, namespace, tmp_path / "log")
    running.lead(socket.gethostname())
    env = os.environ | {
        "KUBECONFIG": str(tmp_path / "kubeconfig"),
        "K8S_AUTH_IMPERSONATE_USER": running.account,
        "WATCH_NAMESPACE": namespace,
    }
    options = ["--workers=1", "--resync=600", f"--lease={NAME}"]
    with running.log.open("w") as log:
        command = [sys.executable, "-m", watcher.__name__, *options]
        running.process = subprocess.Popen(command, env=env, stderr=log)
    yield running
    running.process.kill()
    running.process.wait()
    logging.info("%s", running.log.read_text())
    assert "Traceback" not in running.log.read_text()
    assert "forbidden" not in running.log.read_text()


def test_a_cluster_is_marked_when_there_is_work_and_only_then(watched, namespace):
    cluster = Podless(namespace, pause=True, secretsName="passwords", **WITH_SCHEDULES)
    watched.serve_mark()
    wait_until(lambda: dig(watched.cluster(), "status", "state") == "paused", "its status")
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
