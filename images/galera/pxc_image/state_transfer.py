"""Galera's state transfer by mariadb-backup, for joining members and for backup Jobs.

The server runs this with a role, and reads its standard output. MariaDB's own script does the
same with a fixed 10 s sleep, and cannot tell a backup Job where in the binlog its copy stands.
"""

import argparse
import re
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from . import data_directory
from .channel import Channel, Note, accept, connect, listen
from .data_directory import DATADIR, SST_IN_PROGRESS
from .program import ImageError, log, mounted_password, run
from .tools import running

METHOD = "stream"
PORT = 4444


def join(address: str, server_pid: str) -> None:
    marker = DATADIR / SST_IN_PROGRESS
    marker.touch()
    with listen(PORT) as listener:
        print(f"ready {address.partition(':')[0]}:{PORT}", flush=True)
        # No timeout: Galera waits for a free donor, and stops the server if the donor fails.
        channel = accept(listener)
    offer = channel.receive_note()
    if offer["incremental"]:
        log("State transfer: the donor sends only the missed writes (IST)")
    else:
        log("State transfer: receiving a full copy (SST)")
        data_directory.remove_data()
        with _until_told_to_stop(server_pid):
            data_directory.fill(DATADIR, channel.receive_data())
        # The new binlog carries on from the copy's GTIDs.
        gtids = channel.closing_note["binlog_gtids"]
        (DATADIR / "binlog.state").write_text("".join(f"{gtid}\n" for gtid in gtids))
    marker.unlink()
    print(offer["position"], offer["domain"], flush=True)


@contextmanager
def _until_told_to_stop(server_pid: str) -> Iterator[None]:
    """The server leaves SIGTERM pending until the copy ends, which may take hours."""

    def check(*_: object) -> None:
        status = Path("/proc", server_pid, "status").read_text()
        pending = int(status.partition("ShdPnd:")[2].split()[0], 16)
        if pending & 1 << (signal.SIGTERM - 1):
            signal.setitimer(signal.ITIMER_REAL, 0)
            raise ImageError("the state transfer is given up: the server was told to stop")

    signal.signal(signal.SIGALRM, check)
    signal.setitimer(signal.ITIMER_REAL, 1, 1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def donate(options: argparse.Namespace) -> None:
    host, _, port = options.address.rpartition(":")
    if options.bypass:
        print("continue", flush=True)
    with connect(host, int(port)).sending() as channel:
        channel.send_note(
            {
                "incremental": options.bypass,
                "position": options.gtid,
                "domain": options.gtid_domain_id,
            }
        )
        if not options.bypass:
            log(f"State transfer: sending a full copy to {host}")
            channel.send_note(_send_copy(channel, options.socket))
    print("done", options.gtid, flush=True)


def _send_copy(channel: Channel, socket: str) -> Note:
    with tempfile.TemporaryDirectory() as scratch:
        argv = [
            "mariadb-backup",
            "--backup",
            "--stream=mbstream",
            "--user=xtrabackup",
            f"--socket={socket}",
            "--databases-exclude=lost+found",
            f"--target-dir={scratch}",
            f"--extra-lsndir={scratch}",
        ]
        password = mounted_password("xtrabackup")
        with running(argv, password=password, stdout=subprocess.PIPE) as backup:
            assert backup.stdout
            channel.send_data(backup.stdout)
        info = Path(scratch, "xtrabackup_info").read_text()
    position = re.search(r"GTID of the last change '(.+)'", info)
    return {"binlog_gtids": position[1].split(",") if position else []}


def main() -> None:
    parser = argparse.ArgumentParser(allow_abbrev=False)
    for name in ("--role", "--address", "--parent", "--socket", "--gtid", "--gtid-domain-id"):
        parser.add_argument(name)
    parser.add_argument("--bypass", action="store_true")
    parser.add_argument("--mysqld-args", nargs=argparse.REMAINDER)
    options, _ = parser.parse_known_args()
    if options.role == "joiner":
        join(options.address, options.parent)
    else:
        donate(options)


if __name__ == "__main__":
    run(main)
