import json
import secrets

import pytest
from ansible.module_utils.common.arg_spec import ArgumentSpecValidator
from ansible_collections.pxc.k8s.plugins.module_utils._core.task import Task
from ansible_collections.pxc.k8s.plugins.module_utils._kube.client import Client
from ansible_collections.pxc.k8s.plugins.module_utils._spec.documents import load_documents
from ansible_collections.pxc.k8s.plugins.modules import k8s_reconcile

from tests.support.fault_proxy import fault_proxy
from tests.support.kube_objects import make


@pytest.fixture(scope="session")
def admin(kubeconfig):
    return Client()


@pytest.fixture
def namespace(admin):
    """Without the wait for a service account, since these tests start no pods."""
    created = admin.create(make("v1", "Namespace", f"kube-{secrets.token_hex(4)}"))
    yield created["metadata"]["name"]
    admin.delete(created)


@pytest.fixture
def proxy(kubeconfig):
    with fault_proxy(kubeconfig) as running:
        yield running


@pytest.fixture
def group(kubectl):
    """An API group for the test's own Widget kind."""
    name = f"g{secrets.token_hex(4)}.example.com"
    yield name
    kubectl("delete", "crd", f"widgets.{name}", "--wait=false", "--ignore-not-found")


@pytest.fixture
def reconcile(proxy, namespace):
    """Runs the module through the proxy and returns its result."""

    def run(definition, check=False, **options):
        arguments = {"definition": load_documents(definition), "namespace": namespace}
        spec = ArgumentSpecValidator(k8s_reconcile.ARGUMENT_SPEC)
        checked = spec.validate(arguments | proxy.options | options)
        assert not checked.error_messages
        return Task(checked.validated_parameters, check, diff=True).perform(k8s_reconcile.run)

    return run


@pytest.fixture
def apply(reconcile):
    """Reconciles one object, which must succeed, and returns its entry."""

    def run(obj, **options):
        result = reconcile(obj, **options)
        assert not result.get("failed"), result["msg"]
        return result["objects"][0]

    return run


@pytest.fixture
def live(admin, namespace):
    return lambda obj: admin.get(admin.kind_of(obj), obj["metadata"]["name"], namespace)


@pytest.fixture
def tamper(kubectl, namespace):
    """Patches an object as somebody else; a list is a JSON patch."""

    def run(obj, patch, patch_type="strategic"):
        target = f"{obj['kind']}/{obj['metadata']['name']}"
        patch_type = "json" if isinstance(patch, list) else patch_type
        kubectl("patch", target, "-n", namespace, "--type", patch_type, "-p", json.dumps(patch))

    return run
