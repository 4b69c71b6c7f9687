"""The parts of the container contract that no procedure of the collection exercises."""

import pytest

from lab.shell import wait_until
from tests.support.cluster import ONE_MEMBER, merged

ANY_USER = {
    "podSecurityContext": {"runAsUser": 1000650000, "runAsGroup": 0},
    "containerSecurityContext": {"readOnlyRootFilesystem": True},
}
SPEC = merged(
    ONE_MEMBER,
    {
        "pxc": ANY_USER
        | {
            "configuration": '[mysqld]\nwsrep_provider_options="gcache.size=16M"\n',
            "hookScript": "echo hooked >/tmp/hook-ran",
        },
        "haproxy": ANY_USER,
    },
)


@pytest.fixture
def shell(cluster):
    def run(component, script):
        pod = ("-n", cluster.namespace, f"demo-{component}-0", "-c", component)
        return cluster.kubectl("exec", *pod, "--", "bash", "-c", script).strip()

    return run


def test_any_user_can_run_a_member_and_its_hook(shell):
    assert shell("pxc", "id -u; cat /tmp/hook-ran").split() == ["1000650000", "hooked"]


def test_custom_provider_options_keep_replication_encrypted(cluster):
    [(options,)] = cluster.sql("SELECT @@wsrep_provider_options")
    assert "gcache.size = 16M" in options
    assert "socket.ssl = YES" in options


def test_only_the_system_accounts_exist(cluster):
    accounts = cluster.sql("SELECT CONCAT(user, '@', host) FROM mysql.user")
    assert {account for (account,) in accounts} == {
        "mariadb.sys@localhost",
        "root@localhost",
        *(f"{user}@%" for user in ("root", "operator", "xtrabackup", "monitor", "replication")),
    }


@pytest.mark.parametrize(
    ("component", "probes"),
    [("pxc", "/var/lib/mysql/*ness-check.sh"), ("haproxy", "/opt/percona/haproxy_*ness_check.sh")],
)
def test_probes_leave_no_zombies(shell, component, probes):
    shell(component, f"set -e; for probe in {probes}; do $probe; done")
    assert "Z" not in shell(component, "ps --ppid 1 -o state= || true")


@pytest.mark.parametrize(
    ("variable", "refusing", "serving"),
    [("wsrep_sst_donor_rejects_queries", "ON", "OFF"), ("wsrep_reject_queries", "ALL", "NONE")],
)
def test_the_proxy_follows_a_member_that_refuses_queries(
    cluster, shell, variable, refusing, serving
):
    def states():
        report = shell("haproxy", "echo show stat | socat - /etc/haproxy/pxc/haproxy.sock")
        rows = [line.split(",") for line in report.splitlines()]
        return {row[17] for row in rows if row[1] == "demo-pxc-0"}

    with cluster.session("demo-pxc-0") as session:
        session.query(f"SET GLOBAL {variable} = {refusing}")
        wait_until(lambda: states() == {"DOWN"}, "every backend to drop the member")
        session.query(f"SET GLOBAL {variable} = {serving}")
    wait_until(lambda: states() == {"UP"}, "every backend to take it back")


def test_a_member_stops_in_the_middle_of_a_state_transfer(cluster):
    def kubectl(*arguments):
        return cluster.kubectl(*arguments, "-n", cluster.namespace)

    def is_copying():
        pods = {pod["metadata"]["name"]: pod["status"]["phase"] for pod in cluster.get("pods")}
        return pods.get("demo-pxc-1") == "Running" and "(SST)" in kubectl("logs", "demo-pxc-1")

    with cluster.session("demo-pxc-0") as session:
        # The donor's copy waits for this lock.
        session.query("BACKUP STAGE START")
        kubectl("scale", "statefulset/demo-pxc", "--replicas=2")
        wait_until(is_copying, "the state transfer to start")
        kubectl("scale", "statefulset/demo-pxc", "--replicas=1")
        wait_until(lambda: cluster.members() == ["demo-pxc-0"], "a stop within the grace period")
        assert session.galera_status().primary
