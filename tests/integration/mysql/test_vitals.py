import threading
from contextlib import ExitStack, suppress

from ansible_collections.pxc.k8s.plugins.module_utils._features.health.sql import HELD_UP
from ansible_collections.pxc.k8s.plugins.module_utils._sql.errors import SqlError

from lab.shell import run, wait_until
from tests.support.mysql import MySql


def test_a_commit_that_waits_for_space_is_seen(version, tmp_path):
    def overfill():
        with suppress(SqlError):
            server.sql("INSERT INTO d.t VALUES (REPEAT('x', 500000))")

    server, binlogs = MySql(version, tmp_path), tmp_path / "binlogs"
    binlogs.mkdir()
    with ExitStack() as cleanup:
        run("mount", "-t", "tmpfs", "-o", "size=256k", "none", binlogs)
        cleanup.callback(run, "umount", "--lazy", binlogs)
        cleanup.callback(server.kill)
        server.start(f"--log-bin={binlogs}/binlog")
        server.sql("CREATE DATABASE d", "CREATE TABLE d.t (v LONGTEXT)")
        assert server.sql(HELD_UP) == [(0,)]
        threading.Thread(target=overfill, daemon=True).start()
        wait_until(lambda: "Disk is full" in (server.data / "error.log").read_text(), "the error")
        wait_until(lambda: server.sql(HELD_UP) == [(1,)], "the commit to be counted", timeout=30)
