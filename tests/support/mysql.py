"""Real MySQL servers from conda-forge, on loopback."""

import getpass
import shutil
import socket
import subprocess
from contextlib import closing, contextmanager

from ansible_collections.pxc.k8s.plugins.module_utils._sql.connection import connect
from ansible_collections.pxc.k8s.plugins.module_utils._sql.errors import ACCESS_DENIED, SqlError

from lab.cache import cached, digest
from lab.programs import conda_install
from lab.shell import run, wait_until

VERSIONS = ("8.0", "8.4")
_OPTIONS = ("--no-defaults", f"--user={getpass.getuser()}", "--innodb-redo-log-capacity=8M")


def _installed(version):
    """A prefix with the server, and an initialized data directory to copy."""
    package = f"mysql-server {version}.*"

    def install(prefix):
        conda_install(prefix, package)
        run(prefix / "bin/mysqld", *_OPTIONS, "--initialize-insecure", f"--datadir={prefix}/empty")
        (prefix / "empty/auto.cnf").unlink()

    return cached(f"mysql-{version}", digest(package, _OPTIONS), install)


class MySql:
    def __init__(self, version, folder, server_id=1):
        self.prefix, self.data, self.server_id = _installed(version), folder / "data", server_id
        shutil.copytree(self.prefix / "empty", self.data)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]

    def start(self, *options):
        self.process = subprocess.Popen(
            [
                self.prefix / "bin/mysqld",
                *_OPTIONS,
                f"--datadir={self.data}",
                f"--log-error={self.data}/error.log",
                f"--port={self.port}",
                f"--server-id={self.server_id}",
                "--socket=mysql.sock",
                "--bind-address=127.0.0.1",
                "--mysqlx=OFF",
                "--gtid-mode=ON",
                "--enforce-gtid-consistency",
                "--skip-replica-start",
                "--relay-log=relay",
                "--innodb-buffer-pool-size=32M",
                "--innodb-flush-log-at-trx-commit=2",
                "--sync-binlog=0",
                *options,
            ]
        )
        wait_until(self._is_up, f"MySQL to start, see {self.data}/error.log")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def _is_up(self):
        assert self.process.poll() is None, (self.data / "error.log").read_text()
        try:
            self.accepts("root", "")
        except SqlError:
            return False
        return True

    def session(self, user="root", password=""):
        sock = socket.create_connection(("127.0.0.1", self.port))
        return closing(connect(sock, "mysql", user, password))

    def sql(self, *statements, user="root", password=""):
        """The last statement's rows as tuples."""
        with self.session(user, password) as session:
            results = [session.query(statement) for statement in statements]
        return [tuple(row.values()) for row in results[-1]]

    def accepts(self, user, password):
        try:
            self.sql("DO 1", user=user, password=password)
        except SqlError as error:
            if error.code != ACCESS_DENIED:
                raise
            return False
        return True


@contextmanager
def running_mysql(version, tmp_path_factory, server_id=1):
    server = MySql(version, tmp_path_factory.mktemp("mysql"), server_id)
    try:
        server.start()
        yield server
    finally:
        server.kill()
        shutil.rmtree(server.data)
