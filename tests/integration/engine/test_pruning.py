"""What an Argo CD Application that is named like the cluster would delete."""

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base import kinds
from ansible_collections.pxc.k8s.plugins.module_utils._core.manifests.labels import cluster_labels

from lab.shell import wait_until
from tests.support.kube_objects import secret
from tests.support.podless import Podless
from tests.support.pruning import exposed_to_pruning

MARKS = ("argocd.argoproj.io/sync-options", "argocd.argoproj.io/compare-options")


@pytest.fixture
def db(kubeconfig, namespace):
    return Podless(namespace, haproxy={"enabled": False}, unsafeFlags={"proxySize": True})


def exposed(kubectl, db):
    every = "secrets,configmaps,pvc,pxc-backup,statefulsets,services,pods,pdb,leases"
    return exposed_to_pruning(kubectl.json("get", every, "-n", db.namespace)["items"], "db")


def test_nothing_is_exposed_from_the_moment_that_it_is_made(kubectl, db):
    for role in ("config_maps", "users", "tls", "pxc"):
        db.run(role)
    assert {"db-secrets", "db-ca-cert"} <= set(db.versions(kinds.SECRET))
    assert "db-pxc-history" in db.versions(kinds.CONFIG_MAP)
    assert "datadir-db-pxc-0" in db.versions(kinds.CLAIM)
    assert exposed(kubectl, db) == []


def test_what_exists_is_marked_but_not_what_is_in_git(kubectl, db):
    db.run(None)
    wait_until(lambda: db.versions(kinds.POD), "a member")
    for kind in (kinds.SECRET, kinds.CONFIG_MAP, kinds.CLAIM):
        for live in db.client.list(kind, db.namespace):
            db.client.patch(live, {"metadata": {"annotations": dict.fromkeys(MARKS)}})
    backup = {"apiVersion": kinds.BACKUP.api_version, "kind": kinds.BACKUP.kind}
    metadata = {"name": "cron-db", "labels": cluster_labels(db.cluster)}
    backup = db.put(backup | {"metadata": metadata, "spec": {"pxcCluster": "db"}})
    db.client.patch(backup, {"status": {"state": "Failed"}}, subresource="status")
    in_git = secret("keys", key="value")
    in_git["metadata"]["labels"] = {"app.kubernetes.io/instance": "db"}
    db.put(in_git)
    assert len(exposed(kubectl, db)) > 6
    template = db.get(kinds.STATEFUL_SET, "db-pxc")["spec"]["template"]

    db.run(None)

    assert exposed(kubectl, db) == ["Secret keys"]
    assert db.get(kinds.STATEFUL_SET, "db-pxc")["spec"]["template"] == template
    assert not [change for change in db.plan(None).report.changes if "pruned" in change.text]
