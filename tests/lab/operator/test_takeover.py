"""Adopting a running cluster from Percona's operator."""

from lab.shell import wait_until
from tests.support.cluster import ONE_MEMBER
from tests.support.operator import await_settled, lab_operator
from tests.support.percona import lay_down, start_percona

# Percona's probes would take most of the test's time to notice a member.
QUICK = {"readinessProbes": {"initialDelaySeconds": 3, "periodSeconds": 3}}
EXPOSED = {"annotations": {"old": "yes"}, "type": "NodePort"}


def test_a_cluster_is_adopted_as_it_runs_and_then_follows_its_spec(lab, kubectl, new_cluster):
    cluster = new_cluster(ONE_MEMBER)
    init_image = cluster.resource["spec"]["initContainer"]["image"]
    cluster.edit({"initContainer": None, "extensions": None, "backup": None, "pxc": QUICK})
    cluster.edit({"haproxy": QUICK | {"exposePrimary": EXPOSED}})
    cluster.edit({"haproxy": {"tolerations": [{"key": "old", "operator": "Exists"}]}})
    namespace = cluster.namespace
    with lab_operator(lab, [namespace]) as operator:
        operator.install(replicas=0)
        start_percona(kubectl, namespace)
        lay_down(cluster, init_image)
        for name in ("demo-pxc", "demo-haproxy"):
            ready = "--for=jsonpath={.status.readyReplicas}=1"
            kubectl("wait", f"statefulset/{name}", ready, "-n", namespace, "--timeout=400s")
        pods = cluster.pod_uids()
        values = {secret["metadata"]["name"]: secret["data"] for secret in cluster.get("secrets")}

        operator.install(retire_percona=True)
        wait_until(lambda: "extensions" in cluster.status(), "the adoption")
        await_settled(cluster)
        assert not cluster.get("deployments")
        assert cluster.pod_uids() == pods
        assert len(cluster.get("controllerrevisions")) == 2
        for name, data in values.items():
            assert cluster.get("secret", name)["data"] == data
        for name in ("demo-secrets", "internal-demo"):
            assert "ownerReferences" not in cluster.get("secret", name)["metadata"]
        assert cluster.sql("SELECT 1") == [(1,)]

        removal = '{"spec": {"haproxy": {"tolerations": null, "exposePrimary": null}}}'
        kubectl("patch", "pxc", "demo", "-n", namespace, "--type=merge", f"--patch={removal}")
        await_settled(cluster)
        service = cluster.get("service", "demo-haproxy")
        assert service["spec"]["type"] == "ClusterIP"
        assert "old" not in service["metadata"]["annotations"]
        template = cluster.get("statefulset", "demo-haproxy")["spec"]["template"]
        assert "tolerations" not in template["spec"]
        assert cluster.pod_uids("pxc") == {"demo-pxc-0": pods["demo-pxc-0"]}
        operator.check_logs()
