"""The watcher as a process on this machine, with the operator's own rights."""

import logging
import os
import socket
import subprocess
import sys
from contextlib import contextmanager

import yaml
from ansible_collections.pxc.k8s.plugins.module_utils._base import kinds
from ansible_collections.pxc.k8s.plugins.module_utils._engine.crds import due_crds
from ansible_collections.pxc.k8s.plugins.module_utils._engine.runner import run_pass
from ansible_collections.pxc.k8s.plugins.module_utils._kube.batch import reconcile_objects
from ansible_collections.pxc.k8s.plugins.module_utils._kube.client import Client
from ansible_collections.pxc.k8s.plugins.module_utils._operator import watcher
from ansible_collections.pxc.k8s.plugins.module_utils._operator.manifests.deployment import (
    Installation,
    operator_objects,
)
from ansible_collections.pxc.k8s.plugins.module_utils._operator.marks import is_marked, unmark

from lab.shell import wait_until
from tests.support.operator import NAME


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


@contextmanager
def running_watcher(kubectl, kubeconfig, namespace, tmp_path):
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
    try:
        yield running
    finally:
        running.process.kill()
        running.process.wait()
        logging.info("%s", running.log.read_text())
    assert "Traceback" not in running.log.read_text()
    assert "forbidden" not in running.log.read_text()
