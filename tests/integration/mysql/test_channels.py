import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._features.replication.sql import channels_for
from ansible_collections.pxc.k8s.plugins.module_utils._spec.members import (
    ChannelConfiguration,
    ReplicationChannel,
    ReplicationSource,
)
from ansible_collections.pxc.k8s.plugins.module_utils._sql.quoting import literal

from lab.shell import wait_until
from tests.support.mysql import running_mysql

PASSWORD = "re'pl\\ica"


@pytest.fixture(scope="module")
def sources(version, tmp_path_factory):
    with (
        running_mysql(version, tmp_path_factory, 2) as light,
        running_mysql(version, tmp_path_factory, 3) as heavy,
    ):
        for server, table in ((light, "light"), (heavy, "heavy")):
            server.sql(
                "CREATE DATABASE IF NOT EXISTS copied",
                f"CREATE TABLE copied.{table} (id INT PRIMARY KEY)",
                "SET sql_log_bin = 0",
                f"CREATE USER replication IDENTIFIED BY {literal(PASSWORD)}",
                "GRANT REPLICATION SLAVE ON *.* TO replication",
            )
        yield light, heavy


@pytest.fixture
def channels(mysql):
    with mysql.session() as session:
        channels = channels_for(session.dialect)(session.query)
        yield channels
        for name in channels.states():
            channels.remove(name)
        assert channels.states() == {}
        assert not session.query("SELECT * FROM mysql.replication_asynchronous_connection_failover")


def channel(*weighted, **options):
    return ReplicationChannel(
        name="Dc-1",
        sources_list=[
            ReplicationSource(host="127.0.0.1", port=server.port, weight=weight)
            for server, weight in weighted
        ],
        configuration=ChannelConfiguration(source_retry_count=1, source_connect_retry=1, **options),
    )


def tables(mysql):
    query = "SELECT TABLE_NAME FROM information_schema.TABLES WHERE TABLE_SCHEMA = 'copied'"
    return {name for (name,) in mysql.sql(query)}


def test_a_wrong_password_shows_as_an_error_without_it(channels, sources):
    channels.start(channel((sources[1], 100)), "hunter2")
    error = wait_until(lambda: channels.states()["dc-1"].error, "the channel to fail")
    assert "Access denied" in error
    assert "hunter2" not in error


def test_the_sources_name_is_verified_unless_that_is_skipped(channels, sources):
    heavy = sources[1]
    encrypted = {"ssl": True, "ca": str(heavy.data / "ca.pem")}
    channels.start(channel((heavy, 100), **encrypted), PASSWORD)
    assert "SSL" in wait_until(lambda: channels.states()["dc-1"].error, "the channel to fail")
    channels.stop("dc-1")
    channels.start(channel((heavy, 100), **encrypted, ssl_skip_verify=True), PASSWORD)
    wait_until(lambda: channels.states()["dc-1"].connected, "the channel to connect")
    threads = "SELECT CONNECTION_TYPE FROM performance_schema.threads"
    assert set(heavy.sql(f"{threads} WHERE PROCESSLIST_USER = 'replication'")) == {("SSL/TLS",)}


def test_what_was_received_is_applied_after_a_disconnect(mysql, channels, sources):
    heavy = sources[1]
    channels.start(channel((heavy, 100)), PASSWORD)
    wait_until(lambda: "heavy" in tables(mysql), "the table to arrive")
    with mysql.session() as blocker:
        blocker.query("LOCK TABLES copied.heavy READ")
        heavy.sql("INSERT INTO copied.heavy VALUES (1)", "INSERT INTO copied.heavy VALUES (2)")
        ((sent,),) = heavy.sql("SELECT @@gtid_executed")
        received = "SELECT RECEIVED_TRANSACTION_SET FROM performance_schema"
        last = sent.rpartition("-")[2]
        wait_until(
            lambda: mysql.sql(f"{received}.replication_connection_status")[0][0].endswith(last),
            "the rows to be received",
        )
        channels.stop_receiving("dc-1")
        state = channels.states()["dc-1"]
        assert (state.receiving, state.backlog) == (False, True)
    wait_until(lambda: not channels.states()["dc-1"].backlog, "the backlog to be applied")
    channels.remove("dc-1")
    assert mysql.sql("SELECT id FROM copied.heavy") == [(1,), (2,)]


def test_it_starts_on_the_heaviest_source_and_fails_over(mysql, channels, sources):
    light, heavy = sources
    channels.start(channel((heavy, 90), (light, 10)), PASSWORD)
    heavy.sql("CREATE TABLE copied.before_the_loss (id INT PRIMARY KEY)")
    wait_until(lambda: "before_the_loss" in tables(mysql), "the heaviest source's table")
    assert "light" not in tables(mysql)
    heavy.kill()
    wait_until(lambda: "light" in tables(mysql), "the other source's table")
    heavy.start()
