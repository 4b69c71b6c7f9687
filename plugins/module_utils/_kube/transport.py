"""HTTP and WebSocket connections to the API server, with timeouts and bounded retries."""

from __future__ import annotations

import json
import random
import ssl
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

from .._base.errors import PxcError
from .api import USER_AGENT
from .api_error import PASSING_STATUSES, ApiError, answer_kind, names_an_object, refusal
from .auth import Access

with suppress(ImportError):
    import urllib3
    import websocket
    from kubernetes.client.rest import RESTClientObject
    from urllib3._collections import HTTPHeaderDict

CONNECTIONS = 8
CONNECT_SECONDS = 5
ANSWER_SECONDS = 40
RETRY_PAUSES = (0.1, 0.2, 0.5, 1.0, 2.0)
LONGEST_RETRY_AFTER = 10


class Transport:
    def __init__(self, access: Access) -> None:
        self._access = access
        self._settings = access.settings
        self._settings.connection_pool_maxsize = 2 * CONNECTIONS
        address = urlsplit(self._settings.host)
        if address.scheme not in ("http", "https") or not address.hostname:
            raise PxcError("The API server's address must start with https:// or http://.")
        self.server = f"{address.scheme}://{address.netloc.rpartition('@')[2]}"
        self._base = self.server + address.path
        if not self._settings.verify_ssl:
            urllib3.disable_warnings(urllib3.exceptions.InsecureRequestWarning)
        self._pool = RESTClientObject(self._settings).pool_manager
        self._reached = False
        self._clock = ("", datetime.now(UTC))
        # Each raises once its holder has lost the right to change anything.
        self.fences: list[Callable[[], None]] = []

    def close(self) -> None:
        self._pool.clear()

    def check_fences(self) -> None:
        for fence in tuple(self.fences):
            fence()

    def server_time(self) -> datetime:
        """The API server's clock, to a second: the one clock that all its clients share."""
        date, received = self._clock
        skew = parsedate_to_datetime(date) - received if date else timedelta()
        return datetime.now(UTC) + skew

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
        """The body of a successful answer. `doing` completes "Cannot ..." in an error."""
        payload = None if body is None else json.dumps(body, separators=(",", ":")).encode()
        headers = {"Content-Type": content_type, "Accept": accept, "Accept-Encoding": "gzip"}
        pauses = iter(RETRY_PAUSES)
        while True:
            if method != "GET":
                self.check_fences()
            pause = next(pauses, None)
            try:
                answer = self._send(method, path, payload, headers)
            except (urllib3.exceptions.HTTPError, OSError) as error:
                if pause is None or not self._worth_retrying(error):
                    raise self._unreachable(error) from None
            else:
                if answer.status < 300:
                    return bytes(answer.data)
                if answer.status == HTTPStatus.NOT_FOUND:
                    self._check_absence(doing, path, answer)
                if pause is None or answer.status not in PASSING_STATUSES:
                    raise refusal(doing, answer.status, answer.data, body if secret else None)
                if (asked := answer.headers.get("Retry-After", "")).isdigit():
                    pause = min(max(pause, int(asked)), LONGEST_RETRY_AFTER)
            time.sleep(pause * random.uniform(1, 1.25))

    def stream(self, doing: str, path: str, *, accept: str, silence: float) -> Iterator[bytes]:
        """The lines of an answer as they come. The request is made at once, and never retried."""
        try:
            answer = self._pool.urlopen(
                "GET",
                self._base + path,
                headers=HTTPHeaderDict([("Accept", accept), *self._identity()]),
                timeout=urllib3.Timeout(connect=CONNECT_SECONDS, read=silence),
                retries=False,
                redirect=False,
                preload_content=False,
            )
            if answer.status >= 300:
                raise refusal(doing, answer.status, answer.data)
        except (urllib3.exceptions.HTTPError, OSError) as error:
            raise self._unreachable(error) from None
        return self._lines(answer)

    def open_websocket(self, doing: str, path: str, protocols: Sequence[str]) -> Any:
        # The library's own helper has no timeout and leaves out the impersonation headers.
        self.check_fences()
        settings = self._settings
        tls = {
            "cert_reqs": ssl.CERT_REQUIRED if settings.verify_ssl else ssl.CERT_NONE,
            "ca_certs": settings.ssl_ca_cert,
            "certfile": settings.cert_file,
            "keyfile": settings.key_file,
            "server_hostname": settings.tls_server_name,
        }
        try:
            return websocket.create_connection(
                "ws" + self._base.removeprefix("http") + path,
                timeout=2 * CONNECT_SECONDS,
                header=[f"{name}: {value}" for name, value in self._identity()],
                subprotocols=list(protocols),
                sslopt={name: value for name, value in tls.items() if value is not None},
                redirect_limit=0,
                **self._websocket_proxy(),
            )
        except websocket.WebSocketBadStatusException as error:
            raise refusal(doing, error.status_code, error.resp_body or b"") from None
        except (websocket.WebSocketException, OSError) as error:
            raise self._unreachable(error) from None

    def _check_absence(self, doing: str, path: str, answer: Any) -> None:
        """Callers take a 404 for "absent", but an ingress or a wrong path gives one as well.

        For a kind that is not installed, Kubernetes' own reads just like theirs. It counts if the
        API's root is in its place, and either lacks that group or is seen to have answered.
        """
        if names_an_object(answer.data):
            return
        root, group = [*path.partition("?")[0].split("/"), ""][1:3]
        if f"/{root}" != path:
            listing = self.request(doing, "GET", f"/{root}")
            is_listed = root == "api" or json.dumps(group).encode() in listing
            is_its_own = "Audit-Id" in answer.headers or answer_kind(answer.data) == "Status"
            if answer_kind(listing) in ("APIGroupList", "APIVersions") and (
                is_its_own or not is_listed
            ):
                return
        raise ApiError(
            f"Cannot {doing}: {self._base} answers 404, but not as a Kubernetes API server would. "
            "Check the server's address, and any proxy or ingress before it"
        )

    def _lines(self, answer: Any) -> Iterator[bytes]:
        rest = b""
        try:
            for chunk in answer.stream():
                *lines, rest = (rest + chunk).split(b"\n")
                yield from lines
        except (urllib3.exceptions.HTTPError, OSError) as error:
            raise self._unreachable(error) from None
        finally:
            answer.close()

    def _websocket_proxy(self) -> dict[str, Any]:
        proxy = self._pool.proxy
        if proxy is None:
            return {"http_no_proxy": ["*"]}
        login = self._access.proxy_login or proxy.auth
        return {
            "http_proxy_host": proxy.host,
            "http_proxy_port": proxy.port,
            "http_proxy_auth": tuple(login.split(":", 1)) if login else None,
            # Without a list of its own the library would consult the environment again.
            "http_no_proxy": [""],
        }

    def _identity(self) -> list[tuple[str, str]]:
        return [("User-Agent", USER_AGENT), *self._access.headers()]

    def _send(self, method: str, path: str, payload: bytes | None, headers: dict[str, str]) -> Any:
        answer = self._pool.urlopen(
            method,
            self._base + path,
            body=payload,
            headers=HTTPHeaderDict([*headers.items(), *self._identity()]),
            timeout=urllib3.Timeout(connect=CONNECT_SECONDS, read=ANSWER_SECONDS),
            retries=False,
            redirect=False,
        )
        self._reached = True
        self._clock = (answer.headers.get("Date", ""), datetime.now(UTC))
        return answer

    def _worth_retrying(self, error: Exception) -> bool:
        """A dropped connection is; a refused one only if the server has answered before."""
        errors = urllib3.exceptions
        if isinstance(error, errors.NewConnectionError | errors.SSLError | errors.ProxyError):
            return self._reached
        return isinstance(error, errors.ProtocolError)

    def _unreachable(self, error: BaseException) -> ApiError:
        via = " through the proxy" if self._pool.proxy else ""
        while cause := error.__cause__ or error.__context__:
            error = cause
        why = getattr(error, "strerror", None) or str(error) or type(error).__name__
        message = f"Cannot reach the Kubernetes API server at {self.server}{via}: {why}"
        return ApiError(message, reason="Unreachable", passing=self._reached)
