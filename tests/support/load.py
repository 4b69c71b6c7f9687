"""A client that writes through HAProxy throughout a test, and the account of what it was told."""

import itertools
import os
import secrets
import subprocess
import sys
import threading
import time
from pathlib import Path

from lab.shell import wait_until
from tests.support.cluster import kill_tree


class Load:
    """`with Load(lab, cluster) as load: ...`, then `load.lost()` and `load.longest_gap()`."""

    def __init__(self, lab, cluster, service=""):
        self.lab, self.cluster = lab, cluster
        self.service = service or f"{cluster.name}-haproxy"
        self.acknowledged = {}
        self.notes = []

    def __enter__(self):
        password = secrets.token_hex(12)
        [(first,)] = self.cluster.sql(
            "CREATE DATABASE IF NOT EXISTS loadtest",
            "CREATE TABLE IF NOT EXISTS loadtest.numbers (n BIGINT PRIMARY KEY)",
            "DROP USER IF EXISTS 'load'",
            f"CREATE USER 'load' IDENTIFIED BY '{password}'",
            "GRANT INSERT ON loadtest.* TO 'load'",
            "SELECT COALESCE(MAX(n), 0) + 1 FROM loadtest.numbers",
        )
        host = self.cluster.get("service", self.service)["spec"]["clusterIP"]
        client = Path(__file__).with_name("load_client.py")
        self.process = subprocess.Popen(
            self.lab.in_network([sys.executable, "-P", str(client), host, str(first)]),
            env=os.environ | {"LOAD_PASSWORD": password},
            stdout=subprocess.PIPE,
            text=True,
        )
        self.reader = threading.Thread(target=self._read)
        self.reader.start()
        try:
            self.await_write()
        except BaseException:
            self._stop()
            raise
        return self

    def __exit__(self, failure, *_):
        try:
            if failure is None:
                self.await_write()
        finally:
            self._stop()

    def await_write(self, timeout=120):
        """Wait for a write that cannot have been under way already."""
        since = time.monotonic() + 0.5
        wait_until(
            lambda: any(at > since for at in list(self.acknowledged.values())),
            "a write through HAProxy",
            timeout=timeout,
        )

    def lost(self):
        """The acknowledged rows that some member lacks."""
        # Before the members are asked, as the client may still be writing.
        acknowledged = set(self.acknowledged.copy())
        stored = self.cluster.on_members("SELECT n FROM loadtest.numbers")
        assert acknowledged and stored
        return {n for rows in stored.values() for n in acknowledged - {row[0] for row in rows}}

    def longest_gap(self):
        return max(b - a for a, b in itertools.pairwise(self.acknowledged.values()))

    def _read(self):
        for line in self.process.stdout:
            number, at = line.split()
            self.acknowledged[int(number)] = float(at)

    def _stop(self):
        kill_tree(self.process.pid)
        self.reader.join()
        self.process.communicate()
