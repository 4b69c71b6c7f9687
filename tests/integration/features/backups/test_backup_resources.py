"""Backups on a real API server: what they cost a pass, and deletions that no pod can serve."""

import json
from types import SimpleNamespace

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base import kinds
from ansible_collections.pxc.k8s.plugins.module_utils._engine.commands.backup_pass import (
    run_backup_pass,
)

from lab.shell import wait_until
from tests.support.backups import DELETE, back_up, s3_secret, s3_storage
from tests.support.kube_objects import secret
from tests.support.podless import Podless, reasons

STORAGES = {"s3": s3_storage("unused")}
SCHEDULE = {"name": "yearly", "schedule": "@yearly", "storageName": "s3", "keep": 30}


def old_backup(db, name, **metadata):
    backup = {
        "apiVersion": kinds.BACKUP.api_version,
        "kind": kinds.BACKUP.kind,
        "metadata": {"name": name} | metadata,
        "spec": {"pxcCluster": "db", "storageName": "s3"},
    }
    status = {"state": "Succeeded", "destination": f"s3://b/{name}", "image": "example.test/x"}
    status |= {"storage_type": "s3", "s3": STORAGES["s3"]["s3"]}
    return db.client.patch(db.put(backup), {"status": status}, subresource="status")


def requests_of(db, monkeypatch):
    """What a pass over the backups asks, beyond what every pass reads."""
    asked, send = [], db.client.transport.request

    def noting(doing, *args, **kwargs):
        asked.append(doing)
        return send(doing, *args, **kwargs)

    with monkeypatch.context() as patch:
        patch.setattr(db.client.transport, "request", noting)
        assert not db.plan("backups").report.due
        with_backups = list(asked)
        asked.clear()
        db.plan("config_maps")
    return sorted(doing for doing in with_backups if doing not in asked)


@pytest.mark.parametrize(("schedules", "more"), [([], []), ([SCHEDULE], ["list cronjobs"])])
def test_finished_backups_cost_one_request_together(namespace, monkeypatch, schedules, more):
    db = Podless(namespace, backup={"storages": STORAGES, "schedule": schedules})
    for number in range(20):
        old_backup(db, f"old-{number}")
    db.run("backups")
    assert requests_of(db, monkeypatch) == [*more, "list perconaxtradbclusterbackups"]


def test_a_run_that_has_not_succeeded_gets_its_account_back(namespace):
    db = Podless(namespace, backup={"storages": STORAGES, "schedule": [SCHEDULE]})
    db.run("backups")
    db.client.delete(db.get(kinds.ROLE, "db-backup-schedule"))
    (cron_job,) = db.client.list(kinds.CRON_JOB, namespace)
    ran = {"lastScheduleTime": cron_job["metadata"]["creationTimestamp"]}
    db.client.patch(cron_job, {"status": ran}, subresource="status")
    report = db.run("backups")
    assert [change.text for change in report.changes] == ["created Role db-backup-schedule"]
    assert "has made no backup" in report.warnings[0].message


def test_a_schedule_whose_secret_is_missing_is_reported_before_it_runs(namespace):
    db = Podless(namespace, backup={"storages": STORAGES, "schedule": [SCHEDULE]})

    def said():
        return [warning.message for warning in db.run("backups").warnings]

    assert said() == ["schedule yearly cannot run: Secret demo-s3 of storage s3 does not exist"]
    db.put(secret("demo-s3", AWS_ACCESS_KEY_ID="id"))
    assert said()[0].endswith("has no key AWS_SECRET_ACCESS_KEY")
    db.put(s3_secret("demo-s3"))
    assert said() == []


@pytest.mark.parametrize("cause", ["restore", "recovery", "accepted loss"])
def test_a_break_in_the_history_is_reported_until_a_backup_follows_it(namespace, cause):
    db = Podless(namespace, backup={"storages": STORAGES})
    histories = [
        {"uuid": "old", "cause": "founding", "reached": 9},
        {"uuid": "new", "cause": cause, "reached": 1, "began": "2020-01-02T00:00:00Z"},
    ]
    data = {"format": "2", "members": "3", "histories": json.dumps(histories)}
    metadata = {"name": "db-pxc-history"}
    db.put({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": data})
    for day, expected in ((1, ["BackupNeeded"]), (3, [])):
        completed = {"status": {"completed": f"2020-01-0{day}T00:00:00Z"}}
        db.client.patch(old_backup(db, f"day-{day}"), completed, subresource="status")
        assert reasons(db.run("backups").warnings) == expected


def test_a_backup_of_an_earlier_release_can_be_made_again_after_one_pass(namespace):
    db = Podless(namespace, backup={"storages": STORAGES})
    status = old_backup(db, "old")["status"]
    assert not db.run("backups").changes
    saved = db.get(kinds.BACKUP, "old")
    db.client.delete(saved)
    metadata = {"name": "old", "annotations": saved["metadata"]["annotations"]}
    db.put({key: saved[key] for key in ("apiVersion", "kind", "spec")} | {"metadata": metadata})
    db.run("backups")
    assert db.get(kinds.BACKUP, "old")["status"].items() >= status.items()
    assert not db.client.list(kinds.JOB, namespace)


def test_removing_the_schedules_removes_their_objects_and_keeps_the_backups(namespace):
    db = Podless(namespace, backup={"storages": STORAGES, "schedule": [SCHEDULE]})
    old_backup(db, "kept")
    made = [change.text for change in db.run("backups").changes if "created" in change.text]
    db.edit(backup={"schedule": None})
    removed = [change.text.partition(":")[0] for change in db.run("backups").changes]
    assert len(made) == 5
    assert sorted(removed) == sorted(text.replace("created", "deleted") for text in made)
    assert db.get(kinds.BACKUP, "kept")
    assert not db.plan("backups").report.due


def test_an_invalid_cluster_keeps_a_new_backup_waiting(namespace):
    db = Podless(namespace, backup={"storages": STORAGES})
    backup = old_backup(db, "new")
    db.client.patch(backup, {"status": None}, subresource="status")
    db.edit(pxc={"size": 2})
    _, step = run_backup_pass(db.client, "new", namespace)
    assert step.waiting == "the cluster's spec is invalid"


def test_a_deleted_namespace_is_let_go_and_the_leftovers_are_named(namespace, kubectl):
    db = Podless(namespace, backup={"storages": STORAGES})
    for name in ("one", "two"):
        old_backup(db, name, finalizers=[DELETE])
    cluster = SimpleNamespace(name="db", namespace=namespace)
    assert not back_up(cluster, None, state="absent")["changed"]

    kubectl("delete", "namespace", namespace, "--wait=false")
    wait_until(
        lambda: all(
            "deletionTimestamp" in backup["metadata"]
            for backup in db.client.list(kinds.BACKUP, namespace)
        ),
        "the namespace's deletion to reach the Backups",
    )
    warnings = back_up(cluster, None, state="absent")["warnings"]
    assert ["s3://b/one was left" in warnings[0], "s3://b/two was left" in warnings[1]] == [
        True
    ] * 2
    assert not db.client.list(kinds.BACKUP, namespace)
