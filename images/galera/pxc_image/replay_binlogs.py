"""`pitr recover`: applies stored binlogs to a member that runs on a restored backup."""

import io
import os
import subprocess
from collections.abc import Iterable
from typing import IO

from .binlog import Gtid, events
from .members import synced_members
from .object_store import Store
from .program import ImageError, log, run, setting
from .recovery_target import Replay, Target
from .stored_backup import CloudBackup
from .stored_binlogs import StoredBinlog, stored_binlogs
from .tools import running


def main() -> None:
    summary = CloudBackup.to_restore().read_summary()
    start = Gtid.parse(summary.binlog_gtid)
    target = Target.parse(
        setting("PITR_RECOVERY_TYPE"),
        os.environ.get("PITR_DATE", ""),
        os.environ.get("PITR_GTID", ""),
        start,
    )
    store = _binlog_store()
    cluster_uuid = summary.galera_gtid.partition(":")[0]
    binlogs = stored_binlogs(store, cluster_uuid)
    if not binlogs:
        raise ImageError(f"the storage has no binlogs of the backed-up cluster {cluster_uuid}")
    for number in target.named_numbers:
        if not any(binlog.after < number <= binlog.last for binlog in binlogs):
            raise ImageError(f"no stored binlog holds transaction {number}")

    login = synced_members(setting("PXC_USER"), os.fsencode(setting("PXC_PASS")))[0].login
    replay = Replay(target, start)
    # One session for all files: the binlogs may change this user's password.
    client = ["mariadb", "--no-defaults", "--binary-mode", "--skip-print-query-on-error"]
    client += ["--max-allowed-packet=1G", *login.tool_arguments()]
    # They may create a table that was allowed when they were written.
    client += ["--init-command=SET SESSION enforce_storage_engine = NULL"]
    with running(client, password=login.password, stdin=subprocess.PIPE) as session:
        assert session.stdin
        _apply(replay, store, binlogs, session.stdin)
    log(f"Applied {replay.applied} transactions, up to number {replay.position.number}")


def _binlog_store() -> Store:
    if setting("STORAGE_TYPE") == "s3":
        return Store("s3", setting("BINLOG_S3_BUCKET_URL"), "BINLOG_")
    return Store("azure", setting("BINLOG_AZURE_CONTAINER_PATH"), "BINLOG_")


def _apply(replay: Replay, store: Store, binlogs: Iterable[StoredBinlog], sql: IO[bytes]) -> None:
    for binlog in binlogs:
        if binlog.last <= replay.position.number:
            continue
        if binlog.after > replay.position.number:
            missing = f"{replay.position.number + 1} to {binlog.after}"
            log(f"Gap in the binlogs: transactions {missing} are missing", "WARNING")
        log(f"Applying {binlog.name}")
        content = io.BytesIO(store.get(binlog.name))
        decoder = ["mariadb-binlog", "--no-defaults", "--verify-binlog-checksum", "-"]
        with running(decoder, stdin=subprocess.PIPE, stdout=sql.fileno()) as process:
            assert process.stdin
            process.stdin.writelines(replay.select(events(content)))
        if replay.finished:
            return
        if replay.position.number < binlog.last:
            raise ImageError(f"{binlog.name} is truncated")


if __name__ == "__main__":
    run(main)
