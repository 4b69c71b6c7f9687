"""An installed copy runs a cluster, at both ends of the versions that the collection declares."""

import re
from dataclasses import dataclass

import pytest
import yaml

from tests.support import ssh_host
from tests.support.cluster import ONE_MEMBER, ROOT, LabCluster
from tests.support.installation import (
    User,
    asserted,
    conda_python,
    imported,
    kubernetes_core_of,
    repository_copy,
    uv_install,
    virtual_environment,
)

OLDEST_CORE = re.search(r'requires_ansible: ">=(.+)"', (ROOT / "meta/runtime.yml").read_text())[1]


@dataclass
class Ansible:
    python: str
    core: str
    # The release of PyPI's ansible package that kubernetes.core is taken from.
    package: str


ANSIBLES = {
    "oldest": Ansible("3.11", f"ansible-core=={OLDEST_CORE}", "11.0.0"),
    # The floor makes a Python that is too old fail, where it would get an older release.
    "newest": Ansible("3.14", "ansible-core>=2.22", "15.0.0"),
}
RESOLUTIONS = {"oldest": "lowest-direct", "newest": "highest"}


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    return repository_copy(tmp_path_factory.mktemp("repository"))


@pytest.fixture
def user(tmp_path_factory, kubeconfig, repository, ansible, client, way):
    """The other libraries are as old or as new as Ansible."""
    chosen = ANSIBLES[ansible]
    venv = virtual_environment(
        tmp_path_factory.mktemp("venv"),
        chosen.core,
        f"--resolution={RESOLUTIONS[ansible]}",
        python=conda_python(chosen.python),
    )
    if client != ansible:
        wanted = re.search(r"^kubernetes\W.*", (ROOT / "requirements.txt").read_text(), re.M)[0]
        uv_install(
            venv,
            wanted,
            "--reinstall-package=kubernetes",
            "--upgrade-package=kubernetes",
            f"--resolution={RESOLUTIONS[client]}",
        )
    user = User(tmp_path_factory.mktemp("home"), venv, kubernetes_core_of(chosen.package))
    user.env["PYTHONWARNINGS"] = "default::DeprecationWarning"
    return user.install(way, repository)


@pytest.fixture
def cluster(user, kubectl, namespace):
    spec = ONE_MEMBER | {"users": [{"name": "shop", "dbs": ["shop"], "grants": ["SELECT"]}]}
    cluster = LabCluster(kubectl, namespace, user.folder, spec)
    yield cluster
    cluster.discard()


def assert_serving(cluster):
    assert cluster.status()["state"] == "ready"
    assert cluster.sql("SELECT user FROM mysql.user WHERE user = 'shop'") == [("shop",)]


@pytest.mark.parametrize(
    ("ansible", "client", "way"),
    [
        ("oldest", "oldest", "tarball"),
        ("newest", "newest", "git"),
        ("oldest", "newest", "git"),
        ("newest", "oldest", "tarball"),
    ],
)
def test_an_installed_copy_runs_a_cluster(user, cluster):
    given = cluster.variables() | {"pxc_cr": "demo.yaml"}
    named = {"pxc_name": cluster.name, "pxc_namespace": cluster.namespace}

    user.playbook("pxc.k8s.render", **given, pxc_output="objects.yaml")
    rendered = yaml.safe_load_all((user.folder / "objects.yaml").read_text())
    assert "StatefulSet" in {obj["kind"] for obj in rendered}

    user.playbook("pxc.k8s.deploy", **given)
    assert_serving(cluster)
    assert user.playbook("pxc.k8s.deploy", **given).changed == 0
    assert "synced" in user.playbook("pxc.k8s.status", **named).output

    cluster.sql("CREATE TABLE shop.kept (id INT PRIMARY KEY)", "INSERT INTO shop.kept VALUES (1)")
    user.playbook("pxc.k8s.backup", **named, pxc_storage="pvc", pxc_backup="one")
    cluster.sql("DELETE FROM shop.kept")
    user.playbook("pxc.k8s.restore", **named, pxc_backup="one")
    assert cluster.sql("SELECT id FROM shop.kept") == [(1,)]

    before = cluster.get("pxc", cluster.name)["spec"]
    cluster.edit({"pxc": {"configuration": "[mysqld]\nmax_connections=77\n"}}).variables()
    plan = user.playbook("pxc.k8s.deploy", "--check", "--diff", **given)
    assert plan.changed and "max_connections=77" in plan.output and "demo-pxc-0" in plan.output
    assert cluster.get("pxc", cluster.name)["spec"] == before

    metadata = {"name": "notes", "namespace": cluster.namespace}
    notes = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {"a": "1"}}
    reconcile = {"pxc.k8s.k8s_reconcile": {"definition": "{{ notes }}"}}
    user.play(
        [
            reconcile | {"register": "first"},
            reconcile | {"register": "second"},
            asserted("first.changed", "not second.changed"),
            asserted("notes | pxc.k8s.object_hash | length == 64"),
        ],
        vars={"notes": notes},
    )
    assert cluster.get("configmap", "notes")["data"] == notes["data"]

    user.playbook("pxc.k8s.teardown", **named, pxc_delete_data=True)
    assert cluster.get("pxc") == cluster.members() == []


@pytest.mark.parametrize(
    ("ansible", "client", "way"), [("oldest", "oldest", "clone"), ("newest", "newest", "clone")]
)
def test_delegated_roles_run_two_clusters_in_a_row(user, cluster, kubeconfig, tmp_path):
    second = LabCluster(cluster.kubectl, cluster.namespace, user.folder, {"pause": True}, "second")
    roles, there = ("resources", "users", "tls", "settle"), {"delegate_to": ssh_host.NAME}
    without_ansible = virtual_environment(tmp_path / "venv")
    with ssh_host.ssh_host(tmp_path, user, kubeconfig, without_ansible):
        here = user.play(imported(roles, cluster.variables()), fails=True)
        assert "There is no kubeconfig" in here.output

        tasks = [
            t for each in (cluster, second) for t in imported(roles, each.variables(), **there)
        ]
        user.play(tasks)
        assert_serving(cluster)
        assert second.status()["state"] == "paused"
        assert user.play(tasks).changed == 0

        named = {"pxc_name": cluster.name, "pxc_namespace": cluster.namespace}
        user.play(imported(["teardown"], named, **there))
    assert [resource["metadata"]["name"] for resource in cluster.get("pxc")] == ["second"]
