"""A connection to a member, with PyMySQL's interface. It knows only the statements listed here."""

import re
from contextlib import nullcontext

import pymysql

from tests.simulation.api import uuid_for
from tests.simulation.binlogs import DOMAIN, logged
from tests.simulation.errors import Unmodelled
from tests.simulation.galera import CLIENT_PORT, State
from tests.simulation.volume import LONE_STARTS, binlog_name

_VERSIONS = {False: "10.11.14-MariaDB-0+deb12u2-log", True: "8.0.42-33.1"}
_VARIABLES = {
    False: {"wsrep_sst_donor_rejects_queries": "OFF", "wsrep_gtid_domain_id": DOMAIN},
    True: {"pxc_maint_mode": "DISABLED", "server_uuid": uuid_for("server")},
}
_OF_BOTH = {"read_only": "OFF", "wsrep_reject_queries": "NONE"}
_STATEMENTS = []


def statement(pattern):
    def register(answer):
        _STATEMENTS.append((re.compile(pattern, re.DOTALL), answer))
        return answer

    return register


def is_open(server):
    """To an application's writes, though a read lock that another client holds may stall them."""
    settings = _OF_BOTH | server.variables
    open_to_all = settings["read_only"] == "OFF" and settings["wsrep_reject_queries"] == "NONE"
    return server.state is State.PRIMARY and server.listens_on(CLIENT_PORT) and open_to_all


class Connection:
    open = True

    def __init__(self, run, server):
        self.run, self.world, self.server = run, run.world, server
        self.sync_wait = False
        self._rows = []

    def get_server_info(self):
        return _VERSIONS[self.world.percona]

    def cursor(self):
        return nullcontext(self)

    def execute(self, sql, args=None):
        self.run.check_alive()
        if self.server not in self.world.galera.servers or not self.server.listens:
            raise pymysql.OperationalError(2013, "Lost connection to MySQL server during query")
        for pattern, answer in _STATEMENTS:
            if not args and (match := pattern.fullmatch(sql)):
                self._rows = answer(self, *match.groups()) or []
                return
        raise Unmodelled(f"the statement {sql}")

    def fetchall(self):
        return self._rows

    def close(self):
        self.open = False

    @property
    def variables(self):
        return _OF_BOTH | _VARIABLES[self.world.percona] | self.server.variables

    def use_tables(self):
        """What any statement but SET and SHOW goes through."""
        if (
            self.server.state is not State.PRIMARY
            or self.variables["wsrep_reject_queries"] != "NONE"
        ):
            raise pymysql.OperationalError(1047, "WSREP has not yet prepared node")
        self.wait_if_causal()

    def wait_if_causal(self):
        if self.sync_wait and self.server.desynced:
            raise pymysql.OperationalError(1205, "Lock wait timeout exceeded")
        if self.sync_wait:
            self.server.catch_up()


def _listing(values):
    return [{"Variable_name": name, "Value": str(value)} for name, value in values.items()]


@statement(r"SET SESSION wsrep_sync_wait = (\d+)")
def _set_sync_wait(connection, level):
    connection.sync_wait = level != "0"


@statement(r"SHOW GLOBAL STATUS LIKE 'wsrep%'")
def _show_status(connection):
    connection.run.seen |= connection.server.data.rows if connection.server.component else 0
    return _listing(_status(connection.server))


@statement(r"SHOW GLOBAL STATUS LIKE '(wsrep_cluster_size|wsrep_cluster_state_uuid)'")
def _show_one_status(connection, name):
    return _listing({name: _status(connection.server)[name]})


@statement(r"SHOW PROCESSLIST")
def _show_sessions(_connection):
    return [{"Command": "Query", "Info": "SHOW PROCESSLIST"}]


def _status(server):
    component, data = server.component, server.data
    state = "Donor/Desynced" if server.desynced else "Synced"
    return {
        "wsrep_flow_control_paused_ns": 0,
        "wsrep_local_state_uuid": data.uuid,
        "wsrep_cluster_state_uuid": data.uuid,
        "wsrep_last_committed": data.seqno,
        "wsrep_cluster_status": "Primary" if component else "non-Primary",
        "wsrep_local_state_comment": state if component else "Initialized",
        "wsrep_cluster_size": len(component.members) if component else 1,
        "wsrep_ready": "ON" if component else "OFF",
        "wsrep_local_recv_queue": component.head.seqno - data.seqno if component else 0,
    }


