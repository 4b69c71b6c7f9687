"""Schedules and retention, with no operator and no playbook running."""

import pytest

from lab.shell import wait_until
from tests.support.backups import back_up, backups_of, release_backups, s3_storage
from tests.support.cluster import ONE_MEMBER
from tests.support.restores import orders, restore, set_orders
from tests.support.stores import stored

SPEC = ONE_MEMBER
# Once a year, so that only the test starts it.
RARELY = "0 0 1 1 *"


@pytest.fixture(scope="module", autouse=True)
def released(cluster):
    yield
    release_backups(cluster)


def schedule(cluster, name, cron, storage, count):
    entry = {"name": name, "schedule": cron, "storageName": storage, "retention": {"count": count}}
    storages = {"s3": s3_storage(f"{cluster.namespace}/{name}")}
    cluster.edit({"backup": {"schedule": [entry], "storages": storages, "allowParallel": False}})
    cluster.deploy()
    (cron_job,) = cluster.get("cronjobs")
    return cron_job["metadata"]["name"]


def fire(cluster, cron_job, run):
    """Whether the run has succeeded."""
    cluster.kubectl("create", "job", run, f"--from=cronjob/{cron_job}", "-n", cluster.namespace)
    ended = wait_until(
        lambda: cluster.get("job", run)["status"].get("conditions"), run, timeout=300
    )
    print(cluster.kubectl("logs", f"job/{run}", "-n", cluster.namespace))
    return "succeeded" in cluster.get("job", run)["status"] and bool(ended)


def scheduled(cluster, name):
    return {
        backup["status"]["destination"]
        for backup in backups_of(cluster).values()
        if backup["metadata"].get("labels", {}).get("percona.com/backup-ancestor", "")[6:] == name
        and backup.get("status", {}).get("state") == "Succeeded"
    }


def in_bucket(lab, cluster, name):
    keys = stored(lab, f"s3://backups/{cluster.namespace}/{name}/")
    return {f"s3://backups/{key.partition('-full')[0]}-full" for key in keys}


def test_a_run_replaces_the_oldest_backup_and_leaves_those_taken_by_hand(lab, cluster):
    cron_job = schedule(cluster, "bucket", RARELY, "s3", 1)
    assert not cluster.deploy().changed
    # Nobody follows this one, so the schedule's pod has to see that it gave up the lock.
    by_hand = back_up(cluster, "by-hand", storage="s3", wait=False)["backup"]["destination"]
    assert fire(cluster, cron_job, "run-1")
    first = scheduled(cluster, "bucket")
    assert fire(cluster, cron_job, "run-2")
    second = scheduled(cluster, "bucket")
    assert len(first) == len(second) == 1
    assert first != second
    [(_, uuid)] = cluster.sql("SHOW STATUS LIKE 'wsrep_cluster_state_uuid'")
    assert {b["status"]["extensions"]["history"] for b in backups_of(cluster).values()} == {uuid}
    assert in_bucket(lab, cluster, "bucket") == second | {by_hand}


def test_claims_expire_too(cluster):
    cron_job = schedule(cluster, "claims", RARELY, "pvc", 1)
    assert fire(cluster, cron_job, "run-3")
    assert fire(cluster, cron_job, "run-4")
    wait_until(
        lambda: (
            scheduled(cluster, "claims")
            == {f"pvc/{claim['metadata']['name']}" for claim in cluster.get("pvc")}
            - {"pvc/datadir-demo-pxc-0"}
        ),
        "one claim to be left",
    )
    assert len(scheduled(cluster, "claims")) == 1


def test_a_failed_run_fails_its_job_and_deploy_says_why(cluster):
    cron_job = schedule(cluster, "broken", RARELY, "s3", 1)
    cluster.kubectl("delete", "secret", "demo-s3", "-n", cluster.namespace)
    assert not fire(cluster, cron_job, "run-5")
    assert 'secret "demo-s3" not found' in " ".join(cluster.deploy().output.split())


@pytest.mark.slow
@pytest.mark.timeout(1500)
def test_a_one_minute_schedule_keeps_two_backups_that_can_be_restored(lab, cluster):
    set_orders(cluster, 1, 2)
    schedule(cluster, "minutely", "* * * * *", "s3", 2)
    seen = set()

    def has_expired_one():
        seen.update(scheduled(cluster, "minutely"))
        return len(seen) > 2 and min(seen) not in scheduled(cluster, "minutely")

    wait_until(has_expired_one, "a third backup to replace the first", timeout=600)
    # Or later runs would replace the two while they wait for their turn.
    cron_job = schedule(cluster, "minutely", RARELY, "s3", 2)
    wait_until(lambda: not cluster.get("cronjob", cron_job)["status"].get("active"), "the last run")
    kept = scheduled(cluster, "minutely")
    assert len(kept) == 2
    assert in_bucket(lab, cluster, "minutely") == kept

    names = {b.get("status", {}).get("destination"): n for n, b in backups_of(cluster).items()}
    for destination in sorted(kept):
        set_orders(cluster, 99)
        assert restore(cluster, names[destination])["restore"]["state"] == "Succeeded"
        assert orders(cluster) == [1, 2]
