"""The chaos run asserts that nothing is lost. Its times are printed, never asserted."""

import time
from contextlib import contextmanager

import pytest

from tests.lab.conftest import cluster, new_cluster
from tests.support.load import Load

__all__ = ["cluster", "new_cluster"]

ROWS = []


@pytest.fixture
def measured(lab):
    """Runs a block under load, and adds a row to the closing table."""

    @contextmanager
    def measure(title, cluster):
        with Load(lab, cluster) as load:
            start = time.monotonic()
            yield load
            settled = time.monotonic() - start
        lost = load.lost()
        ROWS.append(
            (title, len(load.acknowledged), len(lost), load.longest_gap(), settled, load.notes)
        )
        assert not lost

    return measure


def pytest_terminal_summary(terminalreporter):
    if not ROWS:
        return
    terminalreporter.section("chaos")
    write = terminalreporter.write_line
    write(f"{'scenario':<50} {'rows':>6} {'lost':>5} {'gap, s':>7} {'settled, s':>11}")
    for title, rows, lost, gap, settled, notes in ROWS:
        write(f"{title:<50} {rows:>6} {lost:>5} {gap:>7.1f} {settled:>11.1f}  {'; '.join(notes)}")
