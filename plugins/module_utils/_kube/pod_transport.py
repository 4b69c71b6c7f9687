"""Takes the place of kube/transport.py in a schedule's pod, which has no HTTP library.

It does not retry: the Job starts the pod again, and the run goes on from where it was.
"""

from __future__ import annotations

import json
import ssl
from contextlib import closing
from datetime import UTC, datetime
from http import HTTPStatus
from http.client import HTTPSConnection
from typing import TYPE_CHECKING, Any

from .api_error import refusal

if TYPE_CHECKING:
    from .pod_access import Access

USER_AGENT = "pxc.k8s"

_ANSWER_SECONDS = 40


class Transport:
    def __init__(self, access: Access) -> None:
        self._access = access
        # Python 3.13's default context refuses the CAs of older clusters, for a missing extension.
        self._tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        self._tls.load_verify_locations(access.ca_file)

    def server_time(self) -> datetime:
        return datetime.now(UTC)

    def request(
        self,
        doing: str,
        method: str,
        path: str,
        body: Any = None,
        *,
        content_type: str = "application/json",
        accept: str = "application/json",
        secret: bool = False,
    ) -> bytes:
        access = self._access
        headers = {
            "Accept": accept,
            "Authorization": f"Bearer {access.token()}",
            "Content-Type": content_type,
            "User-Agent": USER_AGENT,
        }
        server = HTTPSConnection(
            access.host, access.port, timeout=_ANSWER_SECONDS, context=self._tls
        )
        with closing(server):
            server.request(method, path, None if body is None else json.dumps(body), headers)
            answer = server.getresponse()
            content = answer.read()
        if answer.status >= HTTPStatus.MULTIPLE_CHOICES:
            raise refusal(doing, answer.status, content, body if secret else None)
        return content
