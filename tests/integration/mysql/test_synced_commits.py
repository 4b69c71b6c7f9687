"""The rendered files, read by MySQL in the order of Percona's images."""

import subprocess

import pytest

from tests.support.rendering import objects_with

IMAGE = "[mysqld]\ninnodb_flush_log_at_trx_commit = 0\nsync_binlog = 0\n"
SETTINGS = ("innodb-flush-log-at-trx-commit", "sync-binlog")


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, ["1", "1"]),
        ({"pxc.resources.limits.memory": "1G"}, ["1", "1"]),
        ({"pxc.configuration": "[mysqld]\ninnodb-flush-log-at-trx-commit=2\n"}, ["2", "1"]),
        ({"extensions.timings": "percona"}, ["0", "0"]),
    ],
)
def test_commits_are_synced_unless_the_user_says_otherwise(mysql, tmp_path, fields, expected):
    objects, main = objects_with(fields), IMAGE
    for name in ("auto-db-pxc", "db-pxc"):
        (tmp_path / name).mkdir()
        main += f"!includedir {tmp_path / name}\n"
        for file, text in objects.get(f"ConfigMap {name}", {}).get("data", {}).items():
            (tmp_path / name / file).write_text(text)
    (tmp_path / "my.cnf").write_text(main)
    options = [f"--defaults-file={tmp_path}/my.cnf", f"--datadir={tmp_path}", "--verbose", "--help"]
    listing = subprocess.check_output([mysql.prefix / "bin/mysqld", *options], text=True)
    values = dict(words for line in listing.splitlines() if len(words := line.split()) == 2)
    assert [values[name] for name in SETTINGS] == expected
