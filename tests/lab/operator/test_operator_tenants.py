"""Two pods of the operator serve two namespaces. The clusters are paused, so no member runs."""

import json

import pytest

from lab.shell import wait_until
from tests.support.cluster import LabCluster
from tests.support.lab import fresh_namespace
from tests.support.operator import apply, await_settled, lab_operator

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def neighbour(kubectl):
    with fresh_namespace(kubectl, "neighbour") as name:
        kubectl("create", "secret", "generic", "theirs", "--from-literal=root=private", "-n", name)
        yield name


@pytest.fixture(scope="module")
def operator(lab, module_namespace, neighbour):
    with lab_operator(lab, [module_namespace, neighbour]) as running:
        running.install(replicas=2)
        yield running


@pytest.fixture
def paused(operator, kubectl, module_namespace, tmp_path):
    return lambda name, **spec: LabCluster(
        kubectl, module_namespace, tmp_path, spec | {"pause": True}, name
    )


def logs(operator, container):
    names = [pod["metadata"]["name"] for pod in operator.pods()]
    return [operator.kubectl("logs", n, "-c", container, "-n", operator.namespace) for n in names]


def test_keys_of_a_spec_set_no_variables(kubectl, paused, neighbour):
    cluster = paused("keys", pxc_namespace=neighbour, pxc_cr="/nowhere", ansible_connection="none")
    cluster.resource["metadata"]["namespace"] = cluster.namespace
    kubectl("create", "--validate=false", "--filename=-", stdin=json.dumps(cluster.resource))
    await_settled(cluster, "paused")
    assert cluster.get("statefulset", "keys-pxc")
    assert not kubectl.json("get", "statefulsets", "-n", neighbour)["items"]


@pytest.mark.parametrize("reference", ["{}/theirs", "../../{}/secrets/theirs"])
def test_a_secret_of_another_namespace_cannot_be_named(paused, neighbour, reference):
    cluster = paused("reach", secretsName=reference.format(neighbour))
    apply(cluster)
    generation = cluster.get("pxc", "reach")["metadata"]["generation"]
    wait_until(lambda: cluster.status().get("observedGeneration") == generation, "the refusal")
    assert "spec.secretsName" in cluster.condition("Degraded")["message"]
    assert "internal-reach" not in cluster.kubectl("get", "secrets", "-n", cluster.namespace)


def test_a_version_service_that_is_not_listed_is_not_asked(paused):
    options = {"apply": "latest", "versionServiceEndpoint": "http://versions-haproxy"}
    cluster = paused("versions", upgradeOptions=options)
    apply(cluster)
    await_settled(cluster, "paused")
    assert "pxc_operator_version_services" in cluster.condition("Degraded")["message"]


def test_finished_backups_start_no_run(kubectl, operator, paused):
    cluster = paused("kept", extensions={"suspend": True})
    place = ("-n", cluster.namespace)
    apply(cluster)
    backup = {"apiVersion": "pxc.percona.com/v1", "kind": "PerconaXtraDBClusterBackup"}
    for name in ("one", "two", "three"):
        metadata = {"name": name, "namespace": cluster.namespace}
        spec = {"pxcCluster": "kept", "storageName": "s3"}
        kubectl.apply(backup | {"metadata": metadata, "spec": spec})
        done = '--patch={"status": {"state": "Succeeded"}}'
        kubectl("patch", "pxc-backup", name, *place, "--subresource=status", "--type=merge", done)
    apply(cluster.edit({"extensions": {"suspend": None}}))
    await_settled(cluster, "paused")
    output = "".join(logs(operator, "runtime"))
    assert "Kind=PerconaXtraDBCluster, kept/" in output
    assert "Kind=PerconaXtraDBClusterBackup," not in output


def test_a_cluster_whose_runs_fail_says_why_and_holds_up_no_other(
    kubectl, operator, paused, neighbour, tmp_path
):
    kubectl("create", "quota", "none", "--hard=services=0", "-n", neighbour)
    stuck = LabCluster(kubectl, neighbour, tmp_path, {"pause": True}, "stuck")
    apply(stuck)
    wait_until(lambda: "quota" in kubectl("get", "events", "-n", neighbour), "the warning")
    other = paused("other")
    apply(other)
    await_settled(other, "paused")
    kubectl("delete", "quota", "none", "-n", neighbour)
    await_settled(stuck, "paused")
    # The runtime would have repeated a failed run without a pause.
    assert "Reconciler error" not in "".join(logs(operator, "runtime"))


def test_only_the_leader_works(operator):
    assert sorted("watching" in log for log in logs(operator, "watcher")) == [False, True]
