"""One cluster's life from the first deploy to the teardown. The tests build on each other."""

import base64
import re

import pytest

from tests.support.cluster import LabCluster

WRITABLE = "pxc,statefulsets,services,configmaps,secrets,poddisruptionbudgets,leases,events"


@pytest.fixture(scope="module")
def demo(kubectl, module_namespace, tmp_path_factory):
    spec = {"pxc": {"configuration": "[mysqld]\nmax_connections=123\n"}}
    cluster = LabCluster(kubectl, module_namespace, tmp_path_factory.mktemp("demo"), spec)
    yield cluster
    cluster.discard()


def versions(cluster):
    return {
        (obj["kind"], obj["metadata"]["name"]): obj["metadata"]["resourceVersion"]
        for obj in cluster.get(WRITABLE)
        if obj.get("involvedObject", {}).get("kind", "PerconaXtraDBCluster")
        == "PerconaXtraDBCluster"
    }


def assert_no_secret_in(output, cluster):
    secrets = {s["metadata"]["name"]: s.get("data", {}) for s in cluster.get("secrets")}
    assert {"demo-secrets", "internal-demo", "demo-ssl", "demo-s3"} <= secrets.keys()
    for name, data in secrets.items():
        for key, encoded in data.items():
            lines = base64.b64decode(encoded).decode().splitlines()
            for text in (encoded, *(line for line in lines if not line.startswith("-----"))):
                assert len(text) < 8 or text not in output, f"{name}/{key}"


def test_the_plan_of_a_first_install_writes_nothing(demo):
    plan = demo.deploy("--check", "--diff").output
    for created in ("PerconaXtraDBCluster demo", "Secret demo-ssl", "StatefulSet demo-pxc"):
        assert f"created {created}" in plan
    assert "lab-secret-key" not in plan
    assert not demo.get("secrets,services,statefulsets")


def test_a_first_install_that_is_killed_again_and_again_is_completed(demo):
    for line in ("created Percona", "created Secret internal", "demo-ssl", "StatefulSet demo-pxc"):
        assert demo.deploy_killed(at_line=line)
    passwords = demo.secret("demo-secrets")
    run = demo.deploy("-vvvv", "--diff")
    assert f"demo is ready at demo-haproxy.{demo.namespace}:3306" in run.output
    assert demo.secret("demo-secrets") == passwords
    assert_no_secret_in(run.output, demo)


def test_a_row_written_through_the_proxy_over_tls_is_on_every_member(demo):
    [(_, cipher)] = demo.sql(
        "CREATE DATABASE shop",
        "CREATE TABLE shop.orders (id INT PRIMARY KEY)",
        "INSERT INTO shop.orders VALUES (7)",
        "SHOW SESSION STATUS LIKE 'Ssl_cipher'",
    )
    assert cipher
    assert (
        list(demo.on_members("SELECT id, @@max_connections FROM shop.orders").values())
        == [[(7, 123)]] * 3
    )
    assert len({demo.get("pod", name)["spec"]["nodeName"] for name in demo.members()}) == 3


def test_status_is_shown_by_kubectl_and_by_the_playbook(demo):
    row = demo.kubectl("get", "pxc", "-n", demo.namespace, "--no-headers").split()
    assert row[:5] == ["demo", f"demo-haproxy.{demo.namespace}", "ready", "3", "2"]
    assert demo.condition("Ready")["status"] == "True"
    assert demo.condition("Degraded")["status"] == "False"
    table = demo.run("status").output
    assert re.search(r"demo-pxc-0 +node-\d +writer +synced +\d+", table)
    assert re.search(r"demo-pxc-2 +node-\d +reader +synced +\d+", table)
    assert re.search(r"demo-ssl expires 20\d\d-", table)


def test_after_writes_a_deploy_notes_the_position_and_nothing_else(demo):
    before = versions(demo)
    assert demo.deploy().changed == 0
    written = [key for key, version in versions(demo).items() if before.get(key) != version]
    assert written == [("ConfigMap", "demo-pxc-history")]


def test_a_second_deploy_writes_nothing(demo):
    before = versions(demo)
    run = demo.deploy("-vvvv", "--diff")
    assert run.changed == 0
    assert versions(demo) == before
    assert_no_secret_in(run.output, demo)


def test_drift_is_repaired_without_a_restart(demo):
    pods, here = demo.pod_uids(), ("-n", demo.namespace)
    config = demo.get("configmap", "demo-pxc")["data"]
    demo.kubectl("delete", "service", "demo-haproxy-replicas", *here)
    demo.kubectl("patch", "configmap", "demo-pxc", "-p", '{"data": {"init.cnf": "oops"}}', *here)
    demo.kubectl("set", "image", "statefulset/demo-pxc", "pxc=someone/else", *here)
    assert demo.deploy().changed
    assert demo.get("service", "demo-haproxy-replicas")
    assert demo.get("configmap", "demo-pxc")["data"] == config
    containers = demo.get("statefulset", "demo-pxc")["spec"]["template"]["spec"]["containers"]
    assert containers[0]["image"] == demo.resource["spec"]["pxc"]["image"]
    assert demo.pod_uids() == pods


def test_a_service_annotation_is_planned_and_applied_without_a_restart(demo):
    pods, text = demo.pod_uids(), "{{ $labels.instance }}"
    demo.edit({"haproxy": {"exposePrimary": {"annotations": {"egressIPs": text}}}})
    plan = demo.deploy("--check", "--diff").output
    assert "updated Service demo-haproxy" in plan
    assert "no pod restarts" in plan
    demo.deploy()
    assert demo.get("service", "demo-haproxy")["metadata"]["annotations"]["egressIPs"] == text
    assert demo.pod_uids() == pods


def test_suspend_and_strategies_leave_objects_alone(demo):
    here = ("-n", demo.namespace)
    demo.kubectl("delete", "service", "demo-haproxy-replicas", *here)
    demo.kubectl("patch", "service", "demo-haproxy", "-p", '{"spec": {"type": "NodePort"}}', *here)

    def services(extensions):
        demo.edit({"extensions": None}).edit({"extensions": extensions}).deploy()
        found = {s["metadata"]["name"]: s["spec"]["type"] for s in demo.get("services")}
        return found["demo-haproxy"], "demo-haproxy-replicas" in found

    assert services({"suspend": True}) == ("NodePort", False)
    assert services({"strategies": {"haproxy": "ignore"}}) == ("NodePort", False)
    assert services({"strategies": {"haproxy": "init"}}) == ("NodePort", True)
    assert services(None) == ("ClusterIP", True)


def test_teardown_keeps_the_data_and_deploy_brings_the_rows_back(demo):
    passwords = demo.secret("demo-secrets")
    demo.run("teardown")
    assert not demo.get("pxc,statefulsets")
    assert len(demo.get("pvc")) == 3
    run = demo.deploy()
    assert "restarted the cluster" not in run.output
    assert demo.secret("demo-secrets") == passwords
    assert list(demo.on_members("SELECT id FROM shop.orders").values()) == [[(7,)]] * 3


def test_teardown_deletes_the_data_when_told_but_not_the_users_secret(demo):
    demo.run("teardown", pxc_delete_data=True)
    assert not demo.get("pvc")
    assert [secret["metadata"]["name"] for secret in demo.get("secrets")] == ["demo-s3"]
    assert demo.run("teardown", pxc_delete_data=True).changed == 0
