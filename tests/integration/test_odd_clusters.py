"""Rare settings and leftovers that a pass must cope with. No node takes the pods."""

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils import kinds
from ansible_collections.pxc.k8s.plugins.module_utils.components.history import (
    History,
    write_history,
)
from ansible_collections.pxc.k8s.plugins.module_utils.errors import PxcError
from ansible_collections.pxc.k8s.plugins.module_utils.objects import encode_data
from ansible_collections.pxc.k8s.plugins.module_utils.passes.members import ask_members

from tests.support.podless import Podless, reasons, storage

HISTORY = {
    "apiVersion": "v1",
    "kind": "ConfigMap",
    "metadata": {"name": "db-pxc-history", "labels": {"app.kubernetes.io/instance": "db"}},
    "data": {"members": "3"},
}
SIDECAR_CLAIM = {
    "metadata": {"name": "logs"},
    "spec": storage("1Gi", accessModes=["ReadWriteOnce"])["volumeSpec"]["persistentVolumeClaim"],
}

pytestmark = pytest.mark.usefixtures("kubeconfig")


def without_data_claims(namespace, volume):
    volume = volume | {"persistentVolumeClaim": None}
    return Podless(namespace, pxc={"volumeSpec": volume, "sidecarPVCs": [SIDECAR_CLAIM]})


@pytest.mark.parametrize(
    ("volume", "kept"), [({"hostPath": {"path": "/data"}}, True), ({"emptyDir": {}}, False)]
)
def test_the_history_lasts_as_long_as_the_data_whatever_sidecars_claim(namespace, volume, kept):
    db = without_data_claims(namespace, volume)
    db.put(HISTORY)
    db.run("pxc")
    assert (db.get(kinds.CONFIG_MAP, "db-pxc-history") is not None) == kept


def test_members_on_a_host_path_count_in_a_recovery_whatever_sidecars_claim(namespace):
    db = without_data_claims(namespace, {"hostPath": {"path": "/data"}})
    db.run(None)
    assert [member.has_volume for member in ask_members(db.plan("config_maps"))] == [True] * 3


def test_the_strategy_init_still_holds_after_the_history_could_not_be_written(namespace):
    db = Podless(namespace)
    db.put(HISTORY | {"metadata": {"name": "db-pxc-history"}})
    ctx = db.plan("config_maps")
    ctx.create_only = True
    with pytest.raises(PxcError, match="belongs to someone else"):
        write_history(ctx, History(members=3))
    assert ctx.create_only


def test_a_password_that_is_not_text_is_reported_and_the_other_users_go_on(namespace):
    users = [{"name": name, "passwordSecretRef": {"name": "own", "key": name}} for name in "ab"]
    db = Podless(namespace, users=users)
    data = encode_data({"a": b"hunter2\xff", "b": "pässword".encode()})
    db.put({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "own"}, "data": data})
    report = db.run("users")
    assert reasons(report.blocked) == ["UserRefused"]
    assert report.blocked[0].message.endswith("key a of Secret own, which is not UTF-8 text")
    assert report.waiting[0].message.startswith("user b: ")


@pytest.mark.parametrize("strategy", ["OnDelete", "RollingUpdate"])
def test_a_drain_ends_with_smart_update(namespace, strategy):
    db = Podless(namespace, updateStrategy=strategy)
    db.run(None)
    db.remember(drain={"pod": "db-pxc-0", "since": "2027-01-01T00:00:00Z"})
    db.run("pxc")
    assert db.recall("drain") is None
