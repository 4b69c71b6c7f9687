"""What `status` and `deploy` say of a cluster that ails while its pods are Ready."""

import json
import os
import re
from contextlib import contextmanager

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base.objects import is_ready

from lab.faults import claim_directory, container_frozen, kill_containers
from lab.shell import wait_until
from tests.support.cluster import run_playbook
from tests.support.load import Load
from tests.support.operator import NAME
from tests.support.podless import storage
from tests.support.watcher import running_watcher

SPEC = {
    "unsafeFlags": {"proxySize": True},
    "enableVolumeExpansion": True,
    "pxc": storage("500Mi", storageClassName="sized"),
    "haproxy": {"size": 1},
}
READER = "demo-pxc-2"
# The second step takes the last blocks, which the first cannot.
FILL = """cd /var/lib/mysql
test -e junk || fallocate -l $(($(df -Pk . | awk 'NR == 2 { print $4 }') - 2000))k junk
cat /dev/zero >>junk 2>/dev/null || true"""


def status(cluster):
    """What `cluster_info` returned to the playbook."""
    env = os.environ | {"ANSIBLE_CALLBACK_RESULT_FORMAT": "json"}
    named = {"pxc_name": cluster.name, "pxc_namespace": cluster.namespace}
    output = run_playbook("status", "-v", env=env, **named).output
    return json.loads(re.search(r"=> (\{.*\})$", output, re.MULTILINE)[1])["cluster"]


def outage(cluster):
    """What the failing playbook printed, without its line breaks."""
    return " ".join(cluster.run("status", fails=True).output.split())


def failure(cluster):
    return " ".join(cluster.deploy(fails=True).output.split()).rpartition("cannot go on")[2]


def problems(info):
    return {problem["reason"]: problem for problem in info["problems"]}


def query(cluster, pod, statement):
    """Unlike `cluster.sql`, it does not wait for replication."""
    with cluster.session(pod) as session:
        return session.query(statement)


def galera(cluster, pod, name):
    return query(cluster, pod, f"SHOW GLOBAL STATUS LIKE 'wsrep_{name}'")[0]["Value"]


def shell(cluster, pod, script):
    return cluster.kubectl(
        "exec", "-n", cluster.namespace, pod, "-c", "pxc", "--", "sh", "-c", script
    )


@contextmanager
def setting(cluster, pod, name, value, usual):
    with cluster.session(pod) as session:
        session.query(f"SET GLOBAL {name} = {value}")
        try:
            yield
        finally:
            session.query(f"SET GLOBAL {name} = {usual}")


def stall(cluster, pod):
    """Needs a load. XFS frees space in the background, so the disk is filled until that holds."""

    def is_stalled():
        shell(cluster, pod, FILL)
        return galera(cluster, "demo-pxc-0", "flow_control_active") == "true"

    wait_until(is_stalled, "the stall")


def test_asking_moves_no_position(cluster):
    before = galera(cluster, READER, "last_committed")
    assert cluster.deploy().changed == 0
    info = status(cluster)
    assert (info["state"], info["takes_writes"], info["problems"]) == ("ready", True, [])
    assert galera(cluster, READER, "last_committed") == before


def test_a_read_only_writer_is_an_outage_and_a_rejecting_reader_is_not(cluster):
    with setting(cluster, "demo-pxc-0", "read_only", "ON", "OFF"):
        assert "Next step: run SET GLOBAL read_only = OFF on demo-pxc-0" in outage(cluster)
        assert "demo-pxc-0 is read-only" in cluster.deploy(fails=True).output
        assert cluster.condition("Ready")["status"] == "False"
    with setting(cluster, READER, "wsrep_reject_queries", "ALL", "NONE"):
        assert f"{READER} rejects queries" in cluster.deploy().output
        assert cluster.condition("Degraded")["reason"] == "RejectsQueries"
    cluster.deploy()


def test_a_frozen_member_is_not_taken_for_ready(lab, cluster):
    with container_frozen(lab, cluster.namespace, READER, "pxc"):
        wait_until(lambda: galera(cluster, "demo-pxc-0", "cluster_size") == "2", "its eviction")
        info = status(cluster)
        assert info["state"] != "ready"
        assert info["takes_writes"]
        assert READER in info["problems"][0]["cause"]
        assert READER in cluster.deploy(fails=True, pxc_timeout=1).output
        assert cluster.condition("Degraded")["status"] == "True"
    cluster.deploy()


def test_a_member_with_a_full_disk_is_taken_out_until_its_volume_grows(lab, cluster):
    with Load(lab, cluster) as load:
        stall(cluster, READER)
        cause = outage(cluster)
        assert f"disk of {READER} is full" in cause
        assert "flow control" in cause
        assert "kept out" in failure(cluster)
        load.await_write()
        assert cluster.condition("Degraded")["reason"] == "DiskFull"

        # With this little freed it could start, and would soon stall the others again.
        claim = claim_directory(lab, cluster.namespace, f"datadir-{READER}")
        os.truncate(claim / "junk", (claim / "junk").stat().st_size - 12 * 2**20)
        cluster.kubectl("delete", "pod", READER, "-n", cluster.namespace, "--now")
        wait_until(lambda: is_ready(cluster.get("pod", READER)), "its start")
        forget = json.dumps({"status": {"extensions": {"takenOut": None}}})
        cluster.kubectl(
            *("patch", "pxc", "demo", "-n", cluster.namespace, "-p", forget),
            *("--type=merge", "--subresource=status"),
        )
        assert "kept out" in failure(cluster)
        assert galera(cluster, "demo-pxc-0", "cluster_size") == "2"

        cluster.edit({"pxc": storage("700Mi")}).deploy()
    assert not load.lost()
    assert cluster.condition("Degraded")["status"] == "False"
    shell(cluster, READER, "rm -f /var/lib/mysql/junk")


