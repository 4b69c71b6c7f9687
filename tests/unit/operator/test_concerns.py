import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._operator.agenda import Key
from ansible_collections.pxc.k8s.plugins.module_utils._operator.concerns import clusters_using

ONE, TEN = Key("shop", "db-1"), Key("shop", "db-10")
MENTIONS = {ONE: frozenset({"passwords"}), TEN: frozenset()}


@pytest.mark.parametrize(
    ("metadata", "concerned"),
    [
        ({"name": "internal-db-1"}, {ONE}),
        ({"name": "datadir-db-10-pxc-0"}, {TEN}),
        ({"name": "passwords"}, {ONE}),
        ({"name": "x", "labels": {"app.kubernetes.io/instance": "db-10"}}, {TEN}),
        ({"name": "xb-nightly", "ownerReferences": [{"uid": "a-backup"}]}, {ONE}),
        ({"name": "web", "ownerReferences": [{"uid": "a-stranger"}]}, set()),
    ],
)
def test_an_object_wakes_the_clusters_that_use_it(metadata, concerned):
    assert clusters_using({"metadata": metadata}, MENTIONS, {"a-backup": ONE}) == concerned
