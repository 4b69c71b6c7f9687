"""The collection as users get it: built, installed elsewhere and used from their own folder."""

import json
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
import yaml

from tests.support.cluster import ROOT, LabCluster

BIN = Path(sys.executable).parent


def run(program, *arguments, cwd, env=None):
    command = [BIN / program if program.startswith("ansible") else program, *arguments]
    done = subprocess.run(
        command, cwd=cwd, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The tracked files as they are now, in a repository of their own."""
    folder = tmp_path_factory.mktemp("repository")
    for name in run("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    author = ("-c", "user.name=test", "-c", "user.email=test@example.com")
    for arguments in (("init",), ("add", "."), (*author, "commit", "-m", "Copy")):
        run("git", *arguments, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def tarball(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    run("ansible-galaxy", "collection", "build", "--output-path", folder, cwd=repository)
    return next(folder.glob("*.tar.gz"))


def install(source, folder):
    """An environment that finds the installed copy first. kubernetes.core is already there."""
    target = folder / "collections"
    arguments = ("collection", "install", "--no-deps", "--force", "-p", target, source)
    env = os.environ | {"ANSIBLE_COLLECTIONS_PATH": str(target)}
    run("ansible-galaxy", *arguments, cwd=folder, env=env)
    return env


def test_the_tarball_leaves_out_the_lab_and_the_tests(tarball):
    with tarfile.open(tarball) as archive:
        top = {name.partition("/")[0] for name in archive.getnames()}
    assert {"plugins", "roles", "playbooks", "meta", "requirements.txt"} <= top
    assert not top & {"lab", "tests", "molecule", "tools", "Makefile"}


@pytest.mark.parametrize("way", ["tarball", "git"])
def test_an_installed_copy_deploys_from_another_folder(
    repository, tarball, kubectl, namespace, tmp_path, way
):
    env = install(tarball if way == "tarball" else f"git+file://{repository}", tmp_path)
    cluster = LabCluster(kubectl, namespace, tmp_path, {"pause": True})
    variables = json.dumps(cluster.variables() | {"pxc_cr": "demo.yaml"})
    output = run(
        "ansible-playbook", "pxc.k8s.deploy", "-vv", "-e", variables, cwd=tmp_path, env=env
    )
    assert f"task path: {tmp_path}/collections/" in output
    assert cluster.status()["state"] == "paused"


def test_the_roles_serve_two_clusters_in_a_users_play(kubectl, namespace, tmp_path):
    """`async` makes Ansible ship a module, as it does to a host that is not the controller."""
    first = LabCluster(kubectl, namespace, tmp_path, {"pause": True}, name="first")
    second = LabCluster(kubectl, namespace, tmp_path, {"pause": True}, name="second")
    tasks = [
        {"ansible.builtin.import_role": {"name": f"pxc.k8s.{role}"}, "vars": cluster.variables()}
        for cluster in (first, second)
        for role in ("resources", "tls", "settle")
    ]
    shipped = {"pxc.k8s.cluster": {"definition": str(second.file), "namespace": namespace}}
    tasks.append(shipped | {"async": 120, "poll": 1, "register": "again"})
    tasks.append({"ansible.builtin.assert": {"that": "not again.changed and not again.unsettled"}})
    play = [{"hosts": "localhost", "gather_facts": False, "tasks": tasks}]
    (tmp_path / "site.yml").write_text(yaml.safe_dump(play))
    run("ansible-playbook", "site.yml", cwd=tmp_path)
    assert first.status()["state"] == second.status()["state"] == "paused"


@pytest.mark.parametrize(
    ("kind", "pattern"), [("module", "plugins/modules/*.py"), ("filter", "plugins/filter/*.py")]
)
def test_ansible_doc_shows_every_plugin_whole(kind, pattern):
    names = [f"pxc.k8s.{path.stem}" for path in ROOT.glob(pattern)]
    shown = json.loads(run("ansible-doc", "--json", "-t", kind, *names, cwd=ROOT))
    for name in names:
        assert shown[name]["doc"]["options"] and shown[name]["examples"], name
        assert shown[name]["return"], name


def test_ansible_doc_shows_every_role():
    names = [f"pxc.k8s.{path.name}" for path in (ROOT / "roles").iterdir()]
    shown = json.loads(run("ansible-doc", "--json", "-t", "role", *names, cwd=ROOT))
    for name in names:
        assert shown[name]["entry_points"]["main"]["options"], name