def test_status_fails_when_all_members_are_dead(lab, cluster):
    kill_containers(lab, cluster.namespace, cluster.members(), "pxc")
    assert re.search("no member serves: .* Next step: run deploy", outage(cluster))


@pytest.mark.slow
def test_a_member_that_was_voted_out_is_named(cluster):
    cluster.deploy()
    cluster.sql("CREATE DATABASE votes", "CREATE TABLE votes.t (id INT PRIMARY KEY)")
    cluster.sql(
        "SELECT * FROM votes.t",
        "SET wsrep_on = OFF, sql_log_bin = 0",
        "DROP TABLE votes.t",
        pod=READER,
    )
    cluster.sql("INSERT INTO votes.t VALUES (1)")
    wait_until(lambda: galera(cluster, READER, "cluster_status") != "Primary", "the vote")
    info = status(cluster)
    assert info["state"] != "ready"
    assert f"delete pod {READER}" in problems(info)["MemberOutside"]["next_step"]
    cluster.kubectl("delete", "pod", READER, "-n", cluster.namespace, "--now")
    cluster.deploy()
    assert cluster.sql("SELECT id FROM votes.t", pod=READER) == [(1,)]


@pytest.mark.slow
def test_of_two_members_with_full_disks_neither_is_taken_out(cluster):
    cluster.deploy()
    pods, readers = cluster.pod_uids(), ["demo-pxc-1", READER]
    cluster.sql(
        "CREATE DATABASE wide",
        "CREATE TABLE wide.t (id INT PRIMARY KEY, n INT, pad LONGTEXT)",
        "INSERT INTO wide.t VALUES (1, 0, REPEAT('x', 500000))",
    )
    cluster.on_members("SELECT n FROM wide.t")

    def have_stopped():
        for pod in readers:
            shell(cluster, pod, FILL)
        # This needs room in the binlog, and none in the table.
        query(cluster, "demo-pxc-0", "UPDATE wide.t SET n = n + 1")
        waits = "SELECT 1 FROM information_schema.PROCESSLIST WHERE STATE LIKE '%free space'"
        return all(query(cluster, pod, waits) for pod in readers)

    wait_until(have_stopped, "both to stop applying")
    assert "would have no quorum" in failure(cluster)
    [written] = query(cluster, "demo-pxc-0", "SELECT n FROM wide.t")
    # The servers look for room once a minute, and the run has to sit that out.
    cluster.edit({"pxc": storage("900Mi")}).deploy()
    assert cluster.pod_uids() == pods
    assert list(cluster.on_members("SELECT n FROM wide.t").values()) == [[(written["n"],)]] * 3
    for pod in readers:
        shell(cluster, pod, "rm /var/lib/mysql/junk")


@pytest.mark.slow
def test_the_operator_notices_what_no_event_announces(lab, cluster, kubeconfig, tmp_path):
    def noted():
        return cluster.get("configmap", "demo-pxc-history")["data"]["seqno"]

    cluster.deploy()
    here = ("-n", cluster.namespace)
    # From outside the cluster it needs port-forwards, which its own Role has no use for.
    tunnel = ("--verb=get,create", "--resource=pods/portforward")
    cluster.kubectl("create", "role", "tunnel", *tunnel, *here)
    account = f"--serviceaccount={cluster.namespace}:{NAME}"
    cluster.kubectl("create", "rolebinding", "tunnel", "--role=tunnel", account, *here)
    with running_watcher(cluster.kubectl, kubeconfig, cluster.namespace, tmp_path) as watched:
        # The first write comes before the watcher's first look, and the second after it.
        for name in ("first", "second"):
            cluster.sql(f"CREATE DATABASE {name}", pod="demo-pxc-0")
            position = galera(cluster, "demo-pxc-0", "last_committed")
            wait_until(lambda at=position: noted() == at, "the position to be noted")
        with setting(cluster, "demo-pxc-0", "read_only", "ON", "OFF"):
            wait_until(lambda: cluster.condition("Available")["reason"] == "ReadOnly", "the outage")
        wait_until(lambda: cluster.status()["state"] == "ready", "its end")
        with container_frozen(lab, cluster.namespace, READER, "pxc"):
            watched.await_log(f"{READER} does not answer, although its pod is Ready")
        wait_until(lambda: cluster.status()["state"] == "ready", "its return")
        assert "run for" not in watched.log.read_text()
        with Load(lab, cluster):
            stall(cluster, READER)
            watched.await_log(f"deleted Pod {READER}: its disk is full")
            cluster.deploy(fails=True)
