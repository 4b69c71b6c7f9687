"""Release 0.1.0 out of git's history, with its own playbooks and images."""

import os
import subprocess

import yaml

from lab import images
from lab.cache import cached
from lab.shell import wait_until
from tests.support.cluster import ROOT, LabCluster, run_playbook

COMMIT, TAG = "18a4665", "0.1.0"
_COLLECTION = "ansible_collections/pxc/k8s"


def export():
    """A folder for ANSIBLE_COLLECTIONS_PATH, which Ansible prefers to the checkout in the venv."""

    def make(folder):
        git = ["git", "-C", ROOT, "archive", f"--prefix={_COLLECTION}/", COMMIT]
        archive = subprocess.run(git, capture_output=True, check=False)
        assert archive.stdout, f"run `git fetch --unshallow`: {archive.stderr.decode()}"
        subprocess.run(["tar", "-xC", folder], input=archive.stdout, check=True)

    return cached("release", COMMIT, make)


class OldCluster(LabCluster):
    """That release's demo. `deploy` and `run` use today's playbooks, and `old` that release's."""

    def __init__(self, lab, namespace, folder, spec):
        super().__init__(lab.kubectl, namespace, folder)
        self.collections = export()
        self.checkout = self.collections / _COLLECTION
        for name in ("galera", "haproxy"):
            containerfile = self.checkout / "images" / name / "Containerfile"
            images.load(lab, images.Image(containerfile, checkout=self.checkout, tag=TAG))
        demo = (self.checkout / "examples/demo.yaml").read_text()
        self.resource, *self.others = yaml.safe_load_all(demo)
        self.edit(spec)

    def old(self, playbook, **variables):
        env = os.environ | {"ANSIBLE_COLLECTIONS_PATH": str(self.collections)}
        variables |= self.variables() if playbook == "deploy" else self._named()
        return run_playbook(self.checkout / "playbooks" / playbook, env=env, **variables)

    def old_passes_until(self, reached, what):
        """One pass at a time, so that the old release leaves off where a killed run would."""
        wait_until(lambda: reached() or not self.old("deploy", pxc_wait=False), what, timeout=900)
        assert self.release() == TAG

    def release(self):
        return self.status()["extensions"]["release"]

    def take_new_images(self):
        text = yaml.safe_dump(self.resource).replace(f":{TAG}\n", f":{images.TAG}\n")
        self.resource = yaml.safe_load(text)
        return self

    def _named(self):
        return {"pxc_name": self.name, "pxc_namespace": self.namespace}
