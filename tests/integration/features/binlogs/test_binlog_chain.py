"""What a pass runs in the collector's container, against the lab's S3 with Percona's names."""

import os
import socket
import subprocess
from datetime import UTC, datetime

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._features.binlogs.decisions.chain import (
    read_chain,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.binlogs.decisions.gaps import (
    read_collected,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.binlogs.manifests.collector_scripts import (
    LIST,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.binlogs.script_texts import (
    INSPECT_COLLECTOR,
)

from lab import stores
from tests.support.stores import put

OURS, THEIRS = (f"{digit * 8}-0000-0000-0000-000000000000" for digit in "ab")
EPOCH = 1_800_000_000


def run(script, *arguments, **variables):
    argv = ["bash", "-c", script, "list", *arguments]
    return subprocess.check_output(argv, env={"PATH": os.defpath} | variables, text=True)


def at(seconds):
    return datetime.fromtimestamp(EPOCH + seconds, UTC)


@pytest.fixture
def chain_of(lab, namespace):
    def store_and_read(sets, since=0):
        for number, gtids in enumerate(sets):
            name = f"{namespace}/h/binlog_{EPOCH + number}_{number:06}_{'0' * 32}"
            put(lab, name, "events")
            put(lab, f"{name}-gtid-set", gtids)
        output = run(
            LIST,
            str(EPOCH + since),
            S3_BUCKET_URL=f"{stores.BUCKET}/{namespace}/h/",
            ENDPOINT=lab.url("s3"),
            ACCESS_KEY_ID=stores.S3_ACCESS_KEY,
            SECRET_ACCESS_KEY=stores.S3_SECRET_KEY,
        )
        return read_chain(output, OURS)

    return store_and_read


def test_files_that_overlap_or_hold_other_histories_leave_no_gap(chain_of):
    chain = chain_of([f"{OURS}:5-9", f"{THEIRS}:70", f"{THEIRS}:90,\n{OURS}:8-12", f"{OURS}:13"])
    assert (chain.last_gap, chain.is_whole, chain.end) == (None, True, at(3))
    assert (chain.reaches_back_to(at(0)), chain.reaches_back_to(at(-1))) == (True, False)


def test_a_gap_is_found_although_no_collector_tells_of_it(chain_of):
    chain = chain_of([f"{OURS}:1-9", f"{THEIRS}:10", f"{OURS}:11-12"], since=1)
    assert chain.last_gap == (at(2), f"{OURS}:9")


@pytest.mark.slow
def test_many_files_are_read_in_parts(chain_of):
    chain = chain_of([f"{OURS}:{number}" for number in range(1, 44)])
    assert (chain.last_gap, chain.is_whole, chain.end) == (None, False, at(40))


def test_a_store_that_does_not_answer_is_named_whatever_the_collector_says(lab):
    assert not read_collected(run(INSPECT_COLLECTOR, ENDPOINT=lab.url("s3"))).error
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        said = run(INSPECT_COLLECTOR, ENDPOINT=f"http://127.0.0.1:{deaf.getsockname()[1]}")
    assert "cannot be reached" in read_collected(said).error
