"""Percona's CRDs are applied over ours. CRDs are shared, so this has an API server of its own."""

import json

import pytest

from lab.shell import wait_until
from lab.state import Kubectl
from tests.support.api_server import own_api_server
from tests.support.cluster import LabCluster

CRD = "perconaxtradbclusters.pxc.percona.com"
STATUS_FIELDS = {"state": {"type": "string"}, "observedGeneration": {"type": "integer"}}
MIRRORED_INIT = "mirror.example.test/operator:1.19.0"


@pytest.fixture
def adopted(lab, tmp_path, monkeypatch):
    """A cluster whose pods depend on what was decided when it was taken over."""
    with own_api_server(lab, tmp_path) as kubeconfig:
        monkeypatch.setenv("KUBECONFIG", str(kubeconfig))
        cluster = LabCluster(
            Kubectl(lab.folder, kubeconfig), "shop", tmp_path, {"initContainer": None}
        )
        cluster.deploy(pxc_wait=False)
        decided = {
            "timings": "percona",
            "initImage": {"image": MIRRORED_INIT, "crVersion": "1.19.0"},
        }
        patch = json.dumps({"status": {"extensions": decided}})
        cluster.kubectl(
            "patch", "pxc/demo", "-nshop", "--subresource=status", "--type=merge", "-p", patch
        )
        cluster.deploy(pxc_wait=False)
        yield cluster


def apply_perconas(cluster):
    """Theirs has no extensions in the spec, and lists the fields of status."""
    spec = cluster.kubectl.json("get", "crd", CRD)["spec"]
    fields = spec["versions"][0]["schema"]["openAPIV3Schema"]["properties"]
    del fields["spec"]["properties"]["extensions"]
    fields["status"] = {"type": "object", "properties": STATUS_FIELDS}
    crd = {"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition"}
    crd |= {"metadata": {"name": CRD}, "spec": spec}
    cluster.kubectl("apply", "--server-side", "--force-conflicts", "-f-", stdin=json.dumps(crd))
    wait_until(lambda: "extensions" not in cluster.status(), "the new schema")
    # Any write makes the loss permanent.
    cluster.kubectl("annotate", "pxc/demo", "-nshop", "synced=now")


def templates(cluster):
    return [workload["spec"]["template"] for workload in cluster.get("statefulsets")]


def test_passes_stop_until_deploy_repairs_them_and_no_pod_template_changes(adopted):
    before = templates(adopted)
    assert MIRRORED_INIT in json.dumps(before)
    apply_perconas(adopted)

    assert "drops status.extensions" in adopted.run("deploy", fails=True, pxc_wait=False).output
    assert templates(adopted) == before

    assert f"updated CustomResourceDefinition {CRD}" in adopted.deploy(pxc_wait=False).output
    assert templates(adopted) == before
    assert adopted.status()["extensions"]["timings"] == "percona"
    assert adopted.get("pxc", "demo")["spec"] == adopted.resource["spec"]
    assert "CustomResourceDefinition" not in adopted.deploy(pxc_wait=False).output
