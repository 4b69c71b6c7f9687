"""`xbcloud delete`, the one use of XtraBackup's xbcloud that reaches this image."""

import argparse
import os

from .program import log, run, setting
from .stored_backup import CloudBackup


def main() -> None:
    parser = argparse.ArgumentParser(prog="xbcloud", allow_abbrev=False)
    parser.add_argument("command", choices=["delete"])
    parser.add_argument("--storage", choices=["s3", "azure"], required=True)
    parser.add_argument("--s3-bucket")
    parser.add_argument("--insecure", action="store_true")
    parser.add_argument("name")
    # The other options tune the real xbcloud.
    options, _ = parser.parse_known_intermixed_args()
    if options.insecure:
        os.environ["VERIFY_TLS"] = "false"
    bucket = options.s3_bucket or setting("AZURE_CONTAINER_NAME")
    CloudBackup(options.storage, f"{bucket}/{options.name.lstrip('/')}").remove()
    log(f"Deleted {options.name}")


if __name__ == "__main__":
    run(main)
