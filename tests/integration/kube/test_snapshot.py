"""What a pass reads in a namespace that is crowded with other people's objects."""

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base import kinds
from ansible_collections.pxc.k8s.plugins.module_utils._core import snapshot
from ansible_collections.pxc.k8s.plugins.module_utils._kube.batch import reconcile_objects
from ansible_collections.pxc.k8s.plugins.module_utils._kube.client import Client

from tests.support.kube_objects import make


@pytest.mark.parametrize(("most_names", "requests_for_a_miss"), [(1000, 0), (110, 1)])
def test_an_unlabelled_object_is_found_in_a_crowd(
    admin, proxy, namespace, monkeypatch, most_names, requests_for_a_miss
):
    monkeypatch.setattr(snapshot, "_MOST_NAMES", most_names)
    names = [*(f"crowd-{number}" for number in range(120)), "demo-pxc"]
    objects = [make("v1", "ConfigMap", name) | {"data": {"name": name}} for name in names]
    reconcile_objects(admin, objects, dry=False, namespace=namespace)
    seen = snapshot.Snapshot(Client(proxy.options), "demo", namespace)

    assert seen.get(kinds.CONFIG_MAP, "demo-pxc")["data"] == {"name": "demo-pxc"}
    assert seen.find(kinds.CONFIG_MAP) == []
    proxy.methods()
    assert seen.get(kinds.CONFIG_MAP, "demo-haproxy") is None
    assert len(proxy.methods()) == requests_for_a_miss
