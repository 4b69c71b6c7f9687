"""What the operator may do, and what a resource's author cannot make it do."""

import re

import pytest
import yaml
from ansible_collections.pxc.k8s.plugins.module_utils._base.errors import PxcError
from ansible_collections.pxc.k8s.plugins.module_utils._features.upgrades.version_service import (
    fetch_matrix,
)
from ansible_collections.pxc.k8s.plugins.module_utils._operator.manifests import rights
from ansible_collections.pxc.k8s.plugins.module_utils._operator.marks import MARK
from ansible_collections.pxc.k8s.plugins.module_utils._spec.crds import crds

from tests.support.resources import ROOT
from tests.support.version_service import version_service

WATCHES = yaml.safe_load((ROOT / "watches.yaml").read_text())
QUESTION = {"cr_version": "1.19.0", "apply": "latest", "database_version": ""}


def test_the_rights_hold_no_wildcard_and_cannot_be_widened():
    rules = rights.all_namespaces_rules() + rights.election_rules("lease")
    words = {word for rule in rules for values in rule.values() for word in values}
    assert words.isdisjoint({"*", "escalate", "bind", "impersonate", "clusterroles", "nodes"})


def test_every_kind_is_watched_with_its_text_marked_unsafe():
    assert [watch["kind"] for watch in WATCHES] == [crd["spec"]["names"]["kind"] for crd in crds()]
    for watch in WATCHES:
        assert watch["markUnsafe"]
        assert watch["selector"]["matchExpressions"][0]["key"] == MARK
        assert (ROOT / watch["playbook"]).is_file()


@pytest.mark.parametrize("crd", crds(), ids=lambda crd: crd["spec"]["names"]["kind"])
def test_no_key_of_a_spec_is_a_variable_that_ansible_or_a_role_heeds(crd):
    """The runtime makes each of them an extra variable, which beats every other."""
    spec = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]
    assert spec.keys() == {"type", "description", "properties"}
    jinja_names = {
        "omit",
        "lookup",
        "query",
        "q",
        "item",
        "vars",
        "environment",
        "hostvars",
        "groups",
    }
    assert jinja_names.isdisjoint(spec["properties"])
    # Every other variable of Ansible's, and each of ours, has an underscore in it.
    assert not [key for key in spec["properties"] if not re.fullmatch("[A-Za-z0-9]+", key)]


@pytest.mark.parametrize("allowed", ["", "{url}0", "{url}/other", "https://versions.example.test"])
def test_a_version_service_that_is_not_listed_gets_no_request(monkeypatch, allowed):
    with version_service() as service:
        monkeypatch.setenv("PXC_VERSION_SERVICES", allowed.format(url=service.url))
        with pytest.raises(PxcError, match="pxc_operator_version_services"):
            fetch_matrix(service.url, **QUESTION)
        assert not service.requests


def test_a_listed_version_service_is_asked(monkeypatch):
    with version_service() as service:
        service.offer(pxc="8.4.7-7.1")
        monkeypatch.setenv("PXC_VERSION_SERVICES", f"https://versions.example.test,{service.url}")
        assert "pxc" in fetch_matrix(f"{service.url}/versions/", **QUESTION)
