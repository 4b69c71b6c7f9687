"""Which history a Backup is of, where its binlogs are, and a Backup that is made again."""

import copy
from datetime import timedelta

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base.objects import name_of, timestamp
from ansible_collections.pxc.k8s.plugins.module_utils._features.backups.decisions.history import (
    binlog_folder,
    continued_in,
    history_of,
    relying_on,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.backups.decisions.retention import (
    expired,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.backups.manifests.binlog_folder import (
    binlogs_after,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.backups.manifests.schedules import (
    schedules_of,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.lineage.decisions.histories import (
    Cause,
    History,
    Lineage,
    Opening,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.lineage.decisions.record_format import (
    to_record,
)
from ansible_collections.pxc.k8s.plugins.module_utils._spec.cluster import parse_cluster

from tests.support.backup_world import START, World, backup_resource, demo
from tests.support.backups import DELETE

BACKUP = "PerconaXtraDBClusterBackup"
HOUR = timedelta(hours=1)
FOUND = History(cause=Cause.FOUND, uuid="found", reached=9)
FOUNDED = History(cause=Cause.FOUNDING, uuid="founded", reached=9, began=START - HOUR)
RESTORED = History(cause=Cause.RESTORE, uuid="restored", reached=1, began=START + HOUR)
STORE = {"storage_type": "s3", "s3": {"bucket": "backups/binlogs"}}


def lineage(*histories, **fields):
    return Lineage(members=3, histories=histories, **fields)


def live_through(world, *histories):
    world.objects["ConfigMap", "demo-pxc-history"] = {"data": to_record(lineage(*histories))}


def taken(*histories, name="b", world=None, **backup):
    world = world or World()
    live_through(world, *histories)
    world.ask(name, **backup)
    world.advance(name)
    world.end_job(f"xb-{name}")
    assert world.advance(name) == "Succeeded"
    return world


def made_again(world, old="b", **metadata):
    """As by Velero: without its status and its Job, under a new UID."""
    backup = world.objects.pop((BACKUP, old))
    world.objects.pop(("Job", f"xb-{old}"), None)
    del backup["status"]
    world.wait(86400)
    world.create(backup | {"metadata": backup["metadata"] | metadata})


def binlogs_of(backup):
    return binlogs_after(backup["status"]["destination"], STORE)["s3"]["bucket"]


def test_a_backup_records_its_history_and_an_older_one_goes_by_its_time():
    assert history_of(taken(FOUNDED).backup, None) == "founded"
    for hours, uuid in ((-2, ""), (0, "founded"), (2, "restored")):
        old = backup_resource() | {"status": {"completed": timestamp(START + hours * HOUR)}}
        assert history_of(old, lineage(FOUNDED, RESTORED)) == uuid


def test_a_backup_that_would_start_over_in_another_history_fails():
    world = World()
    live_through(world, FOUNDED)
    world.ask()
    world.advance()
    world.wait(7200)
    live_through(world, FOUNDED, RESTORED)
    assert world.advance() == "Failed"
    assert "new history" in world.backup["status"]["error"]


def test_a_backup_that_ended_unseen_before_the_history_changed_succeeds():
    world = World()
    live_through(world, FOUNDED)
    world.ask()
    world.advance()
    world.end_job("xb-b")
    world.objects["Job", "xb-b"]["status"]["completionTime"] = timestamp(world.now)
    world.wait(7200)
    live_through(world, FOUNDED, RESTORED)
    assert world.advance() == "Succeeded"
    assert history_of(world.backup, lineage(FOUNDED, RESTORED)) == "founded"


def test_namesakes_in_the_same_second_share_neither_a_destination_nor_binlogs():
    ours, theirs = World(), World()
    theirs.made = 50
    # Even a copy of the volumes, which has the same UUID.
    backups = [
        taken(FOUNDED, world=ours).backup,
        taken(FOUNDED, world=theirs, namespace="staging").backup,
    ]
    assert backups[0]["status"]["destination"] != backups[1]["status"]["destination"]
    assert len({"backups/binlogs", *map(binlogs_of, backups)}) == 3
    assert binlogs_of(backups[0]) == f"backups/binlogs/{binlog_folder(FOUNDED, 'demo')}"


@pytest.mark.parametrize("name", ["demo-2027-01-02-03:04:05-full", "h0123456789ab-full"])
def test_the_binlogs_of_earlier_releases_and_of_percona_stay_under_the_prefix(name):
    assert binlogs_after(f"s3://backups/{name}", STORE) == STORE
    assert binlogs_of(taken(FOUND).backup) == "backups/binlogs"
    assert binlog_folder(FOUND, "demo") == ""


def test_binlogs_continue_only_the_backups_of_their_history():
    world = taken(FOUNDED, name="old")
    world.wait(7200)
    taken(FOUNDED, RESTORED, name="new", world=world)
    taken(FOUNDED, RESTORED, name="claim", world=world, storage="pvc")
    backups = [world.objects[BACKUP, name] for name in ("old", "new", "claim")]
    old, new = (binlog_folder(history, "demo") for history in (FOUNDED, RESTORED))
    now = lineage(FOUNDED, RESTORED)
    assert list(map(name_of, continued_in(new, now, backups, []))) == ["new"]
    assert list(map(name_of, relying_on(new, now, backups))) == ["new", "claim"]
    # The collector of the old history may have gone on for a while in the new one.
    assert continued_in(old, now, backups, []) == []
    unseen = lineage(FOUNDED, opening=Opening(cause=Cause.RECOVERY))
    assert continued_in(old, unseen, backups, []) == []


def test_a_restore_from_before_the_histories_were_recorded_still_parts_the_backups():
    status = {"state": "Succeeded", "destination": "s3://b/x", "completed": timestamp(START)}
    old = backup_resource(creationTimestamp=timestamp(START)) | {"status": status}
    assert continued_in("", lineage(FOUND), [old], [START - HOUR]) == [old]
    assert continued_in("", lineage(FOUND), [old], [START + HOUR]) == []


@pytest.mark.parametrize("storage", ["s3", "pvc"])
def test_a_backup_that_is_made_again_stands_for_its_old_data(storage):
    world = taken(FOUNDED, storage=storage)
    before = copy.deepcopy(world.backup["status"])
    made_again(world)
    assert world.advance() == "Succeeded"
    assert world.backup["status"] == before
    assert not world.names("Job")


def test_one_that_is_made_again_before_its_end_was_seen_fails_and_names_its_place():
    world = World()
    world.ask()
    world.advance()
    destination = world.backup["status"]["destination"]
    made_again(world)
    assert world.advance() == "Failed"
    assert destination in world.backup["status"]["error"]
    assert not world.names("Job")


def test_one_that_velero_makes_from_before_there_were_records_fails():
    world = World()
    world.ask(labels={"velero.io/restore-name": "r"})
    assert world.advance() == "Failed"
    assert not world.names("Job")


def test_one_that_only_lost_its_status_goes_on():
    world = World()
    world.ask()
    world.advance()
    destination = world.objects[BACKUP, "b"].pop("status")["destination"]
    world.end_job("xb-b")
    assert world.advance() == "Succeeded"
    assert world.backup["status"]["destination"] == destination


@pytest.mark.parametrize("annotations", [None, {"pxc.k8s/record": "[1"}, {"pxc.k8s/record": "[]"}])
def test_a_copy_under_another_name_is_a_new_backup(annotations):
    world = taken(FOUNDED)
    destination = world.backup["status"]["destination"]
    made_again(world, name="c", **{"annotations": annotations} if annotations else {})
    assert world.advance("c") == "Starting"
    assert world.backup["status"]["destination"] != destination


@pytest.mark.parametrize(("namespace", "claims"), [("demo", 0), ("staging", 1)])
def test_only_in_its_own_namespace_does_it_still_delete_its_data(namespace, claims):
    world = taken(FOUNDED, storage="pvc", finalizers=[DELETE])
    made_again(world, namespace=namespace)
    world.advance()
    world.delete(world.backup)
    world.advance()
    assert world.backup is None
    assert len(world.names("PersistentVolumeClaim")) == claims


def test_retention_goes_by_the_age_of_the_data():
    schedule = {"name": "daily", "schedule": "@daily", "storageName": "s3", "keep": 1}
    (daily,) = schedules_of(parse_cluster(demo({"backup": {"schedule": [schedule]}})))
    world = World()
    for name in ("older", "newer"):
        taken(FOUNDED, name=name, world=world, labels=daily.labels)
        world.wait(60)
    for name in ("newer", "older"):
        made_again(world, name)
        world.advance(name)
    backups = [world.objects[BACKUP, name] for name in ("older", "newer")]
    assert list(map(name_of, expired(daily, backups))) == ["older"]
