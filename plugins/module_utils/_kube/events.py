"""Kubernetes events that are posted once, however many passes report the same thing."""

from __future__ import annotations

import hashlib

from .._base import kinds
from .._base.objects import Object, dig, name_of, timestamp
from .api import USER_AGENT, Api
from .api_error import ApiError

_LONGEST_MESSAGE = 1024


def post_event(
    client: Api, subject: Object, reason: str, message: str, *, warning: bool = False
) -> None:
    """Post an event, unless the API server still holds the same one for this subject."""
    uid = subject["metadata"]["uid"]
    namespace = dig(subject, "metadata", "namespace", default="default")
    digest = hashlib.sha256(f"{uid} {warning} {reason} {message}".encode()).hexdigest()
    name = f"{name_of(subject)[:200].rstrip('.-')}.{digest[:16]}"
    now = timestamp(client.server_time())
    event = {
        "apiVersion": "v1",
        "kind": "Event",
        "metadata": {"name": name, "namespace": namespace},
        "involvedObject": {
            "apiVersion": subject["apiVersion"],
            "kind": subject["kind"],
            "name": name_of(subject),
            "namespace": dig(subject, "metadata", "namespace"),
            "uid": uid,
        },
        "type": "Warning" if warning else "Normal",
        "reason": reason,
        "message": message[:_LONGEST_MESSAGE],
        "source": {"component": USER_AGENT},
        "firstTimestamp": now,
        "lastTimestamp": now,
        "count": 1,
    }
    try:
        if client.get(kinds.EVENT, name, namespace) is None:
            client.create(event)
    except ApiError as error:
        # No work fails for want of an event: not permitted, namespace going, or posted meanwhile.
        if error.status not in (403, 404, 409):
            raise
