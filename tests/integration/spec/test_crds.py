"""The CRDs on a real API server, under another group so that no cluster's CRDs are touched."""

import json

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._spec.crds import crds
from ansible_collections.pxc.k8s.plugins.module_utils._spec.documents import load_documents

from lab.shell import LabError, wait_until
from tests.support.quantities import SPELLINGS
from tests.support.resources import CONFORMANCE, cluster_resource

GROUP = "schema.test"
CLUSTERS = f"testperconaxtradbclusters.{GROUP}"


@pytest.fixture(scope="module", autouse=True)
def installed(kubectl):
    definitions = crds()
    for crd in definitions:
        # Distinct names, or kubectl could take these kinds for the real ones.
        names = crd["spec"]["names"]
        names |= {key: f"test{names[key]}" for key in ("plural", "singular")}
        names |= {key: f"Test{names[key]}" for key in ("kind", "listKind")} | {"shortNames": []}
        crd["spec"]["group"] = GROUP
        crd["metadata"]["name"] = f"{names['plural']}.{GROUP}"
    kubectl.apply(*definitions)
    names = [f"crd/{crd['metadata']['name']}" for crd in definitions]
    kubectl("wait", "--for=condition=Established", "--timeout=120s", *names)
    yield
    kubectl("delete", *names)


@pytest.fixture
def create(kubectl, module_namespace):
    def create(resource, *options):
        resource = resource | {
            "apiVersion": f"{GROUP}/v1",
            "kind": f"Test{resource['kind']}",
            "metadata": resource["metadata"] | {"namespace": module_namespace},
        }
        return json.loads(kubectl("create", "-f-", "-ojson", *options, stdin=json.dumps(resource)))

    return create


def test_specs_are_stored_as_given(create):
    fields = {
        "pxc.resources": {"requests": {"cpu": 0.5}, "misspelt": 1},
        "pxc.podDisruptionBudget.minAvailable": "50%",
        "haproxy.serviceAnnotations": {"refused": "later"},
    }
    resources = [cluster_resource(fields)]
    resources += load_documents([str(path) for path in CONFORMANCE.glob("*/example-cr.yaml")])
    for resource in resources:
        assert create(resource, "--dry-run=server")["spec"] == resource["spec"]


@pytest.mark.parametrize("path", ["pxcc", "pxc.sise", "backup.storages.a.s3.buckit"])
def test_kubectl_refuses_an_unknown_field(create, path):
    with pytest.raises(LabError, match=f"unknown field .*spec.{path}"):
        create(cluster_resource({path: "x"}), "--dry-run=server")


def test_scale_status_and_columns(create, kubectl, module_namespace):
    create(cluster_resource())
    target = (CLUSTERS, "db", "-n", module_namespace)
    status = {"state": "ready", "pxc": {"size": 3}, "extensions": {"any": [{"thing": 1}]}}
    kubectl(
        "patch",
        *target,
        "--subresource=status",
        "--type=merge",
        "-p",
        json.dumps({"status": status}),
    )
    kubectl("scale", *target, "--replicas=5")
    stored = kubectl.json("get", *target)
    assert (stored["spec"]["pxc"]["size"], stored["status"]) == (5, status)
    assert "ready" in kubectl("get", *target)


def test_explain(kubectl):
    def explanation():
        try:
            return kubectl("explain", f"{CLUSTERS.partition('.')[0]}.spec.pxc.autoRecovery")
        except LabError:
            return ""

    assert "after all members have crashed" in wait_until(explanation, "the published schema")


def test_quantities_are_spelt_as_the_server_does(kubectl, module_namespace):
    hard = {f"requests.example.com/r{index}": pair for index, pair in enumerate(SPELLINGS[1:])}
    hard["requests.cpu"] = SPELLINGS[0]
    quota = {
        "apiVersion": "v1",
        "kind": "ResourceQuota",
        "metadata": {"name": "spellings", "namespace": module_namespace},
        "spec": {"hard": {name: given for name, (given, _) in hard.items()}},
    }
    stored = kubectl("create", "-f-", "-ojson", "--dry-run=server", stdin=json.dumps(quota))
    assert json.loads(stored)["spec"]["hard"] == {name: text for name, (_, text) in hard.items()}
