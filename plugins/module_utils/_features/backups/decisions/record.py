"""A copy of a Backup's outcome in an annotation, which ties its name to its data.

Tools that make resources again, such as Velero, keep annotations and leave out the status. Without
the copy, today's data would be backed up under the name of an older day.
"""

from __future__ import annotations

import json
from contextlib import suppress
from datetime import datetime

from ...._base.objects import (
    Object,
    annotations_of,
    created_at,
    dig,
    is_owned_by,
    labels_of,
    name_of,
    timestamp,
    uid_of,
    unchanged_since_read,
)
from ...._base.requests import FAILED, SUCCEEDED
from ...._core.decisions.writes import Write
from ..manifests.setup import CLAIM_OF
from .terms import record

RECORD = "pxc.k8s/record"
_MADE_BY_VELERO = "velero.io/restore-name"
_ORIGIN = ("request", "namespace", "uid", "created")


def record_of(backup: Object) -> Object:
    """Empty if there is none, or it came along in a copy that asks for something else."""
    with suppress(ValueError, TypeError, KeyError):
        stored = json.loads(annotations_of(backup)[RECORD])
        origin = {key: str(stored[key]) for key in _ORIGIN}
        origin["created"] = timestamp(datetime.fromisoformat(origin["created"]))
        if origin["request"] == _request(backup):
            status = dict(stored["status"])
            return origin | {"status": status | {"extensions": dict(status["extensions"])}}
    return {}


def origin_of(backup: Object) -> Object:
    """The `namespace`, `uid` and time (`created`) of the resource that the data was stored for."""
    own = {
        "request": _request(backup),
        "namespace": dig(backup, "metadata", "namespace"),
        "uid": uid_of(backup),
        "created": timestamp(created_at(backup)),
    }
    return own | {key: value for key, value in record_of(backup).items() if key in _ORIGIN}


def asked_at(backup: Object) -> datetime:
    return datetime.fromisoformat(origin_of(backup)["created"])


def is_claim_of(claim: Object, backup: Object) -> bool:
    """By our mark, or by those of Percona's operator: an owner, or from 1.19 the name."""
    uid, name = origin_of(backup)["uid"], name_of(claim)
    return (
        annotations_of(claim).get(CLAIM_OF) == uid
        or is_owned_by(claim, backup)
        or (name.startswith("xb-") and name.endswith(f"-{uid[:8]}"))
    )


def keep_record(backup: Object) -> tuple[Write, ...]:
    stored = record_of(backup)
    lasting = _lasting(dig(backup, "status", default={}))
    # Percona's CRDs drop these from the status.
    lasting["extensions"] = dig(stored, "status", "extensions", default={}) | lasting["extensions"]
    wanted = origin_of(backup) | {"status": lasting}
    if wanted == stored:
        return ()
    annotations = {RECORD: json.dumps(wanted, sort_keys=True)}
    body = {"metadata": unchanged_since_read(backup) | {"annotations": annotations}}
    return (Write(f"noted where backup {name_of(backup)} stands", "patch", backup, body),)


def recall_status(backup: Object) -> tuple[Write, ...]:
    """For a Backup without a verdict: what it had before it was made again or lost its status."""
    stored = record_of(backup)
    status = stored.get("status", {})
    if status.get("state") in (SUCCEEDED, FAILED):
        return (record(backup, "brought back the status of", status),)
    if origin_of(backup)["uid"] != uid_of(backup) or (
        not stored and _MADE_BY_VELERO in labels_of(backup)
    ):
        place = status.get("destination", "its storage")
        error = (
            "it was made again without its outcome, and no other data is stored under its name. "
            f"If it had succeeded, restore it with a backupSource from {place}"
        )
        return (record(backup, "gave up", {"error": error}),)
    if status.get("destination") and not dig(backup, "status", "destination"):
        return (record(backup, "brought back the destination of", status),)
    return ()


def _request(backup: Object) -> str:
    fields = (dig(backup, "spec", field, default="") for field in ("pxcCluster", "storageName"))
    return "/".join([name_of(backup), *fields])


def _lasting(status: Object) -> Object:
    """Leaves out what moves on by itself, so that the copy is seldom written."""
    lasting = {key: value for key, value in status.items() if key not in ("state", "conditions")}
    extensions = status.get("extensions", {})
    lasting["extensions"] = {
        key: extensions[key] for key in ("job", "history") if key in extensions
    }
    if bad_news := [c for c in status.get("conditions", []) if c.get("status") == "False"]:
        lasting["conditions"] = bad_news
    else:
        lasting.pop("latestRestorableTime", None)
    if status.get("state") in (SUCCEEDED, FAILED):
        lasting["state"] = status["state"]
    elif status.get("completed") or status.get("error"):
        lasting["state"] = SUCCEEDED if status.get("completed") else FAILED
    return lasting
