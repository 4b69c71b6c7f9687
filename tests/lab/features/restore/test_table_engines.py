"""Galera replicates only InnoDB: a row that a client was told is stored is on every member."""

from contextlib import suppress

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._sql.errors import SqlError

from tests.support.cluster import ONE_MEMBER, merged

SPEC = merged(ONE_MEMBER, {"pxc": {"size": 2}})
FIRST, SECOND = "demo-pxc-0", "demo-pxc-1"
AS_IN_A_DUMP = "SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO'"
FILL = "INSERT INTO t VALUES (1)"


@pytest.fixture(autouse=True)
def empty_database(cluster):
    cluster.sql("DROP DATABASE IF EXISTS shop", "CREATE DATABASE shop")
    yield
    sizes = cluster.on_members("SHOW STATUS LIKE 'wsrep_cluster_size'")
    assert list(sizes.values()) == [[("wsrep_cluster_size", "2")]] * 2


def is_acknowledged(cluster, statements):
    """Whether the last one succeeds, for a client that goes on after errors."""
    with cluster.session(FIRST) as session:
        for statement in ("USE shop", *statements[:-1]):
            with suppress(SqlError):
                session.query(statement)
        with suppress(SqlError):
            session.query(statements[-1])
            return True
    return False


def assert_on_both(cluster, rows):
    assert cluster.on_members("SELECT * FROM shop.t") == {FIRST: rows, SECOND: rows}


@pytest.mark.parametrize(
    "statements",
    [
        [AS_IN_A_DUMP, "CREATE TABLE t (id INT PRIMARY KEY) ENGINE=MyISAM", FILL],
        [AS_IN_A_DUMP, "SET sql_log_bin = 0", "CREATE TABLE t (id INT) ENGINE=MyISAM", FILL],
        ["CREATE TABLE t (id INT PRIMARY KEY) ENGINE=Aria", FILL],
        ["CREATE TABLE t (id INT PRIMARY KEY) ENGINE=MEMORY", FILL],
        ["CREATE TABLE t ENGINE=MyISAM AS SELECT 1 AS id"],
    ],
    ids=["dump", "unlogged dump", "aria", "memory", "copy"],
)
def test_a_table_of_another_engine_is_refused(cluster, statements):
    assert not is_acknowledged(cluster, statements)
    assert cluster.on_members("SHOW TABLES IN shop") == {FIRST: [], SECOND: []}


@pytest.mark.parametrize(
    "statements",
    [
        ["CREATE TABLE t (id INT PRIMARY KEY)", "ALTER TABLE t ENGINE=MyISAM", FILL],
        [AS_IN_A_DUMP, "CREATE TABLE t (id INT PRIMARY KEY)", "ALTER TABLE t ENGINE=Aria", FILL],
        [AS_IN_A_DUMP, "SET default_storage_engine = MyISAM", "CREATE TABLE t (id INT)", FILL],
        ["CREATE TABLE t (id INT) ENGINE=InnoDB", FILL, FILL, "DELETE FROM t LIMIT 1"],
        ["CREATE TEMPORARY TABLE s AS SELECT 1 AS id", "CREATE TABLE t AS SELECT * FROM s"],
    ],
    ids=["altered", "altered in a dump", "default engine", "no primary key", "temporary"],
)
def test_other_rows_reach_every_member(cluster, statements):
    assert is_acknowledged(cluster, statements)
    assert_on_both(cluster, [(1,)])


def test_an_older_myisam_table_takes_no_writes_until_it_is_converted(cluster):
    for pod in (FIRST, SECOND):
        cluster.sql(
            "SET wsrep_on = OFF, sql_log_bin = 0, enforce_storage_engine = NULL",
            "CREATE TABLE shop.t (id INT PRIMARY KEY) ENGINE=MyISAM",
            "INSERT INTO shop.t VALUES (0)",
            pod=pod,
        )
    assert not is_acknowledged(cluster, [FILL])
    assert is_acknowledged(cluster, ["ALTER TABLE t ENGINE=InnoDB", FILL])
    assert_on_both(cluster, [(0,), (1,)])
