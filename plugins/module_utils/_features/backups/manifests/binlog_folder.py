"""The folder that keeps one history's binlogs apart from all others in a shared store.

Percona's collector names its objects after times alone, and its replay takes all that it finds. A
backup's name says which folder continues it, so a restore elsewhere needs only the destination.
"""

from __future__ import annotations

import hashlib
import re

from ...._base.objects import Object

_HOLDERS = {"s3": "bucket", "azure": "container"}
_FOLDER = "h[0-9a-f]{12}"
_IN_BACKUP_NAME = re.compile(rf":\d\d-[0-9a-f]{{8}}-({_FOLDER})-full/?$")


def folder_name(namespace: str, history: str) -> str:
    """A copy of the volumes in another namespace has the same UUID, and other transactions."""
    return "h" + hashlib.sha256(f"{namespace}/{history}".encode()).hexdigest()[:12]


def folder_after(destination: str) -> str:
    """Empty for a backup whose binlogs lie directly under the storage's prefix."""
    named = _IN_BACKUP_NAME.search(destination)
    return named[1] if named else ""


def folder_in(place: str) -> str:
    """Of a bucket or container with its prefix."""
    last = place.rstrip("/").rpartition("/")[2]
    return last if re.fullmatch(_FOLDER, last) else ""


def in_folder(store: Object, folder: str) -> Object:
    kind = store["storage_type"]
    place = store[kind][_HOLDERS[kind]].rstrip("/")
    if not folder or folder_in(place) == folder:
        return store
    return store | {kind: store[kind] | {_HOLDERS[kind]: f"{place}/{folder}"}}


def binlogs_after(destination: str, store: Object) -> Object:
    """Where in a binlog storage the binlogs are that continue the backup at `destination`."""
    return in_folder(store, folder_after(destination))
