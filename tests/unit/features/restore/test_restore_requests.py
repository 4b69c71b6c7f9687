"""Which Restores are refused, and the Jobs of those that are not."""

from datetime import UTC, datetime

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base.errors import PxcError
from ansible_collections.pxc.k8s.plugins.module_utils._engine.commands.restore import point_in_time
from ansible_collections.pxc.k8s.plugins.module_utils._features.binlogs.decisions import gaps
from ansible_collections.pxc.k8s.plugins.module_utils._features.binlogs.manifests.collector import (
    collector_objects,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.restore.decisions.request import (
    collects_into,
    fingerprint,
    plan_restore,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.restore.manifests import jobs

from tests.support.resources import CLAIM, cluster_with, resource_of

S3 = {"bucket": "b/p", "region": "r", "endpointUrl": "http://s3", "credentialsSecret": "keys"}
AZURE = {"container": "c/p", "credentialsSecret": "keys", "blockSize": 7}
FIELDS = {
    "backup.storages": {
        "s3": {"type": "s3", "s3": S3, "containerOptions": {"args": {"xbcloud": ["--a"]}}},
        "logs": {"type": "s3", "s3": S3 | {"bucket": "logs"}, "verifyTLS": False},
        "azure": {"type": "azure", "azure": AZURE},
        "pvc": {"type": "filesystem", "volume": CLAIM},
    },
    "backup.pitr": {"enabled": True, "storageName": "logs"},
}
CLUSTER = cluster_with(FIELDS)
UUID = "3e11fa47-71ca-11e1-9e33-c80aa9429562"
GAP = {"type": "PITRReady", "status": "False", "message": "binlogs after GTID set 7 were not found"}
LATEST = {"type": "latest"}


def backup(name, destination="s3://b/p/full", created="2027-01-01T09:00:00Z", **status):
    usual = {"state": "Succeeded", "storageName": "s3", "completed": "2027-01-01T10:00:00Z"}
    made = resource_of("Backup", {"pxcCluster": "db"}, name)
    made["metadata"]["creationTimestamp"] = created
    return made | {"status": usual | {"destination": destination} | status}


BACKUPS = [
    backup("good"),
    backup("running", state="Running"),
    backup("claim", "pvc/xb-claim", storageName="pvc"),
    backup("gap", "s3://b/gap", conditions=[GAP], latestRestorableTime="2027-01-01T12:00:00Z"),
]


def request(name="undo", annotations=None, **spec):
    made = resource_of("Restore", {"pxcCluster": "db"} | spec, name)
    made["metadata"] |= {"uid": "01234567-89", "annotations": annotations or {}}
    return made


def plan(cluster=CLUSTER, **fields):
    return plan_restore(cluster, request(**fields), BACKUPS)


def at(date):
    return {"type": "date", "date": f"2027-01-01 {date}"}


def container(job):
    return job["spec"]["template"]["spec"]["containers"][0]


def variables(job):
    return {
        entry["name"]: entry.get("value") or entry.get("valueFrom", {}).get("secretKeyRef")
        for entry in container(job)["env"]
    }


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({"backupName": "absent"}, "there is no backup absent"),
        ({"backupName": "running"}, "is Running, not Succeeded"),
        ({"backupName": "good", "name": "n" * 49}, "at most 48 characters"),
        ({"backupSource": {"destination": "s3://b"}}, "is none of"),
        ({"backupSource": {"destination": "s3://b/x"}}, "needs spec.backupSource.s3"),
        ({"backupSource": {"destination": "pvc/x", "storage_type": "s3"}}, "storage_type"),
        (
            {"backupSource": {"destination": "azure://c/x", "azure": {"container": "c"}}},
            "credentialsSecret",
        ),
        ({"backupName": "claim", "pitr": LATEST}, "not one on a claim"),
        ({"backupName": "good", "pitr": at("09:59:59")}, "before the backup's end"),
        (
            {"backupName": "good", "pitr": LATEST | {"backupSource": {"storageName": "azure"}}},
            "of type s3",
        ),
        *(
            ({"backupName": "good", "pitr": {"type": kind, "gtid": gtid}}, "spec.pitr.gtid")
            for kind in ("transaction", "skip")
            for gtid in ("soon", f"{UUID}:0", f"{UUID}:7-5", f"{UUID}:7; id", "-" * 36 + ":7", ",")
        ),
        ({"backupName": "good", "pitr": {"type": "transaction", "gtid": f"{UUID}:5-7"}}, "not one"),
        ({"backupName": "gap", "pitr": LATEST}, "have a gap"),
        ({"backupName": "gap", "pitr": at("12:00:01")}, "a date up to 2027-01-01T12:00:00Z"),
        ({"backupSource": {"destination": "s3://b/gap", "s3": S3}, "pitr": LATEST}, "have a gap"),
        (
            {"backupName": "good", "cluster": cluster_with({"pxc.volumeSpec": {"emptyDir": {}}})},
            "persistentVolumeClaim",
        ),
        (
            {
                "backupName": "good",
                "cluster": cluster_with({"extensions.strategies.haproxy": "init"}),
            },
            "strategies.haproxy",
        ),
    ],
)
def test_refusals(fields, why):
    with pytest.raises(PxcError, match=why):
        plan(**fields)


