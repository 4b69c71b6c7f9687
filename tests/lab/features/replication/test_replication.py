"""A channel between two clusters."""

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._sql.errors import SqlError

from lab.shell import side_by_side, wait_until
from tests.support.accounts import one_pass, set_passwords, settle
from tests.support.cluster import ONE_MEMBER, merged

LABELLED = "--selector=percona.com/replicationPod"


def channels(*entries):
    return {"pxc": {"replicationChannels": list(entries)}}


def link(new_cluster, replica_spec, **configuration):
    source = new_cluster(merged(ONE_MEMBER, channels({"name": "dc", "isSource": True})), "source")
    channel = {
        "name": "dc",
        "sourcesList": [{"host": "source-pxc"}],
        "configuration": {"sourceConnectRetry": 1} | configuration,
    }
    replica = new_cluster(merged(replica_spec, channels(channel)), "replica")
    for cluster in (source, replica):
        secret = {"apiVersion": "v1", "kind": "Secret", "stringData": {"replication": "shared"}}
        cluster.kubectl.apply(
            secret
            | {"metadata": {"name": f"{cluster.name}-secrets", "namespace": source.namespace}}
        )
    side_by_side(source.deploy, replica.deploy)
    source.sql("CREATE DATABASE shop", "CREATE TABLE shop.t (id INT KEY)")
    return source, replica, channel


def assert_replicates(source, replica, number):
    source.sql(f"INSERT INTO shop.t VALUES ({number})")
    rows = source.sql("SELECT id FROM shop.t")

    def arrived():
        try:
            return all(
                found == rows for found in replica.on_members("SELECT * FROM shop.t").values()
            )
        except SqlError:
            return False

    wait_until(arrived, f"row {number} to arrive")


def running_on(replica):
    appliers = replica.on_members("SHOW GLOBAL STATUS LIKE 'Slaves_running'")
    running = [pod for pod, [(_, count)] in appliers.items() if count != "0"]
    labelled = replica.kubectl("get", "pods", LABELLED, "-oname", "-n", replica.namespace)
    assert labelled.split() == [f"pod/{pod}" for pod in running]
    return running


def test_a_replica_follows_its_source_until_it_is_promoted(new_cluster):
    source, replica, channel = link(new_cluster, ONE_MEMBER)
    assert_replicates(source, replica, 1)
    assert running_on(replica) == ["replica-pxc-0"]
    assert replica.sql("SELECT @@read_only") == [(1,)]
    assert replica.status()["pxcReplication"]["replicationChannels"][0]["name"] == "dc"
    assert one_pass(replica).settled

    for cluster in (replica, source):
        set_passwords(cluster, {"replication": "rotated"})
        settle(cluster)
    assert_replicates(source, replica, 2)

    two_sources = channel | {"sourcesList": [{"host": "source-pxc"}, {"host": "source-haproxy"}]}
    output = replica.edit(channels(two_sources)).deploy(fails=True).output
    assert "replicationChannels[0].sourcesList: MariaDB has no source failover" in output

    replica.edit(channels()).deploy()
    assert running_on(replica) == []
    assert replica.sql("SELECT @@read_only") == [(0,)]
    assert "pxcReplication" not in replica.status()

    replica.sql("SET GLOBAL read_only = ON")
    replica.edit(channels(channel)).deploy()
    assert_replicates(source, replica, 3)
    assert "replica-pxc-0 is read-only" in replica.edit(channels()).deploy(fails=True).output
    assert replica.sql("SELECT @@read_only") == [(1,)]


@pytest.mark.slow
def test_an_encrypted_channel_follows_the_writer_and_applies_each_row_once(new_cluster):
    # The keyring's Secret is the one that can be named freely, so it carries the source's CA.
    two_members = merged(ONE_MEMBER, {"pxc": {"size": 2}, "vaultSecretName": "source-ssl"})
    ca = "/etc/mysql/vault-keyring-secret/ca.crt"
    source, replica, _ = link(new_cluster, two_members, ssl=True, sslSkipVerify=True, ca=ca)
    assert_replicates(source, replica, 1)
    for number, (drained, writer) in enumerate([("ON", "replica-pxc-1"), ("OFF", "replica-pxc-0")]):
        replica.sql(f"SET GLOBAL wsrep_sst_donor_rejects_queries = {drained}", pod="replica-pxc-0")
        wait_until(
            lambda w=writer: one_pass(replica).settled and running_on(replica) == [w],
            f"the channel to move to {writer}",
        )
        assert_replicates(source, replica, number + 2)
