"""Installing and using the collection, on paused clusters. tests/versions runs real ones."""

import json
import tarfile
from importlib import import_module
from pathlib import Path

import pytest
import yaml
from ansible_collections.kubernetes import core

from tests.support import ssh_host
from tests.support.cluster import ROOT, LabCluster
from tests.support.installation import (
    User,
    asserted,
    imported,
    repository_copy,
    virtual_environment,
)

PAUSED = {"pause": True}
LEFT_OUT = {"lab", "tests", "molecule", "tools", "Makefile", ".git", ".venv", ".lab"}


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A clone after `make test`."""
    folder = repository_copy(tmp_path_factory.mktemp("repository"))
    for name in (".venv/bin/python", ".lab/kubeconfig", "plugins/modules/__pycache__/a.pyc"):
        (folder / name).parent.mkdir(parents=True)
        (folder / name).touch()
    return folder


@pytest.fixture(scope="module")
def new_user(tmp_path_factory, kubeconfig):
    pinned = ("--constraint", ROOT / "requirements-dev.txt")
    venv = virtual_environment(tmp_path_factory.mktemp("venv"), "ansible-core", *pinned)
    return lambda: User(tmp_path_factory.mktemp("home"), venv, Path(*core.__path__))


@pytest.fixture(scope="module")
def user(new_user, repository):
    return new_user().install("clone", repository)


def test_the_tarball_leaves_out_the_lab_and_the_tests(user, repository):
    with tarfile.open(user.build(repository)) as archive:
        top = {name.partition("/")[0] for name in archive.getnames()}
    assert {"plugins", "roles", "playbooks", "meta", "CHANGELOG.md"} <= top
    assert not top & LEFT_OUT


def test_installing_a_used_clone_leaves_out_the_lab_and_the_tests(user):
    assert not {path.name for path in (user.collections / "pxc/k8s").iterdir()} & LEFT_OUT


@pytest.mark.parametrize("way", ["tarball", "git"])
def test_an_installed_copy_deploys_from_another_folder(
    new_user, repository, kubectl, namespace, way
):
    user = new_user().install(way, repository)
    cluster = LabCluster(kubectl, namespace, user.folder, PAUSED)
    user.playbook("pxc.k8s.deploy", **cluster.variables() | {"pxc_cr": "demo.yaml"})
    assert cluster.status()["state"] == "paused"


def test_the_roles_serve_two_clusters_in_a_users_play(user, kubectl, namespace):
    """Ansible skips a role that it has run, unless the role says otherwise."""
    first = LabCluster(kubectl, namespace, user.folder, PAUSED, name="first")
    second = LabCluster(kubectl, namespace, user.folder, PAUSED, name="second")
    roles = []
    for cluster in (first, second):
        given = {"pxc_cr": cluster.variables()["pxc_cr"], "pxc_namespace": namespace}
        roles += [{"role": "pxc.k8s.resources"} | given, "pxc.k8s.settle"]
    again = {"pxc.k8s.cluster": {"definition": "second.yaml", "namespace": namespace}}
    user.play(
        [
            again | {"async": 120, "poll": 1, "register": "again"},
            asserted("not again.changed", "not again.unsettled"),
        ],
        roles=roles,
        # Only the action group says where Kubernetes is.
        module_defaults={"group/pxc.k8s.k8s": {"kubeconfig": user.env["KUBECONFIG"]}},
        environment={"KUBECONFIG": "/nowhere"},
    )
    assert first.status()["state"] == second.status()["state"] == "paused"


def test_the_roles_work_when_delegated_over_ssh(
    new_user, repository, kubeconfig, kubectl, namespace, tmp_path
):
    user = new_user().install("clone", repository)
    cluster = LabCluster(kubectl, namespace, user.folder, PAUSED)
    tasks = imported(("resources", "settle"), cluster.variables(), delegate_to=ssh_host.NAME)
    with ssh_host.ssh_host(tmp_path, user, kubeconfig, user.venv):
        user.play(tasks)
    assert cluster.status()["state"] == "paused"


def test_the_action_group_holds_the_modules_that_reach_kubernetes():
    package = "ansible_collections.pxc.k8s.plugins.modules"
    names = [path.stem for path in ROOT.glob("plugins/modules/*.py")]
    reaching = [n for n in names if "kubeconfig" in import_module(f"{package}.{n}").ARGUMENT_SPEC]
    runtime = yaml.safe_load((ROOT / "meta/runtime.yml").read_text())
    assert runtime["action_groups"]["k8s"] == sorted(reaching)


def test_an_execution_environment_gets_the_requirements(user):
    installed = user.collections / "pxc/k8s"
    metadata = yaml.safe_load((installed / "meta/execution-environment.yml").read_text())
    named = installed / metadata["dependencies"]["python"]
    assert named.read_text() == (ROOT / "requirements.txt").read_text()


@pytest.mark.parametrize(
    ("kind", "pattern"), [("module", "plugins/modules/*.py"), ("filter", "plugins/filter/*.py")]
)
def test_ansible_doc_shows_every_plugin_whole(user, kind, pattern):
    names = [f"pxc.k8s.{path.stem}" for path in ROOT.glob(pattern)]
    shown = json.loads(user.run("ansible-doc", "--json", "-t", kind, *names).output)
    for name in names:
        assert shown[name]["doc"]["options"] and shown[name]["examples"], name
        assert shown[name]["return"], name


def test_ansible_doc_shows_every_role(user):
    names = [f"pxc.k8s.{path.name}" for path in (ROOT / "roles").iterdir()]
    shown = json.loads(user.run("ansible-doc", "--json", "-t", "role", *names).output)
    for name in names:
        main = shown[name]["entry_points"]["main"]
        assert main["options"] and name in main["examples"], name


def test_the_examples_of_the_roles_are_plays(user):
    specs = [yaml.safe_load(p.read_text()) for p in ROOT.glob("roles/*/meta/argument_specs.yml")]
    plays = "".join(spec["argument_specs"]["main"]["examples"] for spec in specs)
    (user.folder / "examples.yml").write_text(plays)
    listed = user.playbook("examples.yml", "--list-tasks").output
    assert listed.count("play #") == len(specs)
