"""Backups and restores, and how much of their time is ours."""

import threading
import time

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base import kinds
from ansible_collections.pxc.k8s.plugins.module_utils._base.objects import is_ready

from tests.bench.timing import seconds, show

SPEC = {
    "pxc": {
        "volumeSpec": {"persistentVolumeClaim": {"resources": {"requests": {"storage": "4Gi"}}}}
    }
}
ROWS_IN_100_MB = 14_000


def is_at_work(pod):
    """A Job's pod until it has ended; any other while it starts or stops."""
    if pod["spec"]["restartPolicy"] != "Always":
        return pod["status"]["phase"] not in ("Succeeded", "Failed")
    return not is_ready(pod)


def with_overhead(cluster, job):
    """The whole time, and the part of it in which no pod was at work."""
    done, idle = threading.Event(), []

    def sample():
        last = time.monotonic()
        while not done.wait(0.25):
            busy = any(map(is_at_work, cluster.client.list(kinds.POD, cluster.namespace)))
            last, since = time.monotonic(), last
            idle.append(0 if busy else last - since)

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        total = seconds(job)
    finally:
        done.set()
        sampler.join()
    return f"{total:.1f} s, of which {sum(idle):.1f} s ours"


@pytest.mark.parametrize(("megabytes", "batches"), [(100, range(1)), (1000, range(1, 10))])
def test_backup_and_restore(cluster, megabytes, batches):
    cluster.sql("CREATE DATABASE IF NOT EXISTS bulk")
    for batch in batches:
        cluster.sql(
            f"CREATE TABLE bulk.t{batch} (n INT PRIMARY KEY, filler BLOB)",
            *(
                f"INSERT INTO bulk.t{batch} SELECT seq, REPEAT(RANDOM_BYTES(1000), 7)"
                f" FROM bulk.seq_{first}_to_{first + 1999}"
                for first in range(0, ROWS_IN_100_MB, 2000)
            ),
        )
    name, goal = f"of-{megabytes}", "at most 10 s ours"
    taken = with_overhead(cluster, lambda: cluster.run("backup", pxc_storage="s3", pxc_backup=name))
    show(f"backup of {megabytes} MB to S3", taken, goal)
    restored = with_overhead(cluster, lambda: cluster.run("restore", pxc_backup=name))
    show(f"restore of {megabytes} MB from S3", restored, goal)
