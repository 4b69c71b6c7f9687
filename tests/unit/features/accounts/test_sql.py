import socket
import sqlite3
from types import SimpleNamespace

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._features.accounts.system_sql import init_file
from ansible_collections.pxc.k8s.plugins.module_utils._features.replication.sql import (
    MariaDbChannels,
    MySqlChannels,
    channels_for,
    resumed_position,
)
from ansible_collections.pxc.k8s.plugins.module_utils._sql import connection, proxysql
from ansible_collections.pxc.k8s.plugins.module_utils._sql.dialects import dialect_of
from ansible_collections.pxc.k8s.plugins.module_utils._sql.errors import SqlError
from hypothesis import given
from hypothesis import strategies as st


@pytest.mark.parametrize(
    ("version", "keeps_old_password", "channels", "drain_variable"),
    [
        ("5.7.44-48-57-log", False, None, "pxc_maint_mode"),
        ("8.0.22-13.1", True, None, "pxc_maint_mode"),
        ("8.0.42-33.1", True, MySqlChannels, "pxc_maint_mode"),
        ("8.4.7-7.1", True, MySqlChannels, "pxc_maint_mode"),
        ("10.11.19-MariaDB-0+deb12u1", True, MariaDbChannels, "wsrep_sst_donor_rejects_queries"),
    ],
)
def test_the_version_picks_the_dialect(version, keeps_old_password, channels, drain_variable):
    dialect = dialect_of(version)
    assert bool(dialect.drop_old_password(["a"], "new")) == keeps_old_password
    assert (channels_for(dialect), dialect.drain_variable) == (channels, drain_variable)


@pytest.mark.parametrize(
    ("position", "binlog", "resumed"),
    [
        ("", "", ""),
        ("7-7-9", "7-7-10", "7-7-10"),
        ("7-7-10", "7-7-9", "7-7-10"),
        ("7-7-1", "1-1-50,7-7-1,8-8-2", "7-7-1,8-8-2"),
    ],
)
def test_a_mariadb_channel_resumes_after_what_the_cluster_has_applied(position, binlog, resumed):
    assert resumed_position(position, binlog, server_id=1) == resumed


@given(st.text() | st.text("';\n\r\\"))
def test_a_password_stays_on_its_line_of_the_init_file(password):
    assert init_file({"root": password}).count("\n") == init_file({"root": "plain"}).count("\n")


@pytest.mark.parametrize(("proxy_protocol", "first_word"), [(True, b"PROXY"), (False, b"")])
def test_a_silent_server_gets_a_proxy_header_only_if_it_may_want_one(
    monkeypatch, proxy_protocol, first_word
):
    monkeypatch.setattr(connection, "GREETING_SECONDS", 0.01)
    client, server = socket.socketpair()
    with server:
        with pytest.raises(SqlError, match="did not answer"):
            connection.connect(client, "pod", "root", "", proxy_protocol=proxy_protocol)
        assert server.recv(5) == first_word


def test_proxysql_statements_suit_the_sqlite_behind_its_admin_port():
    database, commands = sqlite3.connect(":memory:"), []
    database.execute("CREATE TABLE global_variables (variable_name, variable_value)")
    database.execute("INSERT INTO global_variables VALUES ('admin-admin_credentials', '')")

    def query(sql):
        (database.execute if sql.startswith("UPDATE") else commands.append)(sql)

    proxysql.set_admin_password(SimpleNamespace(query=query), "a'b\\")
    stored = database.execute("SELECT variable_value FROM global_variables").fetchall()
    database.close()
    assert stored == [("proxyadmin:a'b\\",)]
    assert commands == ["LOAD ADMIN VARIABLES TO RUNTIME", "SAVE ADMIN VARIABLES TO DISK"]
