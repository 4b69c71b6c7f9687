from itertools import islice

from ansible_collections.pxc.k8s.plugins.module_utils._base import kinds
from ansible_collections.pxc.k8s.plugins.module_utils._kube import watch
from ansible_collections.pxc.k8s.plugins.module_utils._kube.client import Client


def test_a_watch_of_all_namespaces_gives_pages_then_changes_but_no_values(
    kubectl, namespace, monkeypatch
):
    monkeypatch.setattr(watch, "PAGE_SIZE", 1)
    for name in "ab":
        metadata = {"name": name, "namespace": namespace, "labels": {"test": namespace}}
        secret = {"apiVersion": "v1", "kind": "Secret", "stringData": {"key": "value"}}
        kubectl.apply(secret | {"metadata": metadata})
    selected = {"labels": f"test={namespace}", "metadata_only": True}
    events = iter(watch.Watch(Client(), kinds.SECRET, None, **selected))
    seen = list(islice(events, 3))
    kubectl("delete", "secret", "a", "-n", namespace)
    seen.append(next(events))
    assert [(happened, obj["metadata"].get("name")) for happened, obj in seen] == [
        (watch.RESET, None),
        ("ADDED", "a"),
        ("ADDED", "b"),
        (watch.DELETED, "a"),
    ]
    assert not [obj for _, obj in seen if "data" in obj]
