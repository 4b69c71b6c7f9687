"""Passes after an edit is refused or status is lost, over a cluster whose pods no node takes."""

import base64
import gzip
import json
import os

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base import kinds
from ansible_collections.pxc.k8s.plugins.module_utils._engine.runner import dry_pass, run_pass
from ansible_collections.pxc.k8s.plugins.module_utils._spec.problems import SpecError

from tests.support.podless import Podless, reasons, storage

pytestmark = pytest.mark.usefixtures("kubeconfig")

NOTE = "db-pxc-last-good-spec"
TOO_MANY = {"haproxy": {"size": 4}}
REFUSED = {
    "invalid": ({"updateStrategy": "Sideways"}, "spec.updateStrategy"),
    "refused late": (
        {"pxc": {"volumeSpec": {"persistentVolumeClaim": None, "emptyDir": {}}}},
        "cannot be removed",
    ),
}


def whole_pass(cluster):
    return run_pass(cluster.client, "db", cluster.namespace).report


def started(namespace, **spec):
    cluster = Podless(namespace, **spec)
    whole_pass(cluster)
    return cluster


def templates(cluster):
    workloads = cluster.client.list(kinds.STATEFUL_SET, cluster.namespace)
    return [workload["spec"]["template"] for workload in workloads]


def lose_status(cluster):
    steps = [{"op": "remove", "path": "/status"}]
    cluster.client.patch(cluster.resource, steps, patch_type="json", subresource="status")


@pytest.mark.parametrize(("edit", "cause"), REFUSED.values(), ids=REFUSED)
def test_no_part_of_a_refused_edit_is_applied_and_the_rest_is_kept_up(namespace, edit, cause):
    cluster = started(namespace)
    cluster.edit(**edit | TOO_MANY)
    lose_status(cluster)
    for kind, name in ((kinds.SERVICE, "db-haproxy"), (kinds.SECRET, "db-ssl")):
        cluster.client.delete(cluster.get(kind, name))

    for report in (cluster.run("haproxy"), whole_pass(cluster)):
        assert report.blocked[0].reason == "InvalidSpec"
        assert cause in report.blocked[0].message
        assert cluster.get(kinds.STATEFUL_SET, "db-haproxy")["spec"]["replicas"] == 2
    assert cluster.get(kinds.SERVICE, "db-haproxy")
    assert cluster.get(kinds.SECRET, "db-ssl")
    with pytest.raises(SpecError, match=cause):
        dry_pass(cluster.client, cluster.client.reread(cluster.resource), strict=True)

    cluster.edit(updateStrategy=None, pxc={"volumeSpec": {"emptyDir": None}})
    cluster.edit(pxc=storage("1Gi"))
    assert "InvalidSpec" not in reasons(whole_pass(cluster).blocked)
    assert cluster.get(kinds.STATEFUL_SET, "db-haproxy")["spec"]["replicas"] == 4


def test_the_newest_good_spec_counts_also_if_one_role_applied_it(namespace):
    cluster = started(namespace)
    cluster.edit(**TOO_MANY)
    cluster.run("haproxy")
    cluster.edit(updateStrategy="Sideways")
    whole_pass(cluster)
    assert cluster.get(kinds.STATEFUL_SET, "db-haproxy")["spec"]["replicas"] == 4


def test_a_cluster_without_one_gets_it_from_its_next_valid_pass(namespace):
    cluster = started(namespace)
    cluster.client.delete(cluster.get(kinds.CONFIG_MAP, NOTE))
    cluster.edit(updateStrategy="Sideways")
    with pytest.raises(SpecError):
        whole_pass(cluster)
    cluster.edit(updateStrategy=None)
    whole_pass(cluster)
    cluster.edit(updateStrategy="Sideways")
    assert "InvalidSpec" in reasons(whole_pass(cluster).blocked)


def test_suspend_holds_in_an_invalid_spec_too(namespace):
    cluster = started(namespace)
    cluster.edit(updateStrategy="Sideways", extensions={"suspend": True})
    cluster.client.delete(cluster.get(kinds.SERVICE, "db-haproxy"))
    with pytest.raises(SpecError):
        whole_pass(cluster)
    assert cluster.get(kinds.SERVICE, "db-haproxy") is None


