"""Following the changes to a kind of object, for as long as the caller listens."""

from __future__ import annotations

import json
import logging
import time
from collections.abc import Generator, Iterator

from .._base.kinds import Kind
from .._base.objects import Object
from .client import PAGE_SIZE, ApiError, Client
from .paths import collection_path, query_string

# Not the API server's: events may have been missed, and every object follows as ADDED.
RESET = "RESET"
DELETED = "DELETED"

Event = tuple[str, Object]

# The server ends each request after this long, so a longer silence means a dead connection.
_REQUEST_SECONDS = 300
_LONGEST_PAUSE = 30
_EXPIRED = 410


class Watch:
    """Iterate for each event's type and object. Failures are logged and outlasted."""

    def __init__(
        self,
        client: Client,
        kind: Kind,
        namespace: str | None,
        *,
        labels: str = "",
        fields: str = "",
        metadata_only: bool = False,
    ) -> None:
        self._transport, self._namespace = client.transport, namespace
        self._doing = f"watch {kind.plural}"
        self._path = collection_path(kind, namespace)
        self._selectors = {"labelSelector": labels, "fieldSelector": fields}
        self._identity = {"apiVersion": kind.api_version, "kind": kind.kind}
        self._metadata_only = metadata_only

    def __iter__(self) -> Iterator[Event]:
        version, pause = "", 1
        while True:
            try:
                version = version or (yield from self._existing())
                for happened, obj in self._changes(version):
                    version, pause = obj["metadata"]["resourceVersion"], 1
                    if happened != "BOOKMARK":
                        yield happened, obj | self._identity
            except ApiError as error:
                if error.status == _EXPIRED:
                    version = ""
                else:
                    logging.warning("%s", error)
                time.sleep(pause)
                pause = min(2 * pause, _LONGEST_PAUSE)

    def _existing(self) -> Generator[Event, None, str]:
        """Returns the version to watch from."""
        query = self._selectors | {"limit": str(PAGE_SIZE)}
        while True:
            path, accept = self._path + query_string(query), self._accept("List")
            page = json.loads(self._transport.request(self._doing, "GET", path, accept=accept))
            if "continue" not in query:
                yield RESET, self._identity | {"metadata": {"namespace": self._namespace}}
            for obj in page.get("items") or []:
                yield "ADDED", obj | self._identity
            query["continue"] = page["metadata"].get("continue", "")
            if not query["continue"]:
                return str(page["metadata"]["resourceVersion"])

    def _changes(self, version: str) -> Iterator[Event]:
        query = {
            "watch": "true",
            "resourceVersion": version,
            "allowWatchBookmarks": "true",
            "timeoutSeconds": str(_REQUEST_SECONDS),
        }
        path = self._path + query_string(self._selectors | query)
        lines = self._transport.stream(
            self._doing, path, accept=self._accept(""), silence=_REQUEST_SECONDS + 30
        )
        for event in map(json.loads, lines):
            obj = event["object"]
            if event["type"] == "ERROR":
                raise ApiError(f"Cannot {self._doing}: {obj['message']}", obj["code"])
            yield event["type"], obj

    def _accept(self, suffix: str) -> str:
        metadata = f";as=PartialObjectMetadata{suffix};g=meta.k8s.io;v=v1"
        return "application/json" + (metadata if self._metadata_only else "")
