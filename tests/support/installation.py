"""The collection as users get it: built, and installed beside nothing but what it declares."""

import json
import logging
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import yaml

from lab.cache import cached, digest
from lab.programs import conda_install
from lab.shell import run
from tests.support.cluster import ROOT, Run

UV = Path(sys.executable).with_name("uv")
# Ansible's deprecations, and whatever Python blames on a line of the collection.
_WARNING = re.compile(r"\[DEPRECATION WARNING\].*|/pxc/k8s/\S+: \w+Warning.*")


def repository_copy(folder):
    """The checkout's files as they are now, committed to a repository of their own."""
    for name in run("git", "-C", ROOT, "ls-files", "-co", "--exclude-standard").splitlines():
        if (ROOT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    author = ("-c", "user.name=test", "-c", "user.email=test@example.com")
    for arguments in (("init",), ("add", "."), (*author, "commit", "-m", "Copy")):
        run("git", "-C", folder, *arguments)
    return folder


def conda_python(version):
    package = f"python {version}.*"
    folder = cached(f"python-{version}", digest(package), lambda new: conda_install(new, package))
    return folder / "bin/python"


def virtual_environment(folder, *wanted, python=sys.executable):
    """One with requirements.txt, and whatever else `wanted` tells `uv pip install`."""
    run(UV, "venv", "--python", python, folder)
    uv_install(folder, "--requirement", ROOT / "requirements.txt", *wanted)
    return folder


def uv_install(venv, *arguments):
    run(UV, "pip", "install", "--python", venv, *arguments)
    logging.info("%s", run(UV, "pip", "freeze", "--python", venv))


def kubernetes_core_of(ansible_version):
    """The collection as a release of PyPI's ansible package holds it."""

    def unpack(folder):
        options = ("--no-deps", "--ignore-requires-python", "--dest", folder)
        run(sys.executable, "-m", "pip", "download", *options, f"ansible=={ansible_version}")
        (path,) = folder.glob("*.whl")
        with zipfile.ZipFile(path) as wheel:
            wheel.extractall(folder, [n for n in wheel.namelist() if "/kubernetes/core/" in n])
        path.unlink()

    folder = cached("kubernetes.core", digest(ansible_version), unpack)
    return folder / "ansible_collections/kubernetes/core"


class User:
    """Somebody whose home holds only kubernetes.core, which Galaxy would have brought."""

    def __init__(self, home, venv, kubernetes_core):
        self.home, self.venv, self.folder = home, venv, home / "work"
        self.collections = home / ".ansible/collections/ansible_collections"
        self.folder.mkdir(parents=True)
        shutil.copytree(kubernetes_core, self.collections / "kubernetes/core")
        self.env = {
            "HOME": str(home),
            "PATH": f"{venv}/bin:{os.environ['PATH']}",
            # Ansible takes the ~ of its default from HOME in one place, and from passwd in another.
            "ANSIBLE_ASYNC_DIR": str(home / "async"),
            "LC_ALL": "C.UTF-8",
            "KUBECONFIG": os.environ.get("KUBECONFIG", ""),
        }

    def run(self, program, *arguments, cwd=None, fails=False):
        done = Run(
            subprocess.run(
                [self.venv / "bin" / program, *arguments],
                cwd=cwd or self.folder,
                env=self.env,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            )
        )
        logging.info("%s", done.output)
        assert done.failed == fails, done.output[-4000:]
        assert not _WARNING.findall(done.output)
        return done

    def build(self, repository):
        self.run("ansible-galaxy", "collection", "build", repository)
        return next(self.folder.glob("*.tar.gz"))

    def install(self, way, repository):
        """From a `tarball`, a `git` URL or, as the README has it, inside the `clone`."""
        command = ("ansible-galaxy", "collection", "install")
        if way == "tarball":
            self.run(*command, self.build(repository))
        elif way == "git":
            self.run(*command, f"git+file://{repository}")
        else:
            self.run(*command, ".", cwd=repository)
        return self

    def playbook(self, name, *options, fails=False, **variables):
        return self.run(
            "ansible-playbook", name, *options, "-e", json.dumps(variables), fails=fails
        )

    def play(self, tasks, *options, fails=False, **keywords):
        play = {"hosts": "localhost", "gather_facts": False, "tasks": tasks} | keywords
        (self.folder / "site.yml").write_text(yaml.safe_dump([play]))
        return self.playbook("site.yml", *options, fails=fails)


def imported(roles, variables, **keywords):
    """The tasks that bring roles into a user's own play."""
    return [
        {"ansible.builtin.import_role": {"name": f"pxc.k8s.{role}"}, "vars": variables} | keywords
        for role in roles
    ]


def asserted(*conditions):
    return {"ansible.builtin.assert": {"that": list(conditions)}}
