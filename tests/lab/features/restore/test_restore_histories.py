"""Replays after the history of the data has broken. Only playbooks run, so any checkout can."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import UTC, datetime

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base.errors import PxcError
from ansible_collections.pxc.k8s.plugins.module_utils._base.objects import timestamp

from lab import faults
from lab.shell import run, wait_until
from tests.support import scenarios, volumes
from tests.support.backups import backups_of
from tests.support.cluster import ONE_MEMBER
from tests.support.restores import collector_pods, deployed, orders, server_time, set_orders

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1800)]

PITR = {"enabled": True, "storageName": "binlogs", "timeBetweenUploads": 5}
MEMBER = "demo-pxc-0"
COPY = ["cp", "--archive", "--no-target-directory"]


@pytest.fixture
def cluster(kubectl, namespace, tmp_path):
    with deployed(kubectl, namespace, tmp_path, ONE_MEMBER | {"backup": {"pitr": PITR}}) as running:
        set_orders(running)
        yield running


def write(cluster, numbers):
    cluster.sql(*(f"INSERT INTO shop.orders VALUES ({number})" for number in numbers))


def back_up(cluster, name):
    cluster.run("backup", pxc_storage="s3", pxc_backup=name)


def write_and_upload(cluster, backup, numbers):
    """Returns a time before these rows, and after all others."""
    moment = server_time(cluster)
    write(cluster, numbers[:-1])
    last = server_time(cluster)
    write(cluster, numbers[-1:])

    def uploaded():
        cluster.deploy()
        return backups_of(cluster)[backup]["status"].get("latestRestorableTime", "") >= last

    wait_until(uploaded, "the collector's upload", timeout=300)
    return moment


def last_upload(cluster):
    """As the collector tells it, so that no run looks at the cluster."""
    [pod] = collector_pods(cluster)
    inside = ("exec", pod["metadata"]["name"], "-n", cluster.namespace, "--")
    timeline = cluster.kubectl(*inside, "sh", "-c", "tail -n 1 /tmp/pitr-timeline || echo 0")
    return timestamp(datetime.fromtimestamp(int(timeline), UTC))


@contextmanager
def stopped(lab, cluster):
    """The member stops cleanly and starts again, with no run."""
    marker = volumes.hold_down(lab, cluster, MEMBER)
    yield
    marker.unlink()

    def answers():
        with suppress(PxcError):
            return cluster.sql("SELECT 1")

    wait_until(answers, "the member to serve through the proxy", timeout=180)


def put_back(older, volume):
    for entry in volume.iterdir():
        if entry.name != "sleep-forever":
            shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
    run(*COPY, older, volume)


def refusal(cluster, **variables):
    pods = cluster.pod_uids()
    output = " ".join(cluster.run("restore", fails=True, **variables).output.split())
    assert cluster.pod_uids() == pods
    return output


def kill_during_a_schema_change(lab, cluster):
    cluster.sql("CREATE TABLE shop.slow (id INT PRIMARY KEY) SELECT seq id FROM shop.seq_1_to_9999")
    alter = "ALTER TABLE shop.slow ADD CHECK (SHA2(REPEAT('x', 9000000 + id), 512) <> '')"
    running = "SELECT 1 FROM information_schema.processlist WHERE state = 'copy to tmp table'"
    with ThreadPoolExecutor(1) as pool, cluster.session(MEMBER) as watcher:
        pool.submit(cluster.sql, alter, pod=MEMBER)
        wait_until(lambda: watcher.query(running), "the schema change")
        scenarios.kill_all(lab, cluster)


def test_after_a_crash_in_a_schema_change_no_replay_drops_the_later_rows(lab, cluster):
    back_up(cluster, "before")
    write(cluster, range(15))
    inside = write_and_upload(cluster, "before", range(15, 20))
    kill_during_a_schema_change(lab, cluster)
    cluster.deploy()
    write(cluster, range(20, 120))

    for until in ("latest", server_time(cluster)):
        said = refusal(cluster, pxc_backup="before", pxc_until=until)
        assert "the history of this backup ended" in said
        assert "choose a time up to 20" in said
    assert orders(cluster) == list(range(120))

    back_up(cluster, "after")
    assert "Restore backup after" in refusal(cluster, pxc_backup="before", pxc_until="latest")
    cluster.run("restore", pxc_backup="before", pxc_until=inside)
    assert orders(cluster) == list(range(15))
    assert "(restore)" in refusal(cluster, pxc_backup="after", pxc_until="latest")


def test_after_an_accepted_loss_a_replay_gives_the_new_rows_and_none_of_the_lost(
    lab, cluster, tmp_path
):
    volume = faults.claim_directory(lab, cluster.namespace, f"datadir-{MEMBER}")
    back_up(cluster, "before")
    write(cluster, range(10))
    cluster.edit({"pause": True}).deploy()
    run(*COPY, volume, tmp_path / "older")
    cluster.edit({"pause": False}).deploy()
    write_and_upload(cluster, "before", range(500, 550))
    cluster.edit({"pause": True}).deploy()
    put_back(tmp_path / "older", volume)
    cluster.edit({"pause": False, "extensions": {"recovery": {"acceptDataLoss": True}}}).deploy()
    assert orders(cluster) == list(range(10))

    back_up(cluster, "after")
    write(cluster, range(10, 110))
    cluster.run("restore", pxc_backup="after", pxc_until="latest")

    assert orders(cluster) == list(range(110))


def test_a_rollback_that_no_run_saw_is_told_by_the_binlog_store(lab, cluster, tmp_path):
    volume = faults.claim_directory(lab, cluster.namespace, f"datadir-{MEMBER}")
    back_up(cluster, "before")
    write(cluster, range(10))
    with stopped(lab, cluster):
        run(*COPY, volume, tmp_path / "older")
    write(cluster, range(500, 550))
    last = server_time(cluster)
    write(cluster, [550])
    wait_until(lambda: last_upload(cluster) >= last, "the collector's upload", timeout=120)
    with stopped(lab, cluster):
        put_back(tmp_path / "older", volume)

    said = " ".join(cluster.deploy(fails=True).output.split())
    assert "they went back by 51 or more transactions" in said
    write(cluster, range(10, 110))
    assert "gap" in refusal(cluster, pxc_backup="before", pxc_until="latest")
    cluster.edit({"pause": True}).deploy()
    cluster.edit({"pause": False, "extensions": {"recovery": {"acceptDataLoss": True}}}).deploy()
    back_up(cluster, "after")
    write(cluster, range(110, 120))
    cluster.run("restore", pxc_backup="after", pxc_until="latest")
    assert orders(cluster) == list(range(120))


def test_a_rollback_is_told_although_the_member_has_overtaken_the_store(lab, cluster, tmp_path):
    volume = faults.claim_directory(lab, cluster.namespace, f"datadir-{MEMBER}")
    back_up(cluster, "before")
    with stopped(lab, cluster):
        run(*COPY, volume, tmp_path / "older")
    last = server_time(cluster)
    write(cluster, range(500, 505))
    wait_until(lambda: last_upload(cluster) >= last, "the collector's upload", timeout=120)
    with stopped(lab, cluster):
        put_back(tmp_path / "older", volume)
    write(cluster, range(20))

    assert "gap" in refusal(cluster, pxc_backup="before", pxc_until="latest")
    assert orders(cluster) == list(range(20))
    assert "WentBack" in [event["reason"] for event in cluster.get("events")]


def test_a_replay_passes_the_point_at_which_the_resource_was_made_again(cluster):
    back_up(cluster, "before")
    write_and_upload(cluster, "before", range(20))
    cluster.kubectl("delete", "pxc", "demo", "-n", cluster.namespace)
    cluster.wait_until_gone("pxc")
    cluster.deploy()
    write(cluster, range(20, 25))
    cluster.run("restore", pxc_backup="before", pxc_until="latest")
    assert orders(cluster) == list(range(25))


def test_a_cluster_that_is_down_is_replayed_to_its_end_only_on_the_users_word(cluster):
    back_up(cluster, "base")
    write_and_upload(cluster, "base", range(5))
    cluster.edit({"backup": {"pitr": {"enabled": False}}}).deploy()
    wait_until(lambda: not collector_pods(cluster), "the collector to go")
    write(cluster, range(5, 12))
    latest = {"pxc_backup": "base", "pxc_until": "latest"}

    assert "the last 7 transactions" in cluster.run("restore", fails=True, **latest).output
    write(cluster, [12])

    cluster.edit({"pause": True}).deploy()
    assert "(5 past the backup)" in refusal(cluster, **latest)
    accepted = cluster.run("restore", pxc_unsafe_pitr=True, **latest)
    assert "as you accepted" in accepted.output
    cluster.edit({"pause": False}).deploy()
    assert orders(cluster) == list(range(5))