def test_a_gap_does_not_matter_before_it_or_when_overridden():
    assert plan(backupName="gap").target is None
    assert not plan(backupName="gap", pitr=at("12:00:00")).despite_gaps
    unsafe = {"percona.com/unsafe-pitr": ""}
    assert plan(backupName="gap", pitr=LATEST, annotations=unsafe).despite_gaps


def test_the_reach_that_perconas_operator_noted_may_lie_beyond_the_gap():
    theirs = GAP | {"message": "Binlog with GTID set 7 not found"}
    adopted = backup("old", conditions=[theirs], latestRestorableTime="2027-01-01T12:00:00Z")
    with pytest.raises(PxcError, match="Choose a later backup; or"):
        plan_restore(CLUSTER, request(backupName="old", pitr=at("11:00:00")), [adopted])


@pytest.mark.parametrize(
    ("fields", "asked"),
    [
        ({"backupName": "good", "pitr": LATEST}, True),
        ({"backupSource": {"destination": "s3://b/far", "s3": S3}, "pitr": at("11:00:00")}, True),
        ({"backupName": "good"}, False),
        ({"backupName": "gap", "pitr": at("12:00:00")}, False),
        ({"backupName": "good", "pitr": LATEST, "annotations": {gaps.UNSAFE_PITR: ""}}, False),
    ],
)
def test_the_store_is_asked_for_a_mark_before_a_replay_that_may_cross_a_gap(fields, asked):
    pod = jobs.download_job(CLUSTER, plan(**fields))["spec"]["template"]["spec"]
    assert (pod["initContainers"][0]["name"] == "gap-check") == asked


def test_a_document_is_known_again_by_its_name_and_spec():
    again = request(backupName="good")
    again["metadata"]["uid"] = "another"
    others = (request(backupName="gap"), request("renamed", backupName="good"))
    assert fingerprint(again) == fingerprint(request(backupName="good"))
    assert fingerprint(again) not in map(fingerprint, others)


def test_the_download_from_s3_has_perconas_name_and_variables():
    made = plan(backupName="good", resources={"limits": {"memory": "1G"}})
    job = jobs.download_job(CLUSTER, made, node="node-1")

    assert (
        job["metadata"]["name"]
        == job["metadata"]["labels"]["percona.com/restore-job-name"]
        == "restore-job-undo-db"
    )
    assert container(job)["command"][-1] == "/opt/percona/backup/recovery-cloud.sh"
    assert variables(job) == {
        "PXC_SERVICE": "db-pxc",
        "PXC_USER": "xtrabackup",
        "PXC_PASS": {"name": "internal-db", "key": "xtrabackup"},
        "VERIFY_TLS": "true",
        "S3_BUCKET_URL": "b/p/full",
        "ENDPOINT": "http://s3",
        "DEFAULT_REGION": "r",
        "ACCESS_KEY_ID": {"name": "keys", "key": "AWS_ACCESS_KEY_ID"},
        "SECRET_ACCESS_KEY": {"name": "keys", "key": "AWS_SECRET_ACCESS_KEY"},
        "XB_USE_MEMORY": "750000000",
        "XBCLOUD_EXTRA_ARGS": "--a",
    }


def test_the_download_never_mounts_a_members_volume():
    job = jobs.download_job(CLUSTER, plan(backupName="good"), claim="datadir-db-pxc-0")
    volumes = job["spec"]["template"]["spec"]["volumes"]
    claims = {
        v["name"]: v["persistentVolumeClaim"]["claimName"]
        for v in volumes
        if "persistentVolumeClaim" in v
    }
    mounted = {claims.get(entry["name"]) for entry in container(job)["volumeMounts"]}
    assert "datadir-db-pxc-0" in claims.values()
    assert mounted == {None, "restore-01234567-db"}


