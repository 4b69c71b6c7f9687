"""The restore Job: replaces what is in /datadir by a backup from a store or a claim."""

import os
import sys
from pathlib import Path

from . import data_directory, serve_claim
from .channel import connect
from .program import log, run, setting
from .stored_backup import CloudBackup, Summary, verified

_TARGET = Path("/datadir")
_SOURCE_POD_SECONDS = 120


def main() -> None:
    if sys.argv[1] == "cloud":
        backup = CloudBackup.to_restore()
        summary, stream = backup.read_summary(), backup.read_stream()
    else:
        channel = connect(setting("RESTORE_SRC_SERVICE"), serve_claim.PORT, _SOURCE_POD_SECONDS)
        summary = Summary.parse(channel.receive_note()["sst_info"].encode())
        stream = channel.receive_data()
    log(f"Restoring {summary.size} bytes, up to GTID {summary.binlog_gtid}")
    data_directory.empty(_TARGET, keep={"lost+found"})
    # The operator writes 100MB where MariaDB wants 100M.
    memory = os.environ.get("XB_USE_MEMORY", "100M").removesuffix("B")
    data_directory.fill(_TARGET, verified(stream, summary), memory)
    log("Restore was finished successfully")


if __name__ == "__main__":
    run(main)
