"""Backups and binlogs across breaks in the history, and with nobody watching the collector."""

import threading
from contextlib import suppress

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base.objects import condition_of, dig
from ansible_collections.pxc.k8s.plugins.module_utils._sql.errors import SqlError

from lab import faults, stores
from lab.shell import wait_until
from tests.support.backups import back_up, backups_of
from tests.support.cluster import ONE_MEMBER
from tests.support.restores import deployed, good_backup, orders, restore, run_passes, set_orders
from tests.support.stores import stored

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1800)]

UUID = "SHOW STATUS LIKE 'wsrep_cluster_state_uuid'"


@pytest.fixture(scope="module")
def cluster(kubectl, module_namespace, tmp_path_factory):
    backup = {
        "pitr": {"enabled": True, "storageName": "binlogs", "timeBetweenUploads": 3},
        "schedule": [{"name": "yearly", "schedule": "@yearly", "storageName": "s3"}],
    }
    spec = ONE_MEMBER | {"backup": backup}
    with deployed(kubectl, module_namespace, tmp_path_factory.mktemp("cluster"), spec) as running:
        yield running


def degraded(cluster):
    run_passes(cluster)
    condition = cluster.condition("Degraded")
    return condition["message"] if condition["status"] == "True" else ""


def binlogs(lab, cluster):
    return set(stored(lab, f"s3://{stores.BUCKET}/{cluster.namespace}/binlogs/"))


def promised(cluster, backup):
    return dig(backups_of(cluster)[backup], "status", "latestRestorableTime", default="")


def write_until_promised(cluster, backup, order):
    [(now,)] = cluster.sql("DO SLEEP(1)", "SELECT UTC_TIMESTAMP()")
    cluster.sql(f"INSERT INTO shop.orders VALUES ({order})")

    def reached():
        run_passes(cluster)
        return promised(cluster, backup) >= f"{now:%Y-%m-%dT%H:%M:%SZ}"

    wait_until(reached, "the collector's upload")


def replace_collector(cluster, meanwhile=lambda: None):
    def pods():
        return [p for p in cluster.get("pods") if p["metadata"]["name"].startswith("demo-pitr-")]

    scale = ("scale", "deployment/demo-pitr", "-n", cluster.namespace)
    cluster.kubectl(*scale, "--replicas=0")
    wait_until(lambda: not pods(), "the collector to go")
    meanwhile()
    cluster.kubectl(*scale, "--replicas=1")
    wait_until(lambda: [p for p in pods() if p["status"]["phase"] == "Running"], "a collector")


def backup_after_break(cluster, earlier):
    run_passes(cluster)
    (name,) = set(backups_of(cluster)) - earlier
    assert back_up(cluster, name)["backup"]["state"] == "Succeeded"
    assert not degraded(cluster)
    return name


def crash_in_a_schema_change(lab, cluster):
    def alter():
        with suppress(SqlError):
            cluster.sql("ALTER TABLE shop.bulk FORCE, ALGORITHM=COPY", pod="demo-pxc-0")

    cluster.sql("CREATE TABLE shop.bulk (PRIMARY KEY (seq)) SELECT seq FROM shop.seq_1_to_500000")
    altering = threading.Thread(target=alter)
    with cluster.session("demo-pxc-0") as session:
        altering.start()
        copying = "SELECT COUNT(*) FROM information_schema.processlist WHERE state LIKE 'copy to%'"
        while altering.is_alive() and not session.value(copying):
            pass
    faults.kill_containers(lab, cluster.namespace, ["demo-pxc-0"], "pxc")
    altering.join()


def test_after_each_break_one_backup_is_taken_and_the_binlogs_go_on_apart(lab, cluster):
    set_orders(cluster, 1)
    good_backup(cluster, "first", "s3")
    write_until_promised(cluster, "first", 2)
    before, reach = cluster.sql(UUID), promised(cluster, "first")

    crash_in_a_schema_change(lab, cluster)
    cluster.deploy()
    assert cluster.sql(UUID) != before
    recovered = backup_after_break(cluster, {"first"})
    write_until_promised(cluster, recovered, 3)
    assert promised(cluster, "first") == reach

    assert restore(cluster, recovered, replay_until="latest")["restore"]["state"] == "Succeeded"
    assert orders(cluster) == [1, 2, 3]
    restored = backup_after_break(cluster, {"first", recovered})
    write_until_promised(cluster, restored, 4)
    assert len({name.rpartition("/")[0] for name in binlogs(lab, cluster)}) == 3

    back_up(cluster, restored, state="absent")
    assert "has no backup since" in degraded(cluster)
    assert set(backups_of(cluster)) == {"first", recovered}


def test_a_gap_that_only_a_replaced_collector_saw_is_found_in_the_store(lab, cluster):
    set_orders(cluster, 1)
    good_backup(cluster, "before-gap", "s3")
    write_until_promised(cluster, "before-gap", 2)
    replace_collector(cluster)
    write_until_promised(cluster, "before-gap", 3)
    reach = promised(cluster, "before-gap")

    def purged():
        newest = cluster.sql("SHOW BINARY LOGS")[-1][0]
        return len(cluster.sql(f"PURGE BINARY LOGS TO '{newest}'", "SHOW BINARY LOGS")) == 1

    def lose_an_order():
        cluster.sql("INSERT INTO shop.orders VALUES (4)", "FLUSH BINARY LOGS")
        wait_until(purged, "the old binlogs to go")

    for order, meanwhile in ((5, lose_an_order), (6, lambda: None)):
        replace_collector(cluster, meanwhile)
        earlier = binlogs(lab, cluster)
        cluster.sql(f"INSERT INTO shop.orders VALUES ({order})")
        wait_until(lambda earlier=earlier: binlogs(lab, cluster) > earlier, "an upload")
    cluster.deploy()

    assert promised(cluster, "before-gap") == reach
    assert condition_of(backups_of(cluster)["before-gap"], "PITRReady")["status"] == "False"
    assert "have a gap" in cluster.condition("Degraded")["message"]


def test_the_binlogs_go_on_past_a_resource_that_was_made_again(cluster):
    set_orders(cluster, 1)
    good_backup(cluster, "before-teardown", "s3")
    write_until_promised(cluster, "before-teardown", 2)
    cluster.run("teardown")
    cluster.deploy()
    write_until_promised(cluster, "before-teardown", 3)
    assert not degraded(cluster)


def test_a_store_that_cannot_be_reached_is_named(cluster):
    # The cluster's own headless Service: the name resolves, and nothing listens there.
    closed = {"binlogs": {"s3": {"endpointUrl": "http://demo-pxc:9"}}}
    cluster.edit({"backup": {"storages": closed}}).deploy()
    assert "the storage cannot be reached" in cluster.condition("Degraded")["message"]
