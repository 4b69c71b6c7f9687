import base64
import json

import pytest

from tests.support.kube_objects import edited, make, secret, stateful_set, widget_crd

PERCONA = "--field-manager=percona-xtradb-cluster-operator"
HASH = "percona.com/last-config-hash"


@pytest.fixture
def lay_down(kubectl, namespace):
    """Creates an object as Percona's operator does, with `hashed` in its annotation."""

    def run(obj, hashed=None):
        obj = edited(obj, {})
        if hashed:
            encoded = base64.b64encode(json.dumps(hashed).encode()).decode()
            obj["metadata"]["annotations"] = {HASH: encoded}
        kubectl("create", PERCONA, "-n", namespace, "-f", "-", stdin=json.dumps(obj))

    return run


@pytest.mark.parametrize("annotated", [True, False])
def test_perconas_stateful_set_keeps_its_template(
    annotated, lay_down, apply, live, kubectl, namespace
):
    ours = stateful_set()
    theirs = edited(
        ours,
        {
            "metadata.labels.old": "1",
            "spec.minReadySeconds": 5,
            "spec.template.metadata.annotations.last-applied-secret": "1",
            "MAIN.readinessProbe.successThreshold": 1,
        },
    )
    lay_down(theirs, annotated and theirs["spec"])
    kubectl("rollout", "restart", "statefulset/db", "-n", namespace)
    template = live(ours)["spec"]["template"]

    planned, adopted = apply(ours, check=True), apply(ours)
    assert planned["paths"] == adopted["paths"] == ["metadata.labels.old", "spec.minReadySeconds"]
    assert live(ours)["spec"]["template"] == template
    assert apply(ours)["action"] == "unchanged"

    apply(edited(ours, {"POD.tolerations": None, "MAIN.readinessProbe": None}))
    expected = edited(
        template, {"spec.tolerations": None, "spec.containers.0.readinessProbe": None}
    )
    assert live(ours)["spec"]["template"] == expected


@pytest.mark.parametrize("annotated", [True, False])
def test_what_percona_set_and_we_do_not_is_removed(annotated, lay_down, apply):
    theirs = edited(stateful_set(), {"POD.nodeSelector": {"disk": "ssd"}})
    lay_down(theirs, annotated and theirs["spec"])
    assert sorted(apply(edited(stateful_set(), {"MAIN.env.0": None}))["paths"]) == [
        "spec.template.spec.containers[pxc].env[A]",
        "spec.template.spec.nodeSelector.disk",
    ]


def test_perconas_secret_keeps_its_keys_and_hides_its_annotation(lay_down, reconcile, live):
    theirs = secret(root="perconas-password", monitor="2")
    lay_down(theirs, theirs)
    leaky = live(theirs)["metadata"]["annotations"][HASH]
    results = [reconcile(secret(monitor="3"), state=state) for state in ("created", "present")]
    assert set(live(theirs)["data"]) == {"root", "monitor"}
    assert leaky not in json.dumps([results, live(theirs)])


@pytest.mark.parametrize("how", [[], ["--server-side"]])
def test_a_resource_from_kubectl_apply_is_taken_over(how, group, apply, kubectl, namespace):
    apply(widget_crd(group))
    theirs = make(f"{group}/v1", "Widget", "w", spec={"a": 1, "b": {"c": 2}, "d": 3})
    kubectl("apply", *how, "-n", namespace, "-f", "-", stdin=json.dumps(theirs))
    patch = '{"spec": {"pause": true}}'
    kubectl("patch", f"widgets.{group}/w", "-n", namespace, "--type=merge", "-p", patch)

    ours = edited(theirs, {"spec.b": None})
    assert apply(ours)["object"]["spec"] == {"a": 1, "d": 3, "pause": True}
    assert apply(ours)["action"] == "unchanged"
    assert apply(edited(ours, {"spec.d": None}))["object"]["spec"] == {"a": 1, "pause": True}
