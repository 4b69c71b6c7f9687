"""A real API server takes every rendered object, in a dry run with strict field validation."""

import json

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base.objects import describe
from ansible_collections.pxc.k8s.plugins.module_utils._kube.batch import reconcile_objects
from ansible_collections.pxc.k8s.plugins.module_utils._kube.client import ApiError, Client

from tests.support.cert_manager_crds import cert_manager_crds
from tests.support.rendering import CONFORMANCE, conformance_cases, rendered, rendered_case
from tests.support.resources import ROOT

# Not cert-manager's own group, so that nothing else in the lab takes it for installed.
GROUP = "cert-manager.test"


@pytest.fixture(scope="module")
def client(kubeconfig):
    client = Client()
    reconcile_objects(client, cert_manager_crds(GROUP), dry=False)
    yield client
    client.close()


def refusals(client, objects):
    found = []
    for obj in {json.dumps(obj, sort_keys=True): obj for obj in objects}.values():
        sent = [obj | {"apiVersion": obj["apiVersion"].replace("cert-manager.io", GROUP)}]
        # The server checks a template's containers in full only once they are a pod's.
        if obj["kind"] == "StatefulSet":
            sent.append(first_pod(obj))
        for each in sent:
            try:
                client.create(each, dry=True)
            except ApiError as error:
                found.append(f"{describe(each)}: {error}")
    return found


def first_pod(stateful_set):
    template = stateful_set["spec"]["template"]
    claims = [
        {"name": claim["metadata"]["name"], "persistentVolumeClaim": {"claimName": "any"}}
        for claim in stateful_set["spec"].get("volumeClaimTemplates", [])
    ]
    # These name other objects, which admission would look for.
    references = ("priorityClassName", "runtimeClassName", "serviceAccountName")
    spec = {key: value for key, value in template["spec"].items() if key not in references}
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": stateful_set["metadata"] | template["metadata"],
        "spec": spec | {"volumes": spec["volumes"] + claims},
    }


def test_the_projects_own_resources(client, module_namespace):
    snapshots = sorted(ROOT.glob("tests/unit/manifests/snapshots/*.cr.yaml"))
    paths = [ROOT / "examples/demo.yaml", *snapshots]
    assert refusals(client, rendered(*paths, namespace=module_namespace, cert_manager=True)) == []


@pytest.mark.skipif(not CONFORMANCE.is_dir(), reason="the conformance data is not there")
def test_perconas_cases_and_examples(client, module_namespace):
    cases, examples = conformance_cases(), sorted(CONFORMANCE.glob("*/example-cr.yaml"))
    assert cases
    assert examples
    objects = [obj for case in cases for obj in rendered_case(case, module_namespace)]
    for example in examples:
        objects += rendered(example, namespace=module_namespace, cert_manager=True)
    assert refusals(client, objects) == []


@pytest.mark.parametrize("kind", ["StatefulSet", "Certificate"])
def test_the_dry_run_refuses_an_unknown_field(client, module_namespace, kind):
    objects = rendered(ROOT / "examples/demo.yaml", namespace=module_namespace, cert_manager=True)
    obj = next(obj for obj in objects if obj["kind"] == kind)
    [refusal] = refusals(client, [obj | {"spec": obj["spec"] | {"misspelt": 1}}])
    assert "misspelt" in refusal
