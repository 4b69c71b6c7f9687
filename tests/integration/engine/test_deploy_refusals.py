"""What deploy and teardown do with bad input, on clusters that are paused and so have no pods."""

import json
import os
import socket

import pytest
import yaml
from ansible_collections.pxc.k8s.plugins.module_utils._engine.runner import run_pass

from tests.support.cluster import LabCluster, run_playbook


@pytest.fixture
def paused(kubectl, namespace, tmp_path):
    return LabCluster(kubectl, namespace, tmp_path, {"pause": True})


def kubeconfig_with(kubeconfig, folder, *, cluster=None, user=None):
    config = yaml.safe_load(kubeconfig.read_text())
    config["clusters"][0]["cluster"] |= cluster or {}
    config["users"][0]["user"] = user or config["users"][0]["user"]
    (folder / "config").write_text(yaml.safe_dump(config))
    return os.environ | {"KUBECONFIG": str(folder / "config")}


def patch(cluster, body, *options):
    here = ("-n", cluster.namespace, "--type=merge", *options)
    cluster.kubectl("patch", "pxc", cluster.name, "-p", json.dumps(body), *here)


def test_a_missing_file(kubeconfig):
    output = run_playbook("deploy", fails=True, pxc_cr="nowhere.yaml").output
    assert "nowhere.yaml" in output
    assert "No such file" in output or "does not exist" in output


def test_broken_yaml(kubeconfig, tmp_path):
    (tmp_path / "cr.yaml").write_text("kind: [a\nspec: 1\n")
    output = run_playbook("deploy", fails=True, pxc_cr=str(tmp_path / "cr.yaml")).output
    assert "cr.yaml" in output
    assert "line 2" in output


def test_an_unreachable_api_server(kubeconfig, paused, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        server = f"https://127.0.0.1:{closed.getsockname()[1]}"
        env = kubeconfig_with(kubeconfig, tmp_path, cluster={"server": server})
        output = run_playbook("deploy", fails=True, env=env, **paused.variables()).output
    assert server in output


def test_missing_permissions(kubeconfig, kubectl, paused, tmp_path):
    kubectl("create", "serviceaccount", "nobody", "-n", paused.namespace)
    token = kubectl("create", "token", "nobody", "-n", paused.namespace).strip()
    env = kubeconfig_with(kubeconfig, tmp_path, user={"token": token})
    output = run_playbook("deploy", "-vvvv", fails=True, env=env, **paused.variables()).output
    assert "nobody" in output
    assert "is forbidden" in output
    assert token not in output


def test_an_invalid_spec_writes_nothing(paused):
    paused.edit({"pause": False, "pxc": {"size": 2, "imagePulPolicy": "x"}})
    output = paused.deploy(fails=True).output
    assert "spec.pxc.size" in output
    assert "did you mean imagePullPolicy" in output
    assert not paused.get("secrets,services")


def test_a_strangers_object_is_named_and_left_alone(paused):
    here = ("-n", paused.namespace)
    paused.kubectl("create", "service", "clusterip", "demo-haproxy", "--tcp=80", *here)
    assert "needs Service demo-haproxy" in paused.deploy(fails=True).output
    [service] = paused.get("secrets,services,statefulsets")
    assert service["spec"]["ports"][0]["port"] == 80


def test_of_two_clusters_that_claim_one_object_the_older_keeps_it(paused, kubectl, tmp_path):
    paused.edit({"pxc": {"resources": {"limits": {"memory": "1Gi"}}}}).deploy()
    spec = {"pause": True, "pxc": {"configuration": "[mysqld]\n"}}
    younger = LabCluster(kubectl, paused.namespace, tmp_path, spec, name="auto-demo")
    younger.resource["metadata"]["namespace"] = paused.namespace
    kubectl.apply(younger.resource)
    younger.run("deploy", fails=True)
    assert younger.condition("Degraded")["reason"] == "NameClash"
    assert "belongs to PerconaXtraDBCluster demo" in younger.status()["message"][0]
    assert paused.deploy().changed == 0


def test_state_of_a_newer_release_is_refused(paused):
    paused.deploy()
    patch(paused, {"status": {"extensions": {"release": "99.0.0"}}}, "--subresource=status")
    assert "pxc.k8s 99.0.0" in paused.deploy(fails=True).output


@pytest.mark.parametrize("prefix", ["", "percona.com/"])
def test_finalizers_are_served_on_an_invalid_spec_and_others_stay(paused, prefix):
    names = ["delete-pxc-pods-in-order", "delete-pxc-pvc", "delete-proxysql-pvc", "delete-ssl"]
    paused.resource["metadata"]["finalizers"] = [prefix + name for name in names]
    paused.resource["metadata"]["finalizers"].append("example.com/audit")
    paused.deploy()
    patch(paused, {"spec": {"updateStrategy": "Sideways"}})
    paused.kubectl("delete", "pxc", "demo", "-n", paused.namespace, "--wait=false")
    assert "will delete its volumes" in paused.deploy(fails=True).output

    run_pass(paused.client, "demo", paused.namespace)
    assert "example.com/audit" in paused.run("teardown", fails=True, pxc_timeout=1).output
    assert paused.get("pxc", "demo")["metadata"]["finalizers"] == ["example.com/audit"]
    assert [secret["metadata"]["name"] for secret in paused.get("secrets")] == ["demo-s3"]
    patch(paused, {"metadata": {"finalizers": None}})
