"""The binlog collector and the replay, as either image has them."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from urllib.parse import unquote

from ansible_collections.pxc.k8s.plugins.module_utils._features.binlogs.manifests.collector_scripts import (
    LIST,
    MOST_SETS,
)

from tests.simulation.process import Process
from tests.simulation.shell import MODIFIED, Result
from tests.simulation.volume import BINLOG_START, TABLES

# Of MariaDB's GTIDs.
DOMAIN = 7


@dataclass(frozen=True)
class StoredBinlog:
    # The cluster's UUID at the time of the upload.
    uuid: str
    transactions: tuple

    def __deepcopy__(self, _memo):
        return self

    @property
    def after(self):
        return self.transactions[0].number - 1

    @property
    def last(self):
        return self.transactions[-1].number


def stored_binlogs(store, folder):
    """By name, which begins with the time of the first transaction."""
    prefix = f"{folder.strip('/')}/binlog_"
    return {name: store[name] for name in sorted(store) if name.startswith(prefix)}


def logged(server):
    return server.data.log[server.files[BINLOG_START] :]


class Collector(Process):
    def __init__(self, world, box, container):
        super().__init__(world, box, container)
        self._due = world.api.now
        self._folder = container.env["S3_BUCKET_URL"].strip("/")
        # Neither image's pod has a volume for /tmp.
        box.tmp.clear()

    def step(self):
        if self.world.api.now < self._due:
            return False
        self._due = self.world.api.now + float(self.container.env["COLLECT_SPAN_SEC"])
        if servers := self.world.galera.synced():
            collect = self._collect_like_percona if self.world.percona else self._collect
            collect(servers, stored_binlogs(self.world.store, self._folder).values())
        elif self.world.percona:
            self.exit(1, "ERROR: get host: can't find host")
        return False

    def execute(self, argv, env=()):
        if LIST not in argv:
            return super().execute(argv, env)
        # It talks HTTP, so this prints what it would.
        stored = stored_binlogs(self.world.store, self._folder)
        lines = _listing_around(self.world, stored, int(argv[-1]))
        return Result(0, "\n".join(lines), "", signal="", sleeping=False)

    def _collect(self, servers, stored):
        uuid = servers[0].data.uuid
        uploaded = max((binlog.last for binlog in stored if binlog.uuid == uuid), default=0)
        choices = ([t for t in logged(server) if t.number > uploaded] for server in servers)
        new = min(filter(None, choices), key=lambda new: new[0].number, default=[])
        reached = (
            new[0].number - 1 if new else max((t.number for t in servers[0].data.log), default=0)
        )
        if 0 < uploaded < reached:
            self._note_gap(f"{uuid}:{uploaded}")
        if new:
            self._upload(f"{new[0].time}_{uuid}_{new[0].number - 1}_{new[-1].number}", uuid, new)

    def _collect_like_percona(self, servers, stored):
        """It goes by GTID sets alone, and uploads after a gap too."""
        server = min(servers, key=lambda server: server.files[BINLOG_START])
        pending = logged(server)
        if not pending:
            return
        source = pending[-1].uuid
        last = max((b.last for b in stored if b.transactions[-1].uuid == source), default=0)
        own = [t for t in pending if t.uuid == source]
        if last and not any(t.number == last for t in own):
            self._note_gap(f"{source}:{last}")
        elif last:
            pending = [t for t in own if t.number > last]
        # A server starts a new file when it starts, so each has one source.
        for uuid in dict.fromkeys(t.uuid for t in pending):
            new = [t for t in pending if t.uuid == uuid]
            self._upload(
                f"{new[0].time}_{uuid[:8]}{new[0].number:04}{new[-1].number:04}", uuid, new
            )

    def _note_gap(self, after):
        self.box.tmp["gap-detected"] = after
        self.box.tmp[f"gap-detected{MODIFIED}"] = str(self.world.api.now)

    def _upload(self, name, uuid, new):
        self.world.store[f"{self._folder}/binlog_{name}"] = StoredBinlog(uuid, tuple(new))
        first = self.box.tmp.get("pitr-timeline", str(new[0].time)).split()[0]
        self.box.tmp["pitr-timeline"] = f"{first}\n{new[-1].time}"


class Replay(Process):
    def step(self):
        env, store = self.container.env, self.world.store
        servers = self.world.galera.synced()
        if not servers:
            self.exit(1, "ERROR: no member is synced")
            return True
        stop = float("inf")
        if env["PITR_RECOVERY_TYPE"] == "date":
            stop = datetime.fromisoformat(env["PITR_DATE"]).replace(tzinfo=UTC).timestamp()
        replay = self._replay_like_percona if self.world.percona else self._replay
        stored = stored_binlogs(store, env["BINLOG_S3_BUCKET_URL"])
        replay(servers[0], store[env["S3_BUCKET_URL"]], stored, stop)
        return True

    def _replay(self, server, backup, stored, stop):
        ours = sorted((b for b in stored.values() if b.uuid == backup.uuid), key=lambda b: b.after)
        if not ours:
            self.exit(1, "ERROR: the storage has no binlogs of the backed-up cluster")
            return
        position, applied = backup.log[-1].number if backup.log else 0, 0
        for transaction in (t for binlog in ours for t in binlog.transactions):
            if transaction.number <= position:
                continue
            if transaction.number > position + 1:
                missing = f"{position + 1} to {transaction.number - 1}"
                self.say(f"WARNING Gap in the binlogs: transactions {missing} are missing")
            if transaction.time >= stop:
                break
            self.world.galera.commit(server, transaction.rows)
            position, applied = transaction.number, applied + 1
        self.exit(0, f"Applied {applied} transactions, up to number {position}")

    def _replay_like_percona(self, server, backup, stored, stop):
        """From the newest file back to one that overlaps the backup, whatever its UUID."""
        backed_up = {t.number for t in backup.log if t.uuid == backup.uuid}
        chosen = []
        for name, binlog in reversed(stored.items()):
            gtids = f"{binlog.uuid}:{binlog.after + 1}-{binlog.last}"
            self.say(f"checking current file  name  {name.rpartition('/')[2]}  gtid  {gtids}")
            chosen.insert(0, binlog)
            if binlog.uuid == backup.uuid and binlog.after + 1 in backed_up:
                break
        if not (chosen and backed_up):
            self.exit(1, "ERROR: no objects for prefix binlog_")
            return
        data = server.data
        for transaction in (t for binlog in chosen for t in binlog.transactions):
            executed = {(t.uuid, t.number) for t in data.log}
            if transaction.time < stop and (transaction.uuid, transaction.number) not in executed:
                data = replace(data.after(transaction), seqno=data.seqno + 1)
        # With --disable-log-bin.
        server.files[BINLOG_START] += len(data.log) - len(server.data.log)
        server.files[TABLES] = server.component.head = data
        self.exit(0, "Finished")


class Survey(Process):
    """The script that lists a store talks HTTP, so this prints what it would."""

    def step(self):
        summary, holder, folder = self.container.command[4:7]
        backup = self.world.store[unquote(summary).partition(".sst_info")[0].strip("/")]
        last = backup.log[-1].number if backup.log else 0
        gtid = "-" if self.world.percona else f"{DOMAIN}-{DOMAIN}-{last}"
        self.say(f"backup {backup.uuid}:{backup.seqno} {gtid}")
        stored = stored_binlogs(self.world.store, f"{holder}/{folder}")
        if not self.world.percona:
            stored = {p: b for p, b in stored.items() if b.uuid != backup.uuid or b.last >= last}
        self.exit(0, *_listing(self.world, stored), "end")
        return True


def _listing(world, stored):
    for path, binlog in stored.items():
        gtids = f"-gtid-set {binlog.uuid}:{binlog.after + 1}-{binlog.last}" * world.percona
        yield f"binlog {path.rpartition('/')[2]}{gtids}"


def _listing_around(world, stored, moment):
    """Percona's GTID sets take a request each, so only some are read."""
    if not world.percona:
        return _listing(world, stored)
    before = sorted(path for path in stored if stored[path].transactions[0].time <= moment)
    after = sorted(stored.keys() - before)
    read = {path: stored[path] for path in (*before[-5:], *after[:MOST_SETS])}
    return [*_listing(world, read), *["more"] * (len(after) > MOST_SETS)]
