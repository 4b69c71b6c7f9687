"""The Kubernetes API as plain JSON. A client may be shared by threads, but not across a fork."""

from __future__ import annotations

import builtins
import json
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from .._base.errors import PxcError
from .._base.kinds import EVENT, KNOWN_KINDS, LEASE, POD, SECRET, Kind
from .._base.objects import Object, dig, name_of
from .api_error import ApiError
from .auth import Access
from .paths import collection_path, group_path, query_string, segment
from .transport import Transport

__all__ = ["ApiError", "Client"]

PAGE_SIZE = 500
_METADATA_ONLY = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"
_TABLE = "application/json;as=Table;g=meta.k8s.io;v=v1"
_PATCH_TYPES = {
    "merge": "application/merge-patch+json",
    "json": "application/json-patch+json",
    "strategic": "application/strategic-merge-patch+json",
}


class Client:
    def __init__(
        self, options: Mapping[str, Any] | None = None, *, key_folder: str | None = None
    ) -> None:
        """`options` are those of AUTH_ARG_SPEC. A kubeconfig's inline keys go in `key_folder`."""
        access = Access(options or {}, key_folder)
        self.namespace = access.namespace
        self.in_cluster = access.in_cluster
        self.transport = Transport(access)
        self.where = self.transport.server + (
            f", context {access.context}" if access.context else ""
        )
        # Leases, events and status do not count.
        self.has_changed_objects = False
        self._kinds = dict(KNOWN_KINDS)
        self._served: dict[str, dict[str, Kind]] = {}

    def close(self) -> None:
        self.transport.close()

    def server_time(self) -> datetime:
        return self.transport.server_time()

    # Kinds

    def find_kind(self, api_version: str, name: str) -> Kind | None:
        """Asks the server only about a kind that kinds.py does not list."""
        return self._kinds.get((api_version, name)) or self._discover(api_version).get(name)

    def serves(self, kind: Kind) -> bool:
        return kind.kind in self._discover(kind.api_version)

    def learn(self, kind: Kind) -> None:
        """Take note of a kind whose CRD was just established; discovery lags behind."""
        self._kinds[kind.api_version, kind.kind] = kind
        self._served.pop(kind.api_version, None)

    def kind_of(self, obj: Object) -> Kind:
        kind = self.find_kind(obj["apiVersion"], obj["kind"])
        if kind is None:
            raise PxcError(
                f"The cluster does not serve {obj['kind']} in {obj['apiVersion']}. "
                "Check the spelling, or install its CustomResourceDefinition."
            )
        return kind

    # Reading

    def get(self, kind: Kind, name: str, namespace: str | None = None) -> Object | None:
        try:
            return self._call("read", "GET", kind, namespace, name)
        except ApiError as error:
            if error.status == 404:
                return None
            raise

    def reread(self, obj: Object) -> Object | None:
        return self.get(self.kind_of(obj), name_of(obj), dig(obj, "metadata", "namespace"))

    def list(
        self,
        kind: Kind,
        namespace: str | None,
        *,
        labels: str = "",
        fields: str = "",
        limit: int = 0,
        metadata_only: bool = False,
    ) -> builtins.list[Object]:
        """All matches, or the first `limit`. No namespace means every namespace."""
        path = collection_path(kind, namespace)
        accept = _METADATA_ONLY if metadata_only else "application/json"
        query = {"labelSelector": labels, "fieldSelector": fields, "continue": ""}
        identity = {"apiVersion": kind.api_version, "kind": kind.kind}
        items: builtins.list[Object] = []
        while True:
            url = path + query_string(query | {"limit": limit - len(items) if limit else PAGE_SIZE})
            try:
                answer = self.transport.request(f"list {kind.plural}", "GET", url, accept=accept)
            except ApiError as error:
                if error.status == 404:
                    return []
                raise
            page = _parse(answer)
            items += [item | identity for item in page.get("items") or []]
            query["continue"] = dig(page, "metadata", "continue", default="")
            if not query["continue"] or 0 < limit <= len(items):
                return items

    def names(self, kind: Kind, namespace: str, *, limit: int) -> set[str] | None:
        """The name of every object, and none of its content. None if there are over `limit`."""
        query = query_string({"includeObject": "None", "limit": limit})
        url = collection_path(kind, namespace) + query
        table = _parse(self.transport.request(f"list {kind.plural}", "GET", url, accept=_TABLE))
        if dig(table, "metadata", "continue"):
            return None
        return {row["cells"][0] for row in table["rows"] or []}

    def logs(self, pod: Object, container: str, *, tail: int, previous: bool = False) -> str:
        query = {"container": container, "tailLines": tail, "previous": previous and "true"}
        path = self.pod_path(pod, "log") + query_string(query)
        doing = f"read the log of Pod {name_of(pod)}"
        return self.transport.request(doing, "GET", path, accept="*/*").decode(errors="replace")

    def pod_path(self, pod: Object, subresource: str) -> str:
        namespace = dig(pod, "metadata", "namespace") or self.namespace
        return f"{collection_path(POD, namespace)}/{segment(name_of(pod))}/{subresource}"

    # Writing. An unknown field is an error, where the server would by default drop it.

    def create(self, obj: Object, *, dry: bool = False) -> Object:
        tail = query_string({"fieldValidation": "Strict", "dryRun": dry and "All"})
        return self._write("create", "POST", obj, obj, tail)

    def replace(self, obj: Object, subresource: str = "") -> Object:
        tail = f"/{subresource}" if subresource else "?fieldValidation=Strict"
        return self._write("update", "PUT", obj, obj, tail)

    def patch(
        self, obj: Object, body: Any, *, patch_type: str = "merge", subresource: str = ""
    ) -> Object:
        tail = f"/{subresource}" if subresource else ""
        return self._write("patch", "PATCH", obj, body, tail, _PATCH_TYPES[patch_type])

    def delete(
        self,
        live: Object,
        *,
        propagation: str = "Background",
        grace_seconds: int | None = None,
        if_unchanged: bool = False,
    ) -> None:
        """Delete this very object, never a successor of the same name. Gone already is fine."""
        same = ["uid", "resourceVersion"] if if_unchanged else ["uid"]
        options = {
            "propagationPolicy": propagation,
            "gracePeriodSeconds": grace_seconds,
            "preconditions": {key: live["metadata"][key] for key in same},
        }
        try:
            self._write("delete", "DELETE", live, options)
        except ApiError as error:
            succeeded_by_another = error.status == 409 and "UID in" in str(error)
            if error.status != 404 and not succeeded_by_another:
                raise

    def _write(
        self,
        verb: str,
        method: str,
        obj: Object,
        body: Any,
        tail: str = "",
        content_type: str = "application/json",
    ) -> Object:
        namespace = dig(obj, "metadata", "namespace")
        name = dig(obj, "metadata", "name", default="")
        kind = self.kind_of(obj)
        written = self._call(verb, method, kind, namespace, name, body, tail, content_type)
        if kind not in (LEASE, EVENT) and tail != "/status" and "dryRun" not in tail:
            self.has_changed_objects = True
        return written

    def _call(
        self,
        verb: str,
        method: str,
        kind: Kind,
        namespace: str | None,
        name: str,
        body: Any = None,
        tail: str = "",
        content_type: str = "application/json",
    ) -> Object:
        path = collection_path(kind, namespace or self.namespace)
        if method != "POST":
            path += f"/{segment(name)}"
        answer = self.transport.request(
            f"{verb} {kind.kind} {name}",
            method,
            path + tail,
            body,
            content_type=content_type,
            secret=kind == SECRET,
        )
        return _parse(answer)

    def _discover(self, api_version: str) -> dict[str, Kind]:
        if api_version not in self._served:
            try:
                path = group_path(api_version)
                listing = _parse(self.transport.request(f"discover {api_version}", "GET", path))
            except ApiError as error:
                if error.status != 404:
                    raise
                listing = {}
            self._served[api_version] = {
                entry["kind"]: Kind(api_version, entry["kind"], entry["name"], entry["namespaced"])
                for entry in listing.get("resources", [])
                if "/" not in entry["name"]
            }
        return self._served[api_version]


def _parse(answer: bytes) -> Object:
    try:
        return dict(json.loads(answer))
    except (ValueError, TypeError):
        raise ApiError("The server's answer is not JSON. Is it a Kubernetes API server?") from None
