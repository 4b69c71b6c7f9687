"""Percona's own resources, where the conformance data lies beside the checkout."""

import re

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._spec.cluster import parse_cluster
from ansible_collections.pxc.k8s.plugins.module_utils._spec.crds import crds
from ansible_collections.pxc.k8s.plugins.module_utils._spec.documents import load_documents
from ansible_collections.pxc.k8s.plugins.module_utils._spec.kubernetes_fields import FIELDS
from ansible_collections.pxc.k8s.plugins.module_utils._spec.versions import default_images

from tests.support.resources import CONFORMANCE

EXAMPLES = sorted(CONFORMANCE.glob("*/example-cr.yaml"))
pytestmark = pytest.mark.skipif(
    not EXAMPLES, reason="the conformance data is not beside this checkout"
)
each_example = pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.parent.name)


@each_example
def test_default_images_are_those_of_the_release(example):
    cluster = parse_cluster(*load_documents(str(example)))
    for component, image in default_images(cluster.version)._asdict().items():
        assert component == "init" or getattr(cluster.spec, component).image == image


def names_in(schema):
    properties = schema.get("properties", {})
    inner = [schema[key] for key in ("items", "additionalProperties") if key in schema]
    return set(properties).union(*map(names_in, [*properties.values(), *inner]))


@each_example
def test_every_field_is_known_even_if_commented_out(example):
    ours = names_in(crds()[0]["spec"]["versions"][0]["schema"]["openAPIV3Schema"])
    embedded = set(re.findall(r"(\w+)!?:", " ".join(FIELDS.values())))
    # Keys with no capital letter include the example's own labels and storages.
    mentioned = set(re.findall(r"(?m)^#? +(?:- )?([a-z]+[A-Z]\w*):", example.read_text()))
    assert len(mentioned) > 80
    assert mentioned - ours - embedded == {"backupWorker", "testName"}, "only its own labels"
