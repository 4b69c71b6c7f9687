from types import SimpleNamespace

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._operator.percona import (
    ManagedByPerconaError,
    as_operator,
    refuse_replacing_crds,
)
from ansible_collections.pxc.k8s.plugins.module_utils._spec.crds import crds

from tests.support.percona import OWN_NAMESPACE, percona_deployment

TARGETS = "metadata.annotations['olm.targetNamespaces']"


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


def test_perconas_crds_are_not_replaced_under_its_running_operator():
    """The lab's CRDs are shared by all tests, so a client with one answer stands in."""
    running = as_operator(percona_deployment("home"))._replace(running=True)
    with_ours = SimpleNamespace(get=lambda *_: crds()[0])
    # Applied over ours, Percona's keeps our annotation.
    theirs = crds()[0]
    fields = theirs["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]
    fields["status"] = {"type": "object", "properties": {"state": {"type": "string"}}}
    with_perconas = SimpleNamespace(get=lambda *_: theirs)
    refuse_replacing_crds(with_ours, [running])
    refuse_replacing_crds(with_perconas, [running._replace(running=False)])
    with pytest.raises(ManagedByPerconaError, match="pxc_operator_share_crds"):
        refuse_replacing_crds(with_perconas, [running])
