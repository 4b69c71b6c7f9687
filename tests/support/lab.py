"""Fixtures for tests that use the running lab."""

import secrets
from contextlib import contextmanager

import pytest

from lab.shell import LabError, wait_until
from lab.state import Lab


@pytest.fixture(scope="session")
def lab():
    selected = Lab.selected()
    try:
        selected.require_running()
    except LabError as error:
        pytest.fail(str(error), pytrace=False)
    return selected


@pytest.fixture(scope="session")
def kubeconfig(lab):
    """The lab's kubeconfig, which is also $KUBECONFIG from here on."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KUBECONFIG", str(lab.kubeconfig))
        yield lab.kubeconfig


@pytest.fixture(scope="session")
def kubectl(lab, kubeconfig):
    return lab.kubectl


@pytest.fixture
def namespace(request, kubectl):
    with fresh_namespace(kubectl, request.path.stem) as name:
        yield name


@pytest.fixture(scope="module")
def module_namespace(request, kubectl):
    with fresh_namespace(kubectl, request.path.stem) as name:
        yield name


@contextmanager
def fresh_namespace(kubectl, label):
    name = f"{label.removeprefix('test_').replace('_', '-')[:20]}-{secrets.token_hex(3)}"
    kubectl("create", "namespace", name)
    try:
        # Pods are refused until it exists.
        wait_until(lambda: kubectl("get", "sa", "default", "-n", name), "the service account")
        yield name
    finally:
        kubectl("delete", "namespace", name, "--wait=false", "--ignore-not-found")
