"""Which program a container runs, and those of backups and downloads."""

from dataclasses import replace

from tests.simulation import binlogs
from tests.simulation.errors import Unmodelled
from tests.simulation.member import DATA_PATH, Member
from tests.simulation.process import Process, Script
from tests.simulation.volume import GRASTATE, GVWSTATE, fill


class Backup(Process):
    def step(self):
        donors, env = self.world.galera.synced(), self.container.env
        if not donors:
            self.exit(1, "ERROR: no member is synced")
            return True
        donors[-1].catch_up()
        self.world.store[f"{env['S3_BUCKET']}/{env['S3_BUCKET_PATH']}"] = donors[-1].data
        self.exit(0)
        return True


class Download(Process):
    def step(self):
        files = self.mounts()["/datadir"]
        files.clear()
        data = replace(self.world.store[self.container.env["S3_BUCKET_URL"]], unpacked=True)
        if self.world.faults.cut_downloads:
            if not self.world.percona:
                self.exit(1, "ERROR: the backup is shorter than its summary says")
                return True
            # Their script checks neither size nor sum.
            data = replace(data, rows=0, lacks_table=True)
        fill(files, data)
        self.exit(0)
        return True


class Prepare(Process):
    def step(self):
        for name in (GRASTATE, GVWSTATE):
            self.mounts()[DATA_PATH].pop(name, None)
        self.exit(0)
        return True


class GapMark(Process):
    """The scripts that write and read the mark talk HTTP, so they are not run."""

    def step(self):
        paths, store = self.container.command[4:], self.world.store
        if "ask PUT" in self.container.command[2]:
            store.update(dict.fromkeys(paths, ""))
        elif paths[0] in store:
            self.exit(1, "ERROR: the binlogs after this backup have a gap")
            return True
        self.exit(0)
        return True


_BY_NAME = {
    "pxc-entrypoint.sh": Member,
    "backup.sh": Backup,
    "recovery-cloud.sh": Download,
    "prepare_restored_cluster.sh": Prepare,
    "pitr": binlogs.Collector,
    "gap-mark": GapMark,
    "survey": binlogs.Survey,
}


def program_of(container):
    """None for an init container that only copies scripts."""
    command = container.command
    if command[1:2] == ("-c",) and container.name != "pxc":
        # What follows a script is its name, or the image's program that it wraps.
        return _BY_NAME[command[3].rpartition("/")[2]] if command[3:] else Script
    if command[1:] == ("recover",):
        return binlogs.Replay
    names = [word.rpartition("/")[2] for word in command]
    if names[0].endswith("-init-entrypoint.sh"):
        return None
    for name in names:
        if name in _BY_NAME:
            return _BY_NAME[name]
    raise Unmodelled(f"the command {command} of container {container.name}")
