import pytest
from ansible_collections.pxc.k8s.plugins.module_utils.operator.agenda import Key
from ansible_collections.pxc.k8s.plugins.module_utils.operator.concerns import clusters_using
from ansible_collections.pxc.k8s.plugins.module_utils.operator.percona import as_operator

from tests.support.percona import OWN_NAMESPACE, percona_deployment

ONE, TEN = Key("shop", "db-1"), Key("shop", "db-10")
MENTIONS = {ONE: frozenset({"passwords"}), TEN: frozenset()}
TARGETS = "metadata.annotations['olm.targetNamespaces']"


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


@pytest.mark.parametrize(
    ("setting", "watched"),
    [
        (OWN_NAMESPACE, {"home"}),
        ({"value": "a, b"}, {"a", "b"}),
        ({"value": ""}, set()),
        ({"valueFrom": {"fieldRef": {"fieldPath": TARGETS}}}, {"c"}),
        ({"valueFrom": {"configMapKeyRef": {"name": "settings", "key": "watch"}}}, set()),
    ],
)
def test_which_namespaces_perconas_operator_watches(setting, watched):
    workload = percona_deployment("home", setting)
    workload["spec"]["template"]["metadata"]["annotations"] = {"olm.targetNamespaces": "c"}
    assert as_operator(workload).watched == watched


def test_another_operator_is_not_taken_for_perconas():
    workload = percona_deployment("home")
    workload["spec"]["template"]["spec"]["containers"][0]["command"] = ["postgres-operator"]
    assert as_operator(workload) is None
