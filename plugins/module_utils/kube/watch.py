"""Following the changes to a kind of object, for as long as the caller listens."""

from __future__ import annotations

import json
import logging
import time
from collections.abc import Iterator

from ..kinds import Kind
from ..objects import Object
from .client import ApiError, Client, collection_path, query_string

# Not the API server's: what was learned before is void, and every object follows as ADDED.
RESET = "RESET"
DELETED = "DELETED"

_METADATA_ONLY = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1"
# The server ends each request after this long, so a longer silence means a dead connection.
_REQUEST_SECONDS = 300
_LONGEST_PAUSE = 30
_EXPIRED = 410


def watch(
    client: Client,
    kind: Kind,
    namespace: str | None,
    *,
    labels: str = "",
    fields: str = "",
    metadata_only: bool = False,
) -> Iterator[tuple[str, Object]]:
    """Each event's type and object. Failures are logged and outlasted."""
    accept = _METADATA_ONLY if metadata_only else "application/json"
    identity = {"apiVersion": kind.api_version, "kind": kind.kind}
    query = {"watch": "true", "allowWatchBookmarks": "true", "timeoutSeconds": _REQUEST_SECONDS}
    query |= {"labelSelector": labels, "fieldSelector": fields}
    version, pause = "", 1
    while True:
        path = collection_path(kind, namespace) + query_string(query | {"resourceVersion": version})
        try:
            lines = client.transport.stream(
                f"watch {kind.plural}", path, accept=accept, silence=_REQUEST_SECONDS + 30
            )
            resumed = bool(version)
            if not resumed:
                yield RESET, identity | {"metadata": {"namespace": namespace}}
            for event in map(json.loads, lines):
                obj = event["object"]
                if event["type"] == "ERROR":
                    raise ApiError(f"Cannot watch {kind.plural}: {obj['message']}", obj["code"])
                pause = 1
                # The objects that exist at the start come in no order of version.
                resumed = resumed or event["type"] != "ADDED"
                if resumed:
                    version = obj["metadata"]["resourceVersion"]
                if event["type"] != "BOOKMARK":
                    yield event["type"], obj | identity
        except ApiError as error:
            if error.status == _EXPIRED:
                version = ""
            else:
                logging.warning("%s", error)
            time.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE)