@pytest.mark.parametrize("destination", ["azure://c/p/full", "azure://c/full", "azure://c/p2/full"])
def test_an_azure_containers_prefix_counts_once(destination):
    made = plan(backupSource={"destination": destination, "azure": AZURE})
    found = variables(jobs.download_job(CLUSTER, made))
    assert (found["AZURE_CONTAINER_NAME"], found["BACKUP_PATH"]) == ("c", "p/full")


@pytest.mark.parametrize(
    ("version", "scripts"), [("1.17.0", ""), ("1.18.0", "/opt/percona/backup/")]
)
def test_a_claim_is_served_by_a_source_pod(version, scripts):
    cluster = cluster_with(FIELDS | {"crVersion": version})
    made = plan(cluster, backupName="claim")
    job, (pod, service) = (
        jobs.download_job(cluster, made),
        jobs.source_objects(cluster, made),
    )

    assert container(job)["command"] == [f"{scripts}recovery-pvc-joiner.sh"]
    assert pod["spec"]["containers"][0]["command"] == [f"{scripts}recovery-pvc-donor.sh"]
    assert (
        variables(job)["RESTORE_SRC_SERVICE"]
        == service["metadata"]["name"]
        == "restore-src-undo-db"
    )
    assert service["spec"]["selector"].items() <= pod["metadata"]["labels"].items()


def test_the_replay_reads_the_collectors_storage_and_is_never_retried():
    made = plan(backupName="good", pitr={"type": "skip", "gtid": f"{UUID}:7"})
    job = jobs.replay_job(CLUSTER, made)
    expected = {
        "PITR_RECOVERY_TYPE": "skip",
        "PITR_GTID": f"{UUID}:7",
        "S3_BUCKET_URL": "b/p/full",
        "BINLOG_S3_BUCKET_URL": "logs",
        "STORAGE_TYPE": "s3",
        "VERIFY_TLS": "false",
    }
    assert {name: variables(job)[name] for name in expected} == expected
    assert (job["metadata"]["name"], job["spec"]["backoffLimit"]) == ("pitr-job-undo-db", 0)
    own = {"storage_type": "s3", "s3": S3 | {"bucket": "logs/"}}
    assert collects_into(own, made.binlogs)
    elsewhere = LATEST | {"backupSource": {"storageName": "s3"}}
    assert not collects_into(own, plan(backupName="good", pitr=elsewhere).binlogs)


def test_the_collector_starts_a_new_cache_after_a_restore():
    keys = [
        variables(collector_objects(CLUSTER, lambda *_: None, restore)[0])["GTID_CACHE_KEY"]
        for restore in ("", "01234567-89")
    ]
    assert keys == ["gtid-binlog-cache.json", "gtid-binlog-cache-01234567.json"]


@pytest.mark.parametrize(
    ("until", "skip", "expected"),
    [
        (None, None, None),
        ("latest", None, LATEST),
        ("2027-01-01 10:00:00", None, at("10:00:00")),
        ("2027-01-01T12:00:00+02:00", None, at("10:00:00")),
        (f"{UUID}:23", None, {"type": "transaction", "gtid": f"{UUID}:23"}),
        ("1234567-1234567-9", None, {"type": "transaction", "gtid": "1234567-1234567-9"}),
        (None, f"{UUID}:1-3:7", {"type": "skip", "gtid": f"{UUID}:1-3:7"}),
    ],
)
def test_points_in_time(until, skip, expected):
    assert point_in_time(until, skip) == expected


@pytest.mark.parametrize(
    ("until", "skip"),
    [("yesterday", None), ("2027-01-01", None), ("1-1-1", "1-1-2"), (None, "x; y")],
)
def test_unclear_points_in_time_are_refused(until, skip):
    with pytest.raises(PxcError):
        point_in_time(until, skip)


def test_a_gap_cuts_off_every_backup_that_was_begun_before_it():
    noticed = datetime(2027, 1, 1, 11, tzinfo=UTC)
    collected = gaps.read_collected(f"latest \ngap {noticed.timestamp():.0f} {UUID}:1-7\n")
    later = backup("later", created="2027-01-01T11:00:01Z")

    assert collected[:3] == (None, noticed, f"{UUID}:1-7")
    assert gaps.cut_off_by(noticed, [*BACKUPS, later]) == BACKUPS[:3]
