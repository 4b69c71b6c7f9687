"""The client of a scheduled program: the standard library, and the pod's own service account.

It does not retry: the Job starts the pod again, and the run goes on from where it was.
"""

from __future__ import annotations

import builtins
import json
import os
import ssl
from contextlib import closing
from datetime import UTC, datetime
from http import HTTPStatus
from http.client import HTTPSConnection
from pathlib import Path
from typing import Any

from .._base.kinds import Kind, kind_of
from .._base.objects import Object, name_of, uid_of
from .api import USER_AGENT
from .api_error import ApiError, refusal
from .paths import collection_path, query_string, segment

_ACCOUNT = Path("/var/run/secrets/kubernetes.io/serviceaccount")
_ANSWER_SECONDS = 40


class PodClient:
    def __init__(self) -> None:
        self._host = os.environ["KUBERNETES_SERVICE_HOST"]
        self._port = int(os.environ["KUBERNETES_SERVICE_PORT"])
        self.namespace = (_ACCOUNT / "namespace").read_text().strip()
        # Python 3.13's default context refuses the CAs of older clusters, for a missing extension.
        self._tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        self._tls.load_verify_locations(_ACCOUNT / "ca.crt")

    def server_time(self) -> datetime:
        return datetime.now(UTC)

    def get(self, kind: Kind, name: str, namespace: str) -> Object | None:
        try:
            return self._json("GET", f"{collection_path(kind, namespace)}/{segment(name)}")
        except ApiError as error:
            if error.status == HTTPStatus.NOT_FOUND:
                return None
            raise

    def list(
        self, kind: Kind, namespace: str, *, labels: str = "", fields: str = ""
    ) -> builtins.list[Object]:
        query = query_string({"labelSelector": labels, "fieldSelector": fields})
        items = self._json("GET", collection_path(kind, namespace) + query)["items"]
        return [item | {"apiVersion": kind.api_version, "kind": kind.kind} for item in items]

    def logs(self, pod: Object, container: str, *, tail: int) -> str:
        query = query_string({"container": container, "tailLines": tail})
        return self._request("GET", f"{self._path(pod)}/log{query}").decode(errors="replace")

    def create(self, obj: Object) -> Object:
        path = collection_path(kind_of(obj), self.namespace)
        return self._json("POST", f"{path}?fieldValidation=Strict", obj)

    def patch(self, obj: Object, body: Any, *, subresource: str = "") -> Object:
        return self._json("PATCH", f"{self._path(obj)}/{subresource}".rstrip("/"), body)

    def delete(self, live: Object, *, propagation: str) -> None:
        options = {"propagationPolicy": propagation, "preconditions": {"uid": uid_of(live)}}
        self._request("DELETE", self._path(live), options)

    def _path(self, obj: Object) -> str:
        return f"{collection_path(kind_of(obj), self.namespace)}/{segment(name_of(obj))}"

    def _json(self, method: str, path: str, body: Any = None) -> Object:
        return dict(json.loads(self._request(method, path, body)))

    def _request(self, method: str, path: str, body: Any = None) -> bytes:
        headers = {
            # Read each time, as the kubelet replaces it within the hour.
            "Authorization": f"Bearer {(_ACCOUNT / 'token').read_text().strip()}",
            "Content-Type": f"application/{'merge-patch+' * (method == 'PATCH')}json",
            "User-Agent": USER_AGENT,
        }
        server = HTTPSConnection(self._host, self._port, timeout=_ANSWER_SECONDS, context=self._tls)
        with closing(server):
            server.request(method, path, None if body is None else json.dumps(body), headers)
            answer = server.getresponse()
            content = answer.read()
        if answer.status >= HTTPStatus.MULTIPLE_CHOICES:
            raise refusal(f"{method} {path}", answer.status, content)
        return content
