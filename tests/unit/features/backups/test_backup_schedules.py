import re
from dataclasses import replace
from datetime import timedelta

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base.objects import name_of, timestamp
from ansible_collections.pxc.k8s.plugins.module_utils._features.backups.decisions.retention import (
    expired,
    expiry,
    lapse,
    scheduled_backup,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.backups.manifests.schedules import (
    schedule_objects,
    schedules_of,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.backups.program import (
    backup_program,
)
from ansible_collections.pxc.k8s.plugins.module_utils._spec.cluster import parse_cluster
from hypothesis import given
from hypothesis import strategies as st

from tests.support.backup_world import START, backup_resource, demo

PROGRAM = backup_program()


def cluster_with(spec=None, **fields):
    schedule = {"name": "daily", "schedule": "0 0 * * *", "storageName": "s3", "keep": 2} | fields
    spec = spec or {}
    return parse_cluster(demo(spec | {"backup": spec.get("backup", {}) | {"schedule": [schedule]}}))


def objects_of(cluster):
    return {obj["kind"]: obj for obj in schedule_objects(cluster, PROGRAM)}


(DAILY,) = schedules_of(cluster_with())


def taken(day, state="Succeeded", cluster="demo", labels=DAILY.labels, verified=None, **metadata):
    created = timestamp(START + timedelta(days=day))
    metadata |= {"creationTimestamp": created, "labels": labels, "resourceVersion": "1"}
    conditions = [{"type": "Verified", "status": verified}] if verified else []
    status = {
        "state": state,
        "conditions": conditions,
        "destination": f"s3://b/{day}",
        "error": "e",
    }
    return backup_resource(f"b{day}", spec={"pxcCluster": cluster}, **metadata) | {"status": status}


@pytest.mark.parametrize(
    ("version", "ancestor_label", "finalizer"),
    [
        ("1.14.0", "ancestor", "delete-s3-backup"),
        ("1.15.0", "ancestor", "percona.com/delete-backup"),
        ("1.19.0", "percona.com/backup-ancestor", "percona.com/delete-backup"),
    ],
)
def test_a_scheduled_backup_is_named_and_labelled_as_by_percona(version, ancestor_label, finalizer):
    (schedule,) = schedules_of(cluster_with({"crVersion": version}))
    metadata = scheduled_backup(schedule, "demo", "run", START)["metadata"]
    assert metadata["name"] == "cron-demo-s3-202712345-372f8"
    assert metadata["labels"][ancestor_label] == "20dce-daily"
    assert metadata["finalizers"] == [finalizer]


@given(
    keep=st.integers(0, 3),
    backups=st.lists(
        st.fixed_dictionaries(
            {
                "state": st.sampled_from(["Succeeded", "Succeeded", "Failed", "Running"]),
                "cluster": st.sampled_from(["demo", "demo", "other"]),
                "labels": st.sampled_from([DAILY.labels, {"ancestor": DAILY.ancestor}, {}]),
                "verified": st.sampled_from([None, "True", "False"]),
                "deletionTimestamp": st.sampled_from([None, None, timestamp(START)]),
            }
        ),
        max_size=12,
    ),
)
def test_retention_keeps_the_newest_and_touches_only_its_own(keep, backups):
    made = [taken(day, **fields) for day, fields in enumerate(backups)]
    gone = {int(name_of(b)[1:]) for b in expired(replace(DAILY, keep=keep), made)}
    good = [
        day
        for day, b in enumerate(backups)
        if (b["state"], b["cluster"], b["deletionTimestamp"]) == ("Succeeded", "demo", None)
        and b["labels"]
    ]
    trusted = [day for day in good if backups[day]["verified"] != "False"]
    assert gone == (set(good[:-keep]) - set(trusted[-1:]) if keep else set())


def test_a_backup_that_is_being_read_does_not_expire():
    restores = [
        {"spec": {"backupName": "b0"}},
        {"spec": {"backupSource": {"destination": "s3://b/1"}}, "status": {"state": "Restoring"}},
        {"spec": {"backupName": "b2"}, "status": {"state": "Succeeded"}},
    ]
    due = [taken(0), taken(1), taken(2), taken(3, verified="Unknown")]
    assert [name_of(write.target) for write in expiry(DAILY, due, restores)] == ["b2"]


def test_turning_delete_from_storage_off_spares_the_data_of_earlier_backups():
    (schedule,) = schedules_of(cluster_with(retention={"count": 2, "deleteFromStorage": False}))
    old = taken(0, finalizers=["percona.com/delete-backup"])
    release, deletion = expiry(schedule, [old], [])
    assert (release.body["metadata"]["finalizers"], deletion.verb) == ([], "delete")
    assert [write.verb for write in expiry(DAILY, [old], [])] == ["delete"]


@pytest.mark.parametrize(
    ("backups", "status", "seconds", "said"),
    [
        ([], {}, 600, None),
        ([], {"active": [{}]}, 10, None),
        ([taken(-1)], {"active": [{}]}, 600, "has made no backup"),
        ([taken(-1)], {"active": []}, 10, "has made no backup"),
        ([taken(-1, "Running")], {"active": [{}]}, 600, "b-1, has not ended"),
        ([taken(0, "Running")], {"active": [{}]}, 600, None),
        ([taken(0)], {"active": [{}]}, 600, None),
        ([taken(-1), taken(0, "Failed")], {"active": []}, 600, "b0, failed: e"),
    ],
)
def test_a_run_without_a_backup_is_reported(backups, status, seconds, said):
    status = status and status | {"lastScheduleTime": timestamp(START)}
    cron_job = {"metadata": {"name": "c"}, "status": status}
    found = lapse(DAILY, cron_job, backups, START + timedelta(seconds=seconds))
    assert said in found if said else found is None


def test_the_cron_job_follows_time_zone_and_pause():
    spec = objects_of(cluster_with({"pause": True}, schedule="TZ=Asia/Tokyo @daily"))["CronJob"][
        "spec"
    ]
    assert (spec["schedule"], spec["timeZone"], spec["suspend"]) == (
        "0 0 * * *",
        "Asia/Tokyo",
        True,
    )


def test_any_schedules_name_gives_a_valid_cron_job():
    names = {name_of(objects_of(cluster_with(name=n))["CronJob"]) for n in ("A_b" * 19, "a.b" * 19)}
    assert len(names) == 2
    assert all(re.fullmatch("[a-z0-9-]{1,52}", name) for name in names)


@pytest.mark.parametrize(
    ("fields", "deletable"),
    [
        ({"keep": 0}, {"jobs"}),
        ({}, {"jobs", "perconaxtradbclusterbackups"}),
        ({"storageName": "pvc"}, {"jobs", "perconaxtradbclusterbackups", "persistentvolumeclaims"}),
    ],
)
def test_the_account_may_do_only_what_the_settings_need(fields, deletable):
    rules = objects_of(cluster_with(**fields))["Role"]["rules"]
    assert {rule["resources"][0] for rule in rules if "delete" in rule["verbs"]} == deletable
    assert not {rule["resources"][0] for rule in rules} & {"secrets", "pods/exec", "*"}
