"""What the deletion of a cluster's resource may take with it. No node takes the pods."""

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base import kinds
from ansible_collections.pxc.k8s.plugins.module_utils._base.errors import PxcError
from ansible_collections.pxc.k8s.plugins.module_utils._base.objects import is_terminating
from ansible_collections.pxc.k8s.plugins.module_utils._core.task import Task
from ansible_collections.pxc.k8s.plugins.module_utils._engine.commands.teardown import tear_down
from ansible_collections.pxc.k8s.plugins.module_utils._engine.finalizers import delete_data
from ansible_collections.pxc.k8s.plugins.module_utils._engine.runner import dry_pass, run_pass

from tests.support.podless import NOWHERE, Podless, reasons, resource, storage

DELETE_DATA = {"finalizers": ["percona.com/delete-pxc-pvc"]}
CLAIM = {
    "apiVersion": "v1",
    "kind": "PersistentVolumeClaim",
    "metadata": {"name": "datadir-db-pxc-0"},
    "spec": storage("1Gi", accessModes=["ReadWriteOnce"])["volumeSpec"]["persistentVolumeClaim"],
}
STRANGER = {
    "apiVersion": "apps/v1",
    "kind": "StatefulSet",
    "metadata": {"name": "db-pxc"},
    "spec": {
        "replicas": 0,
        "selector": {"matchLabels": {"app": "other"}},
        "template": {
            "metadata": {"labels": {"app": "other"}},
            "spec": {"nodeSelector": NOWHERE, "containers": [{"name": "x", "image": "x.test/x"}]},
        },
    },
}

pytestmark = pytest.mark.usefixtures("kubeconfig")


def test_a_refused_resource_does_not_take_a_strangers_volumes_with_it(namespace):
    db = Podless(namespace)
    db.put(STRANGER)
    claim = db.put(CLAIM)
    # The teardown playbook runs the clean-up itself, with or without a resource.
    with pytest.raises(PxcError, match="StatefulSet db-pxc"):
        delete_data(db.plan("config_maps"))
    db.client.patch(db.resource, {"metadata": DELETE_DATA})
    db.client.delete(db.resource)
    assert "CleanUpSkipped" in reasons(db.run("pxc").warnings)
    assert db.client.reread(db.resource) is None
    assert not is_terminating(db.client.reread(claim))


@pytest.mark.parametrize("deleted", [False, True], ids=["standing", "deleted with kubectl"])
@pytest.mark.parametrize("finalizer", ["percona.com/delete-pxc-pvc", "delete-pxc-pvc"])
def test_teardown_deletes_no_volume_for_a_finalizer_alone(namespace, finalizer, deleted):
    db = Podless(namespace)
    claim = db.put(CLAIM)
    db.client.patch(db.resource, {"metadata": {"finalizers": [finalizer]}})
    if deleted:
        db.client.delete(db.resource)
    before = db.client.reread(db.resource)
    try:
        with pytest.raises(PxcError, match=r"pxc_delete_data=true.*remove that finalizer"):
            tear_down(Task({}), "db", namespace, delete_data=False, timeout=60)
        assert db.client.reread(db.resource) == before
        assert not is_terminating(db.client.reread(claim))
    finally:
        tear_down(Task({}), "db", namespace, delete_data=True, timeout=60)
    assert db.client.reread(claim) is None


@pytest.mark.parametrize("released", [False, True], ids=["being released", "released"])
def test_members_that_are_orphaned_keep_running_on_their_data(namespace, released):
    db = Podless(namespace)
    db.put(CLAIM)
    db.run(None)
    leaving = db.client.reread(db.resource)
    leaving["metadata"] |= DELETE_DATA | {"deletionTimestamp": "2027-01-01T00:00:00Z"}
    if released:
        db.client.patch(db.get(kinds.STATEFUL_SET, "db-pxc"), {"metadata": {"ownerReferences": []}})
    else:
        leaving["metadata"]["finalizers"] = [*DELETE_DATA["finalizers"], "orphan"]
    changes = dry_pass(db.client, leaving, role="pxc").report.changes
    assert [change.text for change in changes] == ["released the cluster's resource"]


@pytest.mark.parametrize("name", ["a-name-of-more-than-22-characters", "1st.db", "n" * 64])
def test_a_name_that_is_refused_does_not_block_the_deletion(namespace, name):
    client = Podless(namespace).client
    metadata = {"name": name, "namespace": namespace} | DELETE_DATA
    refused = client.create(resource(namespace) | {"metadata": metadata})
    client.delete(refused)
    try:
        run_pass(client, name, namespace)
        assert client.reread(refused) is None
    finally:
        if client.reread(refused):
            client.patch(refused, {"metadata": {"finalizers": None}})