def test_a_spec_too_large_to_keep_leaves_no_older_one_behind(namespace):
    cluster = started(namespace)
    noise = [f"# {base64.b85encode(os.urandom(530_000)).decode()}" for _ in range(2)]
    cluster.edit(pxc={"hookScript": noise[0]}, haproxy={"hookScript": noise[1]})
    assert "SpecTooLarge" in reasons(whole_pass(cluster).warnings)
    assert cluster.get(kinds.CONFIG_MAP, NOTE) is None


def test_extensions_stay_in_force_if_they_vanish_without_an_edit(namespace):
    cluster = started(namespace)
    spec = cluster.resource["spec"] | {"extensions": {"timings": "percona"}}
    before = gzip.compress(json.dumps({"generation": 1, "spec": spec}).encode())
    content = {"spec.json.gz": base64.b64encode(before).decode()}
    cluster.client.patch(cluster.get(kinds.CONFIG_MAP, NOTE), {"binaryData": content})
    view = cluster.plan(None)
    assert view.cluster.spec.extensions.timings == "percona"
    assert "ExtensionsDropped" in reasons(view.report.warnings)

    cluster.edit(**TOO_MANY)
    assert cluster.plan(None).cluster.spec.extensions.timings == "fast"


CHOSEN = {
    "images": {"pxc": "example.test/pxc:8.0.41-32.1"},
    "imagesChosenOver": {"pxc": "example.test/pxc:8.0.36-28.1"},
}
DECISIONS = {
    "created here": ({}, {}),
    "adopted": (
        {},
        {"timings": "percona", "initImage": {"image": "m.test/o:1", "crVersion": "1.19.0"}},
    ),
    "adopted, with probes of its own": (
        {"pxc": {"readinessProbes": {"initialDelaySeconds": 1, "periodSeconds": 3}}},
        {"timings": "percona"},
    ),
    "images of a version service": ({}, CHOSEN),
    "a guard against the spec": ({"extensions": {"foundingGuard": False}}, {"foundingGuard": True}),
    "TLS was switched off": (
        {"tls": {"enabled": False}, "unsafeFlags": {"tls": True}},
        {"tlsMode": "unmounted"},
    ),
}


@pytest.mark.parametrize(("spec", "decided"), DECISIONS.values(), ids=DECISIONS)
def test_no_pod_template_changes_when_status_is_lost(namespace, spec, decided):
    cluster = Podless(namespace, crVersion="1.19.0", **spec)
    cluster.remember(**{"timings": "fast"} | decided)
    whole_pass(cluster)
    before = templates(cluster)
    lose_status(cluster)
    whole_pass(cluster)
    assert templates(cluster) == before
    assert {key: cluster.recall(key) for key in decided} == decided


def test_an_edit_that_comes_with_the_loss_of_status_is_applied(namespace):
    cluster = started(namespace, crVersion="1.18.0")
    lose_status(cluster)
    cluster.edit(crVersion="1.19.0", haproxy={"image": "example.test/haproxy:2.8.1"})
    whole_pass(cluster)
    proxy = cluster.get(kinds.STATEFUL_SET, "db-haproxy")["spec"]["template"]["spec"]
    assert proxy["containers"][0]["image"] == "example.test/haproxy:2.8.1"
    assert proxy["initContainers"][0]["image"].endswith(":1.19.0")


@pytest.mark.parametrize(("timings", "syncs"), [("fast", True), ("percona", False)])
def test_only_a_cluster_created_here_syncs_and_that_restarts_no_pod(namespace, timings, syncs):
    cluster = Podless(namespace, extensions={"timings": "percona"})
    cluster.remember(timings="percona")
    whole_pass(cluster)
    before = templates(cluster)
    cluster.remember(timings=timings)
    whole_pass(cluster)
    assert bool(cluster.get(kinds.CONFIG_MAP, "auto-db-pxc")) is syncs
    assert templates(cluster) == before
