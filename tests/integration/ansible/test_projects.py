"""The collection inside a user's project: inventories, vaults, templates and callbacks."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml
from ansible_collections.pxc.k8s.plugins.module_utils._base import kinds
from ansible_collections.pxc.k8s.plugins.module_utils._base.objects import secret_data
from ansible_collections.pxc.k8s.plugins.module_utils._kube.client import Client

from tests.support.cluster import ANSIBLE_PLAYBOOK, ROOT
from tests.support.lab import fresh_namespace
from tests.support.podless import Podless, resource, storage

SECRET = "apiVersion: v1\nkind: Secret\nmetadata: {name: keys}\nstringData: {key: hunter22}\n"


@pytest.fixture
def contexts(kubeconfig, tmp_path):
    """A kubeconfig with two contexts for the lab, and none that is current."""
    config = yaml.safe_load(Path(kubeconfig).read_text())
    lab = config["contexts"][0]
    config["contexts"] = [lab | {"name": name} for name in ("staging", "production")]
    config["current-context"] = "none"
    (tmp_path / "contexts").write_text(yaml.safe_dump(config))
    return {"KUBECONFIG": str(tmp_path / "contexts")}


@pytest.fixture
def vault(tmp_path):
    (tmp_path / "password").write_text("example")
    return f"--vault-password-file={tmp_path / 'password'}"


def stored(kind, name, namespace):
    return Client().get(kind, name, namespace)


def test_the_example_project(ansible, kubectl, namespace, contexts, vault, tmp_path):
    project = shutil.copytree(ROOT / "examples/project", tmp_path / "project")
    with fresh_namespace(kubectl, "production") as other:
        # The lab is one Kubernetes, and cannot pull the images.
        for host, name in (("staging", namespace), ("production", other)):
            with (project / f"host_vars/{host}.yml").open("a") as file:
                file.write(f"pxc_namespace: {name}\n")
        base = project / "group_vars/databases.yml"
        base.write_text(base.read_text().replace("  spec:\n", "  spec:\n    pause: true\n", 1))

        def run(*options):
            return ansible("site.yml", vault, "-vvv", *options, cwd=project, env=contexts).output

        plan = run("--check", "--diff")
        assert "context staging" in plan and "context production" in plan
        assert f"Write to shop-haproxy.{namespace}, read from shop-haproxy-replicas" in run(
            "--limit", "staging"
        )
        assert not stored(kinds.CLUSTER, "shop", other)
        said = plan + run()
        for name, connections, pool in ((namespace, 100, 3 * 2**28), (other, 1000, 6 * 2**30)):
            text = stored(kinds.CONFIG_MAP, "shop-pxc", name)["data"]["init.cnf"]
            assert (
                text == f"[mysqld]\ninnodb_buffer_pool_size={pool}\nmax_connections={connections}\n"
            )
        password = secret_data(stored(kinds.SECRET, "shop-password", other))["password"]
        key = secret_data(stored(kinds.SECRET, "backup-keys", other))["AWS_SECRET_ACCESS_KEY"]
        assert (password, key) == (b"production-password", b"example-secret")
        assert "production-password" not in said and "example-secret" not in said
        assert run().count("changed=0 ") == 2


def test_an_encrypted_file_beside_the_playbook(ansible, namespace, vault, tmp_path):
    (tmp_path / "keys.yaml").write_text(SECRET)
    encrypt = [
        ANSIBLE_PLAYBOOK.with_name("ansible-vault"),
        "encrypt",
        vault,
        tmp_path / "keys.yaml",
    ]
    subprocess.run(encrypt, stdin=subprocess.DEVNULL, capture_output=True, check=True)
    play, given = {"roles": ["pxc.k8s.resources"]}, ["keys.yaml", resource(namespace)]
    refusal = ansible(play, fails=True, pxc_cr=given, pxc_namespace=namespace).output
    assert "keys.yaml is encrypted with ansible-vault, and no password" in refusal
    ansible(play, vault, pxc_cr=given, pxc_namespace=namespace)
    assert secret_data(stored(kinds.SECRET, "keys", namespace)) == {"key": b"hunter22"}


def test_the_defaults_of_kubernetes_core_choose_the_context(ansible, namespace, contexts):
    play = {"roles": ["pxc.k8s.resources"], "vars": {"where": "production"}}
    defaults = {"module_defaults": {"group/kubernetes.core.k8s": {"context": "{{ where }}"}}}
    given = {"pxc_cr": resource(namespace), "env": contexts}
    assert "cannot be used" in ansible(play, fails=True, **given).output
    assert "context production" in ansible(play | defaults, **given).output


def test_the_output_of_the_json_callback_parses(ansible, namespace):
    env = {"ANSIBLE_STDOUT_CALLBACK": "ansible.posix.json"}
    run = ansible("pxc.k8s.deploy", env=env, pxc_cr=resource(namespace, pause=True))
    assert json.loads(run.stdout)["stats"]["localhost"]["changed"]
    assert "created StatefulSet db-pxc" in run.stderr


def test_the_diff_of_a_new_schedule_leaves_out_its_program(ansible, namespace):
    Podless(namespace, pause=True).run(None)
    backup = {
        "storages": {"disk": {"type": "filesystem", "volume": storage("1Gi")["volumeSpec"]}},
        "schedule": [{"name": "yearly", "schedule": "@yearly", "storageName": "disk"}],
    }
    given = resource(namespace, pause=True, backup=backup)
    shown = ansible("pxc.k8s.deploy", "--check", "--diff", pxc_cr=given).stdout
    assert "program.zip" in shown
    assert len(shown) < 25_000


@pytest.mark.parametrize(
    ("formula", "bytes_"),
    [("containerMemoryLimit", 2**30), ("(containerMemoryLimit - 24) / 2 + 1", 2**29 - 11)],
)
def test_percona_s_arithmetic_passes_through_a_variable(ansible, formula, bytes_):
    members = {"configuration": f"[mysqld]\nx={{{{ {formula} }}}}\n"}
    given = resource("shop", pxc=members | {"resources": {"limits": {"memory": "1Gi"}}})
    output = ansible("pxc.k8s.render", pxc_cr=given).output
    assert f"x={bytes_} " in output
    assert "DEPRECATION" not in output


def test_a_password_is_returned_only_under_no_log(ansible, namespace):
    Podless(namespace)
    task = {"pxc.k8s.connection_info": {"name": "db", "namespace": namespace, "user": "shop"}}
    assert "set no_log: true" in ansible({"tasks": [task]}, fails=True).output
    hidden = ansible({"tasks": [task | {"no_log": True}]}, fails=True).output
    assert "has no user shop in spec.users" in hidden