@statement(r"SHOW GLOBAL VARIABLES LIKE '(\w+)'")
def _show_variable(connection, name):
    if not any(name in known for known in (_OF_BOTH, *_VARIABLES.values())):
        raise Unmodelled(f"the variable {name}")
    return _listing({key: value for key, value in connection.variables.items() if key == name})


@statement(r"SET GLOBAL wsrep_provider_options = 'pc.bootstrap=YES'")
def _make_primary(connection):
    with connection.run.writing():
        connection.world.galera.make_primary(connection.server)


@statement(r"SET GLOBAL (\w+) = '?(\w+)'?")
def _set_variable(connection, name, value):
    if name not in connection.variables:
        raise Unmodelled(f"the variable {name}")
    with connection.run.writing():
        connection.server.variables[name] = value


@statement(r"SELECT 1 FROM mysql.user LIMIT 1")
def _read(connection):
    connection.use_tables()
    return [{"1": 1}]


@statement(r"SELECT Grant_priv FROM mysql.user WHERE .*")
def _tell_grant_option(connection):
    connection.use_tables()
    return [{"Grant_priv": "Y"}]


@statement(r"SELECT COUNT\(\*\) FROM information_schema.PROCESSLIST .*")
def _count_sessions(_connection):
    return [{"count": 0}]


@statement(r"DO SLEEP\((\d+)\)")
def _sleep(connection, seconds):
    connection.world.api.now += int(seconds)


@statement(r"SELECT UNIX_TIMESTAMP\(\)")
def _tell_time(connection):
    return [{"now": connection.world.api.now}]


@statement(r"SELECT @@read_only AS read_only, @@wsrep_reject_queries AS rejects, .* AS waiting")
def _tell_settings(connection):
    settings = connection.variables
    read_only = int(settings["read_only"] == "ON")
    return [{"read_only": read_only, "rejects": settings["wsrep_reject_queries"], "waiting": 0}]


@statement("SHOW BINARY LOGS")
def _list_binlogs(connection):
    counts = sorted({count for _time, count in connection.server.files.get(LONE_STARTS, ())})
    return [{"Log_name": binlog_name(n, later=later)} for n in counts for later in (False, True)]


@statement(r"SHOW BINLOG EVENTS IN 'binlog.(\d+)' LIMIT \d+")
def _list_events(connection, file):
    count, later = divmod(int(file), 2)
    form = "SET @@SESSION.GTID_NEXT= '{0.uuid}:{0.number}'"
    if not connection.world.percona:
        form = f"BEGIN GTID {DOMAIN}-{DOMAIN}-{{0.number}}"
    first = connection.server.data.log[count : count + later]
    return [{"Event_type": "Gtid", "Info": form.format(transaction)} for transaction in first]


@statement(r"SELECT @@GLOBAL.(gtid_binlog_pos|gtid_executed)")
def _tell_gtids(connection, variable):
    server = connection.server
    if variable == "gtid_executed":
        return [{variable: ",".join(f"{t.uuid}:{t.number}" for t in server.data.log)}]
    return [{variable: "".join(f"{DOMAIN}-{DOMAIN}-{t.number}" for t in logged(server)[-1:])}]


@statement(r"SELECT\s.*\sFROM information_schema.(?:innodb_sys_)?tables\s.*")
def _list_tables(connection):
    connection.use_tables()
    return [{"db": "shop", "name": "ledger"}]


@statement(r"\(SELECT 1 FROM `shop`.`ledger` LIMIT 1\)")
def _open_table(connection):
    connection.use_tables()
    if connection.server.data.lacks_table:
        raise pymysql.OperationalError(1812, "Tablespace is missing for table shop/ledger")


@statement(r"FLUSH PRIVILEGES")
def _commit_nothing(connection):
    connection.use_tables()
    with connection.run.writing():
        connection.world.galera.commit(connection.server, 0)
