from importlib.util import find_spec

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base.errors import PxcError
from ansible_collections.pxc.k8s.plugins.module_utils._core.decisions.effective_spec import (
    effective_cluster,
)
from ansible_collections.pxc.k8s.plugins.module_utils._operator.manifests.deployment import (
    operator_objects,
)
from ansible_collections.pxc.k8s.plugins.module_utils._operator.settings import installation_of
from ansible_collections.pxc.k8s.plugins.module_utils._spec.cluster import parse_cluster
from ansible_collections.pxc.k8s.plugins.module_utils._spec.versions import (
    default_images,
    parse_version,
)
from ansible_collections.pxc.k8s.plugins.modules.operator import ARGUMENT_SPEC

from tests.support.resources import cluster_resource


def settings(**options):
    return installation_of(dict.fromkeys(ARGUMENT_SPEC) | options)


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"replicas": -1}, "replicas"),
        ({"workers": 0}, "workers"),
        ({"lease_duration": 10}, "lease_duration"),
        ({"watch": ["a,b"]}, "watch"),
        ({"watch": [""]}, "watch"),
        ({"related_images": {"PYTHONPATH": "/x"}}, "related_images"),
    ],
)
def test_a_bad_setting_is_named(options, named):
    with pytest.raises(PxcError, match=named):
        settings(**options)


def test_the_watchers_container_runs_a_module_that_exists():
    pod = operator_objects(settings())[-1]["spec"]["template"]["spec"]
    (command,) = (entry["command"] for entry in pod["containers"] if entry["name"] == "watcher")
    assert find_spec(command[command.index("-m") + 1])


def test_related_images_reach_both_containers(monkeypatch):
    monkeypatch.setenv("RELATED_IMAGE_OPERATOR", "mirror.test/operator")
    monkeypatch.setenv("RELATED_IMAGE_PXC", "mirror.test/pxc")
    pod = operator_objects(settings())[-1]["spec"]["template"]["spec"]
    assert [container["image"] for container in pod["containers"]] == ["mirror.test/operator"] * 2
    for container in pod["containers"]:
        assert {"name": "RELATED_IMAGE_PXC", "value": "mirror.test/pxc"} in container["env"]


def test_a_related_image_is_the_default_of_one_cr_version_only(monkeypatch):
    monkeypatch.setenv("RELATED_IMAGE_PXC", "mirror.test/newest")
    monkeypatch.setenv("RELATED_IMAGE_PXC_1_17", "mirror.test/older")
    images = [default_images(parse_version(f"1.{minor}")).pxc for minor in (19, 17, 18)]
    assert images[:2] == ["mirror.test/newest", "mirror.test/older"]
    assert images[2].startswith("percona/")


@pytest.mark.parametrize(
    ("fields", "image"),
    [
        ({"crVersion": "1.18.0"}, "mirror.test/adopted"),
        ({"crVersion": "1.18.0", "initContainer": {"image": "own.test/init"}}, "own.test/init"),
        ({"crVersion": "1.19.0"}, "percona/percona-xtradb-cluster-operator:1.19.0"),
    ],
)
def test_an_adopted_init_image_stays_until_the_spec_says_otherwise(fields, image):
    status = {"extensions": {"initImage": {"image": "mirror.test/adopted", "crVersion": "1.18.0"}}}
    cluster = effective_cluster(parse_cluster(cluster_resource(fields)), status)
    assert cluster.spec.init_container.image == image
