import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._core.manifests.services import (
    services,
    with_ignored_metadata,
)

from tests.support.rendering import PROXYSQL, objects_with
from tests.support.resources import cluster_with

EXPOSED = [
    ({"pxc.expose.enabled": True}, "pxc.expose", "db-pxc-2"),
    ({}, "haproxy.exposePrimary", "db-haproxy"),
    ({"haproxy.exposeReplicas.enabled": True}, "haproxy.exposeReplicas", "db-haproxy-replicas"),
    (PROXYSQL, "proxysql.expose", "db-proxysql"),
]


def names(fields):
    return [key.split()[1] for key in objects_with(fields) if key.startswith("Service ")]


@pytest.mark.parametrize(("fields", "path", "name"), EXPOSED)
def test_every_setting_of_a_load_balancer_is_applied(fields, path, name):
    settings = {
        "type": "LoadBalancer",
        "externalTrafficPolicy": "Local",
        "internalTrafficPolicy": "Local",
        "loadBalancerClass": "example.com/lb",
        "loadBalancerSourceRanges": ["10.0.0.0/8"],
    }
    given = settings | {"annotations": {"note": "kept"}}
    fields = fields | {f"{path}.{key}": value for key, value in given.items()}
    service = objects_with(fields)[f"Service {name}"]
    assert settings.items() <= service["spec"].items()
    assert service["metadata"]["annotations"] == {"note": "kept"}


@pytest.mark.parametrize(("fields", "path", "name"), EXPOSED[1:])
@pytest.mark.parametrize(("service_type", "address"), [("ClusterIP", "None"), ("NodePort", None)])
def test_an_annotation_makes_a_proxys_service_headless(fields, path, name, service_type, address):
    headless = {"percona.com/headless-service": "true"}
    fields = fields | {f"{path}.annotations": headless, f"{path}.type": service_type}
    assert objects_with(fields)[f"Service {name}"]["spec"].get("clusterIP") == address


def test_each_member_keeps_its_service_while_paused():
    members = ["db-pxc-0", "db-pxc-1", "db-pxc-2"]
    assert names({"pxc.expose.enabled": True, "pause": True})[2:5] == members
    service = objects_with({"pxc.expose.enabled": True})["Service db-pxc-1"]
    assert service["spec"]["selector"] == {"statefulset.kubernetes.io/pod-name": "db-pxc-1"}


def test_the_replicas_service_can_be_switched_off():
    assert set(names({})) - set(names({"haproxy.exposeReplicas.enabled": False})) == {
        "db-haproxy-replicas"
    }


@pytest.mark.parametrize(
    ("replicas", "ranges"),
    [
        ({"type": "LoadBalancer"}, ["10.0.0.0/8"]),
        ({"type": "LoadBalancer", "loadBalancerSourceRanges": []}, None),
        ({"type": "ClusterIP"}, None),
    ],
)
def test_a_replicas_load_balancer_is_as_closed_as_the_primarys(replicas, ranges):
    primary = {"type": "LoadBalancer", "loadBalancerSourceRanges": ["10.0.0.0/8"]}
    fields = {
        "haproxy.exposePrimary": primary,
        "haproxy.exposeReplicas": replicas | {"enabled": True},
    }
    service = objects_with(fields)["Service db-haproxy-replicas"]
    assert service["spec"].get("loadBalancerSourceRanges") == ranges


def test_ignored_keys_keep_their_live_values():
    ours = {"ignored": "spec", "managed": "spec", "new": "spec"}
    cluster = cluster_with(
        {
            "haproxy.exposePrimary": {"labels": ours, "annotations": ours},
            "ignoreLabels": ["ignored", "new"],
            "ignoreAnnotations": ["ignored", "new"],
        }
    )
    theirs = {"ignored": "live", "managed": "live"}
    live = {"metadata": {"labels": theirs, "annotations": theirs}}
    metadata = with_ignored_metadata(cluster, services(cluster, "haproxy")[0], live)["metadata"]
    assert metadata["annotations"] == ours | {"ignored": "live"}
    assert metadata["annotations"].items() <= metadata["labels"].items()
