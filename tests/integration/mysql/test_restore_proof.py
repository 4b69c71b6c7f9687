"""The proof of a restore on MySQL, with binlogs replayed the way Percona's recoverer does it."""

import subprocess
from uuid import uuid4

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._core.manifests.fence import with_fence
from ansible_collections.pxc.k8s.plugins.module_utils._features.binlogs.sql import (
    executed_gtids,
    own_sources,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.restore import sql as restore_checks
from ansible_collections.pxc.k8s.plugins.module_utils._features.restore.decisions.proof import (
    foreign_sources,
    missing,
    mixture,
    replayed,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.restore.decisions.survey import (
    goal_of,
    read_survey,
)
from ansible_collections.pxc.k8s.plugins.module_utils._sql.errors import SqlError

from lab.cache import cached, digest
from lab.programs import conda_install
from tests.support.mysql import running_mysql

BEGINNING = 1_800_000_000
LATEST = {"type": "latest", "gtid": ""}


@pytest.fixture(scope="module")
def programs(version):
    package = f"mysql-client {version}.*"
    prefix = cached(f"mysql-client-{version}", digest(package), lambda p: conda_install(p, package))
    return prefix / "bin"


@pytest.fixture(scope="module")
def source(version, tmp_path_factory):
    with running_mysql(version, tmp_path_factory, server_id=2) as server:
        server.sql("CREATE DATABASE shop", "CREATE TABLE shop.log (n INT)")
        yield server


def restart(mysql, *options, change=lambda: None):
    mysql.sql("SHUTDOWN")
    mysql.process.wait()
    change()
    mysql.start(*options)


class Replay:
    """A backup of transactions 1 and 2 of a history. Transaction N is made N minutes in."""

    def __init__(self, source, target, programs):
        self.source, self.target, self.programs = source, target, programs
        self.history, self.stored = str(uuid4()), []
        target.sql("CREATE DATABASE IF NOT EXISTS shop", "DROP TABLE IF EXISTS shop.log")
        target.sql("CREATE TABLE shop.log (n INT)", *self._writes(self.history, 1, 2))

    def _writes(self, history, first, last):
        for number in range(first, last + 1):
            yield f"SET gtid_next = '{history}:{number}', timestamp = {BEGINNING + number * 60}"
            yield f"INSERT INTO shop.log VALUES ({number})"

    def store(self, first, last, history=None, local=None):
        history = history or self.history
        file = self.source.sql("FLUSH BINARY LOGS", "SHOW BINARY LOGS")[-1][0]
        self.source.sql(*self._writes(history, first, last))
        if local:
            self.source.sql(f"SET gtid_next = '{local}'", "DROP FUNCTION IF EXISTS shop.absent")
        self.source.sql("FLUSH BINARY LOGS")
        line = f"binlog binlog_{BEGINNING + first * 60}_1_f-gtid-set {history}:{first}-{last}"
        self.stored.append((self.source.data / file, f"{line},{local}" if local else line))
        return self

    def objection(self, target, *options, files=None):
        listing = [f"backup {self.history}:2 -", *(line for _file, line in self.stored), "end"]
        goal = goal_of(read_survey("\n".join(listing)), target, None)
        with self.target.session() as server:
            before = restore_checks.gtids_before_replay(server)
        client = ["--no-defaults", "-uroot", "-h127.0.0.1", f"-P{self.target.port}"]
        for file, _line in self.stored[:files]:
            decoder = [self.programs / "mysqlbinlog", "--no-defaults", "--disable-log-bin"]
            sql = subprocess.check_output([*decoder, *options, file], env={"TZ": "UTC"})
            subprocess.run([self.programs / "mysql", *client], input=sql, check=True)
        # Their recoverer drops the collector's functions, which is a transaction of the server's.
        self.target.sql("DROP FUNCTION IF EXISTS shop.absent")
        with self.target.session() as server:
            after, own = executed_gtids(server), own_sources(server)
        result = replayed(goal, target, before, after, own)
        return mixture(goal, foreign_sources(goal, result)) or missing(goal, target, result)

    def rows(self):
        return [n for (n,) in self.target.sql("SELECT n FROM shop.log ORDER BY n")]


@pytest.fixture
def replay(source, mysql, programs):
    return Replay(source, mysql, programs)


def until(minute):
    date = f"2027-01-15 08:{minute:02}:00"
    return {"type": "date", "date": date, "gtid": ""}, f"--stop-datetime={date}"


def test_a_whole_replay_passes(replay):
    assert replay.store(2, 4).store(5, 6).objection(LATEST) == ""
    assert replay.rows() == [1, 2, 3, 4, 5, 6]


def test_what_perconas_collector_writes_on_one_member_is_neither_a_history_nor_a_gap(replay):
    assert replay.store(3, 4, local=f"{uuid4()}:6").store(5, 6).objection(LATEST) == ""


def test_a_replay_across_a_gap_succeeds_and_is_found_out(replay):
    assert "transactions 5 to 6 of" in replay.store(3, 4).store(7, 8).objection(LATEST)
    assert replay.rows() == [1, 2, 3, 4, 7, 8]


def test_a_replay_that_goes_on_into_another_history_is_found_out(replay):
    later = str(uuid4())
    objection = replay.store(3, 4).store(1, 2, later).objection(LATEST)
    assert f"another history ({later})" in objection


def test_a_replay_that_ends_early_is_found_out(replay):
    assert "2 short of number 6" in replay.store(3, 4).store(5, 6).objection(LATEST, files=1)


def test_a_time_before_a_gap_passes(replay):
    assert replay.store(3, 5).store(9, 10).objection(*until(5)) == ""
    assert replay.rows() == [1, 2, 3, 4]


def test_a_time_within_a_gap_does_not(replay):
    assert "break off after transaction 5" in replay.store(3, 5).store(9, 10).objection(*until(8))


@pytest.mark.parametrize(
    ("kind", "excluded", "rows"), [("skip", "4", [1, 2, 3, 5]), ("transaction", "4-5", [1, 2, 3])]
)
def test_a_transaction_that_is_left_out_on_purpose_is_no_gap(replay, kind, excluded, rows):
    target = {"type": kind, "gtid": f"{replay.history}:4"}
    option = f"--exclude-gtids={replay.history}:{excluded}"
    assert replay.store(3, 5).objection(target, option) == ""
    assert replay.rows() == rows


def test_the_server_starts_without_a_tables_file_and_the_table_is_named(mysql):
    mysql.sql(
        "CREATE DATABASE `z o``o`",
        "USE `z o``o`",
        "CREATE TABLE sound (id INT PRIMARY KEY)",
        "CREATE TABLE lost (id INT PRIMARY KEY)",
        "CREATE TABLE split (id INT PRIMARY KEY) PARTITION BY HASH (id) PARTITIONS 2",
        "INSERT INTO split VALUES (1), (2)",
        "CREATE VIEW seen AS SELECT * FROM lost",
    )
    with mysql.session() as server:
        assert restore_checks.unreadable(server, restore_checks.tables(server)) == []
    executed = mysql.sql("SELECT @@gtid_executed")

    def lose_files():
        for name in ("lost.ibd", "split#p#p1.ibd"):
            next(mysql.data.glob(f"z*/{name}")).unlink()

    restart(mysql, change=lose_files)

    with mysql.session() as server:
        broken = restore_checks.unreadable(server, restore_checks.tables(server))
    assert [entry.partition(" (")[0] for entry in broken] == ["`z o``o`.`lost`", "`z o``o`.`split`"]
    assert mysql.sql("SELECT @@gtid_executed") == executed


def test_mysql_takes_the_options_of_the_fence(mysql):
    spec = {"containers": [{"name": "pxc", "args": []}]}
    [server] = with_fence({"spec": {"template": {"spec": spec}}})["spec"]["template"]["spec"][
        "containers"
    ]
    mysql.sql("CREATE USER app", "GRANT ALL ON fenced.* TO app")

    restart(mysql, *(option for option in server["args"] if not option.startswith("--port")))

    with pytest.raises(SqlError, match="read-only"):
        mysql.sql("CREATE DATABASE fenced", user="app")
    with mysql.session() as session:
        restore_checks.write_nothing(session)
