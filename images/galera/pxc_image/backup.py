"""The backup Job: asks a member for a state transfer through garbd, and stores what it sends."""

import os
import socket
from contextlib import suppress
from pathlib import Path

from .certificates import mounted_certificates
from .channel import accept, listen
from .members import Member, synced_members
from .program import ImageError, log, run, setting
from .state_transfer import METHOD, PORT
from .stored_backup import ClaimBackup, CloudBackup, Summary, Tally
from .tools import call

_DONOR_SECONDS = 60
_ARGUMENTS = ("XB_EXTRA_ARGS", "XBCLOUD_EXTRA_ARGS", "XBSTREAM_EXTRA_ARGS")


def main() -> None:
    if asked := [name for name in _ARGUMENTS if os.environ.get(name, "").strip()]:
        # They may ask for encryption, and hold its key.
        raise ImageError(f"this image cannot honour containerOptions.args ({', '.join(asked)})")
    destination = _destination()
    # Clears an earlier attempt, and tries the storage before any member is disturbed.
    destination.remove()
    try:
        _take(destination)
    except (ImageError, OSError):
        with suppress(ImageError, OSError):
            destination.remove()
        raise
    log("Backup was finished successfully")


def _destination() -> ClaimBackup | CloudBackup:
    if bucket := os.environ.get("S3_BUCKET"):
        return CloudBackup("s3", f"{bucket}/{setting('S3_BUCKET_PATH').lstrip('/')}")
    if container := os.environ.get("AZURE_CONTAINER_NAME"):
        return CloudBackup("azure", f"{container}/{setting('BACKUP_PATH').lstrip('/')}")
    return ClaimBackup(Path(setting("BACKUP_DIR")))


def _take(destination: ClaimBackup | CloudBackup) -> None:
    donor = synced_members("xtrabackup", os.fsencode(setting("PXC_PASS")))[-1]
    log(f"Asking {donor.name} for a copy")
    with listen(PORT) as listener:
        _request_state_transfer(donor)
        channel = accept(listener, _DONOR_SECONDS)
    offer = channel.receive_note()
    tally = Tally()
    destination.write_stream(tally.of(channel.receive_data()))
    domain = offer["domain"]
    gtids = channel.closing_note["binlog_gtids"]
    gtid = next((gtid for gtid in gtids if gtid.startswith(f"{domain}-")), f"{domain}-0-0")
    destination.write_summary(
        Summary(offer["position"], gtid, str(tally.size), tally.md5.hexdigest())
    )
    log(f"Stored {tally.size} bytes, up to GTID {gtid}")


def _request_state_transfer(donor: Member) -> None:
    """garbd joins the cluster without a vote, makes the request and leaves."""
    options = ["pc.weight=0", "base_dir=/tmp", "pc.recovery=false"]
    if files := mounted_certificates():
        options += [
            "socket.ssl=yes",
            f"socket.ssl_ca={files.ca}",
            f"socket.ssl_cert={files.certificate}",
            f"socket.ssl_key={files.key}",
        ]
    own_address = socket.gethostbyname(socket.gethostname())
    call(
        [
            *("timeout", str(_DONOR_SECONDS), "garbd"),
            f"--address=gcomm://{donor.login.address}:4567?gmcast.listen_addr=tcp://0.0.0.0:4567",
            f"--group={setting('PXC_SERVICE')}",
            f"--donor={donor.name}",
            f"--sst={METHOD}:{own_address}:{PORT}",
            f"--options={';'.join(options)}",
        ]
    )


if __name__ == "__main__":
    run(main)
