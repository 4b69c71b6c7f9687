"""The binlog collector: at intervals, uploads the binlogs that hold new transactions."""

import os
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from .binlog import Gtid, events
from .collector_metrics import METRICS, serve_metrics
from .members import Member, synced_members
from .object_store import Store, StoreError
from .program import ImageError, log, mounted_password, run, setting
from .stored_binlogs import StoredBinlog, stored_binlogs
from .tools import call

GAP_FILE = Path("/tmp/gap-detected")
TIMELINE_FILE = Path("/tmp/pitr-timeline")
ERROR_FILE = Path("/tmp/pitr-error")
# Fewer may be a member's restart.
_LASTING_FAILURES = 3


class ServerBinlog(NamedTuple):
    name: str
    # The number of the cluster's last transaction before this file.
    after: int


class Collector:
    def __init__(self, store: Store) -> None:
        self._store = store
        # The number of the last stored transaction, by cluster UUID; 0 before the first.
        self._uploaded: dict[str, int] = {}

    def collect(self) -> None:
        user = setting("PXC_USER")
        members = synced_members(user, mounted_password(user))
        uuid = members[0].cluster_uuid
        if uuid not in self._uploaded:
            stored = stored_binlogs(self._store, uuid)
            self._uploaded[uuid] = max((binlog.last for binlog in stored), default=0)
        uploaded = self._uploaded[uuid]
        if _number(members[0], "@@gtid_binlog_pos") <= uploaded:
            return
        member = _best_source(members, uploaded)
        member.login.query("FLUSH LOCAL BINARY LOGS")
        *closed, just_opened = _binlogs_since(member, uploaded)
        for binlog in closed:
            self._upload(member, binlog)
        self._skip_to(uuid, just_opened.after)

    def _skip_to(self, uuid: str, number: int) -> None:
        """Give up on the transactions up to `number` that are not stored."""
        uploaded = self._uploaded[uuid]
        if 0 < uploaded < number:
            log(f"Gap detected: no member has transactions {uploaded + 1} to {number}", "ERROR")
            GAP_FILE.write_text(f"{uuid}:{uploaded}")
            METRICS["gap_detected_total"] += 1
        self._uploaded[uuid] = max(uploaded, number)

    def _upload(self, member: Member, binlog: ServerBinlog) -> None:
        uploaded = self._uploaded[member.cluster_uuid]
        with tempfile.TemporaryDirectory() as scratch:
            file = _download(member, binlog.name, Path(scratch))
            if not (span := _span(file, member, binlog.after)):
                return
            stored, last_time = span
            if stored.last <= uploaded:
                return
            self._skip_to(member.cluster_uuid, stored.after)
            self._store.put(stored.name, file.read_bytes())
        log(f"Uploaded {binlog.name} of {member.name} as {stored.name}")
        self._uploaded[member.cluster_uuid] = stored.last
        METRICS["uploaded_total"] += 1
        METRICS["last_upload_timestamp"] = time.time()
        _extend_timeline(stored.first_time, last_time)


def _number(member: Member, expression: str) -> int:
    """The cluster's own part of a list of GTIDs that the server computes."""
    [(text,)] = member.login.query(f"SELECT {expression}")
    gtids = [Gtid.parse(gtid) for gtid in (text or "").split(",") if gtid]
    return max((gtid.number for gtid in gtids if gtid.domain == member.gtid_domain), default=0)


def _binlogs_since(member: Member, number: int) -> list[ServerBinlog]:
    """The member's binlogs from the one that holds what follows `number`, or else all."""
    binlogs: list[ServerBinlog] = []
    for name, *_ in reversed(member.login.query("SHOW BINARY LOGS")):
        after = _number(member, f"BINLOG_GTID_POS(X'{name.encode().hex()}', 4)")
        binlogs.insert(0, ServerBinlog(name, after))
        if after <= number:
            break
    return binlogs


def _best_source(members: list[Member], uploaded: int) -> Member:
    """A member whose binlogs carry on from the store's; failing that, the one missing least."""
    reach = {}
    for member in members:
        reach[member] = _binlogs_since(member, uploaded)[0].after
        if reach[member] <= uploaded:
            return member
    return min(reach, key=reach.__getitem__)


def _download(member: Member, name: str, directory: Path) -> Path:
    seconds = os.environ.get("TIMEOUT_SECONDS", "60")
    argv = ["timeout", seconds, "mariadb-binlog", "--no-defaults", "--read-from-remote-server"]
    argv += [*member.login.tool_arguments(), "--raw", f"--result-file={directory}/", name]
    call(argv, password=member.login.password)
    return directory / name


def _span(file: Path, member: Member, after: int) -> tuple[StoredBinlog, int] | None:
    """Which of the cluster's transactions a file holds, and the time of the last."""
    first = last = None
    with file.open("rb") as content:
        for event in events(content):
            if (gtid := event.gtid) and gtid.domain == member.gtid_domain:
                last = (gtid.number, event.time)
                first = first or last
    if not first or not last:
        return None
    # The first binlog after a restore does not say what came before it.
    after = after or first[0] - 1
    return StoredBinlog(after, last[0], first[1], member.cluster_uuid), last[1]


def _extend_timeline(first_time: int, last_time: int) -> None:
    start = TIMELINE_FILE.read_text().split()[0] if TIMELINE_FILE.exists() else first_time
    draft = TIMELINE_FILE.with_suffix(".new")
    draft.write_text(f"{start}\n{last_time}")
    draft.replace(TIMELINE_FILE)


def main() -> None:
    if setting("STORAGE_TYPE") == "s3":
        store = Store("s3", setting("S3_BUCKET_URL"))
    else:
        store = Store("azure", setting("AZURE_CONTAINER_PATH"))
    # Wrong storage settings end the container, where an operator sees them.
    store.names("binlog_0")
    serve_metrics()
    collector, failures = Collector(store), 0
    while True:
        try:
            # Tries the store also while there is nothing to upload.
            store.names("binlog_0")
            collector.collect()
        except ImageError as error:
            # Ending here would lose a gap file that nobody has read yet.
            METRICS["failure_total"] += 1
            log(str(error), "ERROR")
            failures += 1
            if isinstance(error, StoreError) or failures >= _LASTING_FAILURES:
                ERROR_FILE.write_text(str(error))
        else:
            failures = 0
            ERROR_FILE.unlink(missing_ok=True)
            METRICS["success_total"] += 1
            METRICS["last_processing_timestamp"] = time.time()
        time.sleep(float(os.environ.get("COLLECT_SPAN_SEC", "60")))


if __name__ == "__main__":
    run(main)
