import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base.errors import PxcError
from ansible_collections.pxc.k8s.plugins.module_utils._spec.crd_revision import CRD_REVISION
from ansible_collections.pxc.k8s.plugins.module_utils._spec.crds import (
    REVISION_ANNOTATION,
    crds,
    is_current,
    replacement_for,
)

from tests.support.resources import ROOT
from tools.generate import generated_files


def test_generated_files_are_current():
    stale = [path for path, text in generated_files().items() if (ROOT / path).read_text() != text]
    assert not stale, "run make generate"


@pytest.mark.parametrize("crd", crds(), ids=lambda crd: crd["spec"]["names"]["singular"])
def test_every_field_is_described_and_none_has_a_default(crd):
    pending = [crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]]
    while pending:
        schema = pending.pop()
        assert "default" not in schema
        assert all(field["description"] for field in schema.get("properties", {}).values())
        pending += schema.get("properties", {}).values()
        pending += [schema[key] for key in ("items", "additionalProperties") if key in schema]


@pytest.mark.parametrize(("ahead", "current"), [(-1, False), (0, True), (1, True)])
def test_only_older_crds_are_replaced(ahead, current):
    ours = crds()[0]
    live = ours | {"metadata": {"annotations": {REVISION_ANNOTATION: str(CRD_REVISION + ahead)}}}
    assert is_current(live, ours) is current


def test_absent_and_foreign_crds_are_not_current():
    assert all(is_current(crd, crd) for crd in crds())
    assert not is_current(None, crds()[0])
    assert not is_current({"metadata": {}}, crds()[0])


@pytest.mark.parametrize(("ahead", "part"), [(0, "spec"), (0, "status"), (1, "status")])
def test_a_schema_that_drops_our_fields_is_replaced_whatever_its_annotation(ahead, part):
    live = crds()[0]
    live["metadata"]["annotations"][REVISION_ANNOTATION] = str(CRD_REVISION + ahead)
    fields = live["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]
    listed = {k: v for k, v in fields[part].get("properties", {}).items() if k != "extensions"}
    fields[part] = {"type": "object", "properties": listed}
    assert not is_current(live, crds()[0])


def test_versions_with_stored_objects_are_kept():
    live = {"status": {"storedVersions": ["v1-11-0", "v1"]}}
    versions = replacement_for(live, crds()[0])["spec"]["versions"]
    assert [(each["name"], each["served"]) for each in versions] == [
        ("v1", True),
        ("v1-11-0", False),
    ]


def test_crds_of_a_newer_operator_are_left_alone():
    live = {"metadata": {"labels": {"app.kubernetes.io/version": "v1.20.0"}}}
    with pytest.raises(PxcError, match=r"v1\.20\.0.*could drop fields"):
        replacement_for(live, crds()[0])
