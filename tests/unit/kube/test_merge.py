import copy

from ansible_collections.pxc.k8s.plugins.module_utils._kube.desired import RECORD_PREFIX, authored
from ansible_collections.pxc.k8s.plugins.module_utils._kube.reconciler import (
    Policy,
    reconcile_object,
)
from hypothesis import given
from hypothesis import strategies as st

from tests.support.kube_objects import config_map, edited, make, stateful_set

KEYS = st.sampled_from(["a", "b", "env", "labels", "readOnly", "resources", "selector"])
VALUES = st.recursive(
    st.sampled_from(["", "x", 0, 2, False]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)
WIDGETS = st.dictionaries(KEYS, VALUES, max_size=3).map(
    lambda spec: make("example.com/v1", "Widget", "w", spec=spec)
)
ENV = st.lists(
    st.fixed_dictionaries({"name": st.sampled_from("ABC"), "value": st.sampled_from("12")}),
    min_size=1,
    max_size=5,
)


def plan(desired, live=None):
    """Without a client, so a request would fail."""
    return reconcile_object(None, desired, live, Policy(), dry=True)


def env_of(obj):
    return obj["spec"]["template"]["spec"]["containers"][0]["env"]


@given(WIDGETS, WIDGETS)
def test_an_update_leaves_what_creating_would_and_then_rests(first, second):
    live = plan(first).object
    untouched = copy.deepcopy([live, second])
    outcome = plan(second, live)
    assert [live, second] == untouched
    assert authored(outcome.object) == second
    assert bool(outcome.paths) == (first != second)
    assert plan(second, outcome.object).action == "unchanged"


@given(ENV, ENV, st.integers(0, 5))
def test_our_items_keep_their_order_around_those_of_others(first, second, position):
    theirs = {"name": "THEIRS", "value": "1"}
    live = plan(stateful_set(env=first)).object
    env_of(live).insert(position, theirs)
    assert plan(stateful_set(env=first), live).action == "unchanged"
    merged = list(env_of(plan(stateful_set(env=second), live).object))
    merged.remove(theirs)
    assert merged == second


@given(st.text())
def test_a_damaged_record_removes_nothing(text):
    live = plan(config_map(a="1", b="2")).object
    live["metadata"]["annotations"][RECORD_PREFIX + "cluster"] = text
    assert plan(config_map(a="1"), live).object["data"] == {"a": "1", "b": "2"}


def test_what_percona_recorded_in_a_cluster_resource_stays():
    desired = make("pxc.percona.com/v1", "PerconaXtraDBCluster", "db", spec={"pause": False})
    entry = {
        "manager": "percona-xtradb-cluster-operator",
        "fieldsV1": {"f:spec": {"f:crVersion": {}}},
    }
    live = edited(desired, {"spec.crVersion": "1.14.0", "metadata.managedFields": [entry]})
    assert plan(desired, live).object["spec"] == live["spec"]
