"""One cluster with all that is around it, and the ways in which time passes there."""

from dataclasses import dataclass, field

from ansible_collections.pxc.k8s.plugins.module_utils._engine import runner

from tests.simulation.api import NAMESPACE, Api, merged
from tests.simulation.controllers import run_controllers
from tests.simulation.edges import Run
from tests.simulation.errors import Killed
from tests.simulation.galera import Galera
from tests.simulation.kubelet import Kubelet
from tests.simulation.ledger import Ledger
from tests.simulation.sql import is_open
from tests.simulation.volume import rows_on
from tests.support.resources import CLAIM, resource_of

NAME, CLUSTER = "db", "PerconaXtraDBCluster"
_TICK_SECONDS = 5
_MOST_TICKS = 60
_MOST_PASSES = 120
_IMAGES = {
    False: ("pxc-k8s/galera:0.2.0", "pxc-k8s/galera:0.2.0"),
    True: ("percona/percona-xtradb-cluster:8.0.42-33.1", "percona/percona-xtrabackup:8.0.35-34.1"),
}


@dataclass
class Faults:
    """Those that last until they are repaired."""

    # Pods that get no node, and pods whose volume gives read errors.
    down: set = field(default_factory=set)
    unreadable: set = field(default_factory=set)
    # The UIDs of claims that wait for their volume.
    late: set = field(default_factory=set)
    # The storages from which a download ends early.
    cut_downloads: set = field(default_factory=set)


class World:
    def __init__(self, *, percona, size, binlogs):
        self.percona = percona
        self.api = Api()
        self.galera = Galera(self.api, gtids_by_uuid=percona)
        self.kubelet = Kubelet(self)
        self.faults, self.ledger = Faults(), Ledger()
        self.store = {}
        # Copies of the members' volumes from an earlier moment, by ordinal.
        self.snapshots = {}
        # The user's file, and what the last pass asked of the user.
        self.spec = _spec(percona, size, binlogs)
        self.advice = ""
        self.on_pass = None
        keys = {"AWS_ACCESS_KEY_ID": "id", "AWS_SECRET_ACCESS_KEY": "key"}
        secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "s3"}}
        self.api.create(secret | {"stringData": keys})
        self.edit({})

    def edit(self, changes):
        self.spec = merged(self.spec, changes)
        if live := self.api.get(CLUSTER, NAME):
            self.api.update(live | {"spec": self.spec})
        else:
            self.api.create(resource_of("", self.spec, NAME))

    def writable(self):
        return [server for server in self.galera.servers if is_open(server) and not server.desynced]

    def stored_rows(self, without=()):
        rows = 0
        for uid, files in self.kubelet.disks.items():
            rows |= 0 if uid in without else rows_on(files)
        return rows

    def write(self):
        """As a client that goes to the members directly, and prefers the first."""
        if servers := self.writable():
            server = min(servers, key=lambda server: (server.lagging, server.name))
            self.api.now += 1
            self.galera.commit(server, self.ledger.acknowledge(self.api.now))
            self.api.now += 1

    def tick(self, seconds=_TICK_SECONDS):
        """Every controller and process takes one step. Whether any had something to do."""
        version = self.api.version
        self.api.now += seconds
        run_controllers(self.api)
        busy = self.kubelet.step()
        self.ledger.judge(self)
        return busy or self.api.version != version

    def wait(self, seconds=_TICK_SECONDS):
        """With no pass, until nothing moves. Whether anything did."""
        if not self.tick(seconds):
            return False
        for _tick in range(_MOST_TICKS):
            if not self.tick():
                break
        return True

    def run_pass(self, between_writes=None):
        """Its report, or None if it was killed."""
        run = Run(self, between_writes)
        try:
            ctx = runner.run_pass(run, NAME, NAMESPACE)
        except Killed:
            return None
        if self.on_pass:
            self.on_pass(self, ctx.report)
        self.ledger.judge_pass(self, ctx.status, run.seen, settled=ctx.report.settled)
        self.advice = " ".join(finding.message for finding in ctx.report.blocked)
        return ctx.report

    def deploy(self, patience):
        """Passes until it is settled, or nothing has moved through `patience` longer waits."""
        idle = 0
        for _pass in range(_MOST_PASSES):
            report = self.run_pass()
            if report.settled:
                break
            if self.wait() or report.due:
                continue
            if idle == len(patience):
                break
            self.wait(patience[idle])
            idle += 1
        return report


def _spec(percona, size, binlogs):
    """No proxy and no TLS, as they touch no data. Clients reach the members directly."""
    image, backup_image = _IMAGES[percona]
    s3 = {"region": "here", "credentialsSecret": "s3", "endpointUrl": "http://s3.invalid"}
    return {
        "crVersion": "1.19.0",
        "updateStrategy": "RollingUpdate",
        "unsafeFlags": {"pxcSize": True, "proxySize": True, "tls": True},
        "tls": {"enabled": False},
        "haproxy": {"enabled": False},
        "pxc": {"size": size, "image": image, "volumeSpec": CLAIM},
        "backup": {
            "image": backup_image,
            "pitr": {"enabled": binlogs, "storageName": "binlogs", "timeBetweenUploads": 60},
            "storages": {
                name: {"type": "s3", "s3": s3 | {"bucket": name}} for name in ("backups", "binlogs")
            },
        },
    }
