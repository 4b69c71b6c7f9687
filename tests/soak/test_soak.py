"""Random pairs of faults under a writing client, then a restore to a point in time."""

import logging
import random
import re
import time
from datetime import UTC, datetime

import pytest

from tests.soak import steps
from tests.support import scenarios
from tests.support.cluster import ONE_MEMBER, merged
from tests.support.load import Load
from tests.support.restores import deployed, good_backup

SPEC = merged(ONE_MEMBER, scenarios.ANYWHERE) | {
    "backup": {"pitr": {"enabled": True, "storageName": "binlogs", "timeBetweenUploads": 10}}
}
# The refusals that leave the decision to the user, with the member that they propose.
ASKS = r"acceptDataLoss: true to go on from (\S+) and lose|(\S+) is ahead, but"


class Soak:
    def __init__(self, lab, cluster, load, seed):
        self.lab, self.cluster, self.load = lab, cluster, load
        self.chance = random.Random(seed)
        self.rounds, self.backups, self.decisions, self.given_up = 0, 0, 0, set()

    def back_up(self):
        self.backups += 1
        good_backup(self.cluster, f"backup-{self.backups}", "s3")
        return f"backup-{self.backups}"

    def round(self):
        self.rounds += 1
        for step in (self.chance.choice(steps.FIRST), self.chance.choice(steps.SECOND)):
            logging.info("round %d: %s", self.rounds, step.__name__)
            step(self)
        accepted = self.settle()
        self.load.await_write()
        lost = self.load.lost() - self.given_up
        assert accepted or not lost
        self.given_up |= lost

    def settle(self):
        """As a user would who has no other copy. True if that meant accepting a loss."""
        run = self.cluster.deploy(fails=None)
        if not run.failed:
            return False
        asked = re.search(ASKS, " ".join(run.output.rpartition("cannot go on")[2].split()))
        assert asked, run.output[-3000:]
        self.decisions += 1
        override = {"bootstrapFrom": asked[1] or asked[2], "acceptDataLoss": bool(asked[1])}
        self.cluster.edit({"extensions": {"recovery": override}}).deploy()
        self.cluster.edit({"extensions": {"recovery": None}}).deploy()
        return bool(asked[1])

    def pick_a_point_in_time(self):
        backup = self.back_up()
        time.sleep(5)
        # The restore keeps what came before this second.
        until = datetime.now(UTC).replace(microsecond=0)
        limit = until.timestamp() - time.time() + time.monotonic()
        time.sleep(5)
        self.load.await_write()
        return backup, f"{until:%Y-%m-%dT%H:%M:%SZ}", limit


def lasting_service(cluster):
    """The cluster's own gets a new address when the resource is made again."""
    own = cluster.get("service", "demo-haproxy")["spec"]
    metadata = {"name": "lasting", "namespace": cluster.namespace}
    spec = {key: own[key] for key in ("selector", "ports")}
    cluster.client.create(
        {"apiVersion": "v1", "kind": "Service", "metadata": metadata, "spec": spec}
    )
    return metadata["name"]


@pytest.mark.timeout(0)
def test_soak(lab, kubectl, namespace, tmp_path, seed, request, record_property):
    spec = merged(SPEC, {"pxc": {"size": 3}})
    with deployed(kubectl, namespace, tmp_path, spec) as cluster:
        with Load(lab, cluster, lasting_service(cluster)) as load:
            soak = Soak(lab, cluster, load, seed)
            end = time.monotonic() + 60 * request.config.getoption("minutes")
            while time.monotonic() < end:
                soak.round()
            backup, until, limit = soak.pick_a_point_in_time()
        cluster.run("restore", pxc_backup=backup, pxc_until=until)
        before = {n for n, at in load.acknowledged.items() if at < limit} - soak.given_up
        # The client sends a row once the one before it is acknowledged.
        first_after = min(n for n, at in load.acknowledged.items() if at > limit)
        for rows in cluster.on_members("SELECT n FROM loadtest.numbers").values():
            assert before <= {n for (n,) in rows}
            assert max(rows)[0] <= first_after
        cluster.deploy()
    record_property(
        "soak",
        f"seed {seed}: {soak.rounds} rounds, {len(load.acknowledged)} rows, {soak.decisions} "
        f"decisions asked for, {len(soak.given_up)} rows lost by them, {len(before)} restored",
    )
