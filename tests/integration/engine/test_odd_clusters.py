"""Rare settings and leftovers that a pass must cope with. No node takes the pods."""

import re

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base import kinds
from ansible_collections.pxc.k8s.plugins.module_utils._base.errors import PxcError
from ansible_collections.pxc.k8s.plugins.module_utils._base.objects import encode_data, secret_data
from ansible_collections.pxc.k8s.plugins.module_utils._base.state_keys import DRAIN
from ansible_collections.pxc.k8s.plugins.module_utils._core.context import MEMBERS
from ansible_collections.pxc.k8s.plugins.module_utils._core.decisions.members import (
    Member,
    Phase,
    Position,
)
from ansible_collections.pxc.k8s.plugins.module_utils._core.manifests.secrets import (
    applied_users_secret,
)
from ansible_collections.pxc.k8s.plugins.module_utils._core.members import ask_members
from ansible_collections.pxc.k8s.plugins.module_utils._core.secrets import read_secret, write_secret
from ansible_collections.pxc.k8s.plugins.module_utils._features.accounts.decisions import (
    declared_users,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.lineage.decisions.histories import (
    Choice,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.lineage.keeping import keep_history
from ansible_collections.pxc.k8s.plugins.module_utils._features.lineage.record import (
    read_lineage,
    write_lineage,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.members import steps
from ansible_collections.pxc.k8s.plugins.module_utils._features.members.rollout import roll_out
from ansible_collections.pxc.k8s.plugins.module_utils._features.recovery.steps import recover

from tests.support.members import recorded
from tests.support.podless import Podless, reasons, storage

HISTORY = {
    "apiVersion": "v1",
    "kind": "ConfigMap",
    "metadata": {"name": "db-pxc-history", "labels": {"app.kubernetes.io/instance": "db"}},
    "data": {"members": "3"},
}
EPHEMERAL = {"name": "datadir", "emptyDir": {}}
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
    db.run(None)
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
        write_lineage(ctx, recorded())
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
    db.remember(drain={"pod": "db-pxc-0", "container": "gone", "since": "2027-01-01T00:00:00Z"})
    db.run("pxc")
    assert db.recall("drain") is None


def seeing(db, *states):
    """A plan that finds the members in these phases, each with its position if it has one."""
    ctx = db.plan("config_maps")
    found = [
        Member(name=f"db-pxc-{ordinal}", phase=phase, position=position, container="running")
        for ordinal, (phase, position) in enumerate(states)
    ]
    ctx.forget(MEMBERS)
    ctx.once(MEMBERS, lambda: found)
    return ctx


def test_an_override_is_spent_even_if_a_member_never_returns(namespace):
    override = {"bootstrapFrom": "db-pxc-1", "acceptDataLoss": True}
    db = Podless(namespace, extensions={"recovery": override})
    lost, start = (Phase.STUCK, None), Position("uuid", 10)
    first = seeing(db, (Phase.SYNCED, start), (Phase.SYNCED, start), lost)
    write_lineage(first, recorded(10, uuid="uuid", choice=Choice("db-pxc-1", "earlier")))
    keep_history(first, {"spec": {"template": {"spec": {}}}})

    ahead, behind = (Phase.CRASHED, Position("uuid", 99)), (Phase.CRASHED, Position("uuid", 50))
    second = seeing(db, ahead, behind, lost)
    write_lineage(second, read_lineage(first))
    recover(second, {"spec": {"template": {"spec": {}}}})
    assert reasons(second.report.blocked) == ["MemberMissing"]
    assert "was used before" in second.report.blocked[0].message


@pytest.mark.parametrize("strategy", ["SmartUpdate", "OnDelete"])
def test_a_drain_is_not_forgotten_while_its_member_does_not_answer(namespace, strategy):
    db = Podless(namespace, updateStrategy=strategy)
    db.remember(drain={"pod": "db-pxc-0", "container": "running", "since": "2027-01-01T00:00:00Z"})
    ctx = seeing(db, (Phase.STARTING, None), (Phase.SYNCED, None), (Phase.SYNCED, None))
    roll_out(ctx, {"metadata": {"generation": 1}, "status": {"observedGeneration": 1}})
    assert ctx.recall(DRAIN)["pod"] == "db-pxc-0"


def test_data_on_a_host_path_is_given_passwords_that_were_made_anew(namespace):
    db = without_data_claims(namespace, {"hostPath": {"path": "/data"}})
    db.run("users")
    init_file = secret_data(db.get(kinds.SECRET, "db-mysql-init")).get("init.sql", b"")
    assert b"'monitor'@'%' IDENTIFIED BY" in init_file


def note_a_user_as_applied(ctx):
    record = declared_users.dump_record({"app": declared_users.Entry(fulfilled="in full")})
    write_secret(ctx, applied_users_secret(ctx.cluster), {"users.json": record})


def is_user_noted_as_applied(ctx):
    return "in full" in read_secret(ctx, applied_users_secret(ctx.cluster))["users.json"]


def test_users_are_applied_again_after_a_start_without_the_old_data(namespace):
    db = Podless(namespace)
    for role in ("users", "tls"):
        db.run(role)
    ctx = db.plan("config_maps")
    note_a_user_as_applied(ctx)
    steps.reconcile(ctx)
    assert not is_user_noted_as_applied(ctx)


@pytest.mark.parametrize("uuid", ["same", "founded anew"])
def test_users_are_applied_again_when_the_members_have_founded_a_new_cluster(namespace, uuid):
    db = Podless(namespace)
    db.start_members()
    ctx = seeing(db, *[(Phase.SYNCED, Position(uuid, 1))] * 3)
    for pod in ctx.pods("pxc"):
        ctx.assume(pod | {"status": {"conditions": [{"type": "Ready", "status": "True"}]}})
    write_lineage(ctx, recorded(1, uuid="same"))
    note_a_user_as_applied(ctx)
    keep_history(ctx, {"spec": {"template": {"spec": {"volumes": [EPHEMERAL]}}}})
    assert is_user_noted_as_applied(ctx) == (uuid == "same")


@pytest.mark.parametrize("size", [1, 3])
def test_members_that_lost_their_empty_dirs_are_left_to_start_in_order(namespace, size):
    db = without_data_claims(namespace, {"emptyDir": {}})
    db.run(None)
    stateful_set = db.get(kinds.STATEFUL_SET, "db-pxc")
    stateful_set["status"] = {"observedGeneration": 1, "updateRevision": "first"}
    ctx = seeing(db, (Phase.EMPTY, None), *[(Phase.MISSING, None)] * (size - 1))
    write_lineage(ctx, recorded(10, members=size))
    ctx.report.changes.clear()
    recover(ctx, stateful_set)
    assert (ctx.report.changes, ctx.report.blocked) == ([], [])


def test_tls_is_not_switched_while_the_only_copies_of_the_data_would_go_with_the_pods(namespace):
    db = without_data_claims(namespace, {"emptyDir": {}})
    db.run(None)
    db.edit(tls={"enabled": False}, unsafeFlags={"tls": True})
    [refusal] = db.run(None).blocked
    assert re.search(r"spec\.tls\.enabled.*emptyDir", refusal.message)
    assert db.get(kinds.STATEFUL_SET, "db-pxc")["spec"]["replicas"] == 3

    db.edit(pause=True)
    for _ in range(3):
        db.run(None)
    assert db.get(kinds.STATEFUL_SET, "db-pxc")["spec"]["replicas"] == 0
