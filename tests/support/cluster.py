"""A cluster in the lab, driven as a user would: by editing its file and running the playbooks."""

import json
import logging
import os
import re
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import yaml
from ansible_collections.pxc.k8s.plugins.module_utils._base.objects import secret_data
from ansible_collections.pxc.k8s.plugins.module_utils._kube.client import Client
from ansible_collections.pxc.k8s.plugins.module_utils._kube.streams import open_socket
from ansible_collections.pxc.k8s.plugins.module_utils._sql.connection import connect

from lab.shell import wait_until

ROOT = Path(__file__).parents[2]
ANSIBLE_PLAYBOOK = Path(sys.executable).with_name("ansible-playbook")
# Another checkout, after its `make setup`, shows whether a test fails without a fix.
TESTED = Path(os.environ.get("PXC_TEST_CHECKOUT", ROOT))

# For tests that need a server but no replication: it starts in a third of the time.
ONE_MEMBER = {
    "unsafeFlags": {"pxcSize": True, "proxySize": True},
    "pxc": {"size": 1},
    "haproxy": {"size": 1},
}


def merged(base, patch):
    """A JSON merge patch: None removes a key."""
    if not isinstance(patch, dict):
        return patch
    base = base if isinstance(base, dict) else {}
    changed = base | {key: merged(base.get(key), value) for key, value in patch.items()}
    return {key: value for key, value in changed.items() if value is not None}


def playbook_command(playbook, *options, **variables):
    program = ANSIBLE_PLAYBOOK if TESTED == ROOT else TESTED / ".venv/bin/ansible-playbook"
    path = TESTED / "playbooks" / f"{playbook}.yml"
    return [program, path, *options, "-e", json.dumps(variables)]


class Run:
    def __init__(self, process):
        self.output = process.stdout
        self.failed = process.returncode != 0

    @property
    def changed(self):
        return int(re.findall(r"changed=(\d+)", self.output)[-1])


def run_playbook(playbook, *options, fails=False, env=None, **variables):
    run = Run(
        subprocess.run(
            playbook_command(playbook, *options, **variables),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            env=env,
            check=False,
        )
    )
    logging.info("%s", run.output)
    assert fails in (None, run.failed), run.output[-4000:]
    assert "Traceback" not in run.output
    return run


class LabCluster:
    """examples/demo.yaml in a namespace of the test's own."""

    def __init__(self, kubectl, namespace, folder, spec=None, name="demo"):
        self.kubectl, self.namespace, self.name = kubectl, namespace, name
        self.file = Path(folder) / f"{name}.yaml"
        self.client = Client()
        demo = (TESTED / "examples/demo.yaml").read_text()
        self.resource, *self.others = yaml.safe_load_all(demo)
        self.resource["metadata"]["name"] = name
        self.edit(spec or {})

    def edit(self, spec):
        self.resource["spec"] = merged(self.resource["spec"], spec)
        return self

    def variables(self):
        self.file.write_text(yaml.safe_dump_all([self.resource, *self.others]))
        return {"pxc_cr": str(self.file), "pxc_namespace": self.namespace, "pxc_timeout": 500}

    def deploy(self, *options, fails=False, **variables):
        return run_playbook("deploy", *options, fails=fails, **self.variables() | variables)

    def run(self, playbook, *options, fails=False, **variables):
        """Any playbook that takes the cluster by name."""
        named = {"pxc_name": self.name, "pxc_namespace": self.namespace}
        return run_playbook(playbook, *options, fails=fails, **named | variables)

    def deploy_killed(self, *, after_seconds=0.0, at_line=""):
        """SIGKILL a deploy after a line that matches, and a delay. True if it still ran then."""
        with subprocess.Popen(
            playbook_command("deploy", **self.variables()),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ) as process:
            for line in process.stdout:
                logging.info("%s", line.rstrip())
                if re.search(at_line, line):
                    break
            time.sleep(after_seconds)
            running = process.poll() is None
            kill_tree(process.pid)
        return running

    def get(self, kind, name=None):
        """One object, or the items of a kind."""
        found = self.kubectl.json("get", kind, *([name] if name else []), "-n", self.namespace)
        return found if name else found["items"]

    def status(self):
        return self.get("pxc", self.name).get("status", {})

    def condition(self, condition_type):
        return next(c for c in self.status()["conditions"] if c["type"] == condition_type)

    def pod_uids(self, component=""):
        pods = {pod["metadata"]["name"]: pod["metadata"]["uid"] for pod in self.get("pods")}
        pattern = rf"{self.name}-({component or 'pxc|haproxy'})-\d+"
        return {name: uid for name, uid in pods.items() if re.fullmatch(pattern, name)}

    def members(self):
        return sorted(self.pod_uids("pxc"))

    def secret(self, name):
        return {key: value.decode() for key, value in secret_data(self.get("secret", name)).items()}

    def session(self, pod=None, user="root", password=None):
        """A connection to a member, or by default through the first proxy."""
        pod = pod or f"{self.name}-haproxy-0"
        password = password or self.secret(f"{self.name}-secrets")[user]
        target = {"metadata": {"name": pod, "namespace": self.namespace}}
        target |= {"apiVersion": "v1", "kind": "Pod"}
        return closing(connect(open_socket(self.client, target, 3306), pod, user, password))

    def sql(self, *statements, pod=None, user="root", password=None):
        """The last statement's rows as tuples. Reads see every write that came before."""
        with self.session(pod, user, password) as session:
            session.query("SET SESSION wsrep_sync_wait = 1")
            results = [session.query(statement) for statement in statements]
        return [tuple(row.values()) for row in results[-1]]

    def on_members(self, statement):
        return {pod: self.sql(statement, pod=pod) for pod in self.members()}

    def wait_until_gone(self, component=""):
        wait_until(lambda: not self.pod_uids(component), "the pods to go")

    def discard(self):
        """Free the lab's processors at once, without the courtesy of an orderly stop."""
        self.kubectl("delete", "statefulsets,deployments,cronjobs", "--all", "-n", self.namespace)
        self.kubectl("delete", "pods", "--all", "-n", self.namespace, "--now", "--wait=false")
        self.client.close()


def kill_tree(pid):
    """Ansible's workers lead process groups of their own, so each is found through its parent."""
    subprocess.run(["kill", "-STOP", str(pid)], check=False, capture_output=True)
    children = subprocess.run(
        ["pgrep", "-P", str(pid)], capture_output=True, text=True, check=False
    )
    for child in children.stdout.split():
        kill_tree(int(child))
    subprocess.run(["kill", "-KILL", str(pid)], check=False, capture_output=True)
