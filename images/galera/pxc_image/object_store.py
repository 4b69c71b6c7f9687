"""S3 and Azure Blob Storage, set up from the environment of Percona's Jobs.

Libcloud signs the requests. Its drivers' own calls hide the store's error codes.
"""

import base64
import hashlib
import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal
from urllib.parse import SplitResult, quote, urlsplit
from xml.etree import ElementTree

import requests
import urllib3
from libcloud.common.base import Response
from libcloud.storage.drivers.azure_blobs import AzureBlobsStorageDriver
from libcloud.storage.drivers.s3 import S3StorageDriver

from .program import ImageError, setting

Kind = Literal["s3", "azure"]

_CA_BUNDLE = Path("/etc/s3/certs/ca.crt")
_CONNECT_AND_READ_SECONDS = (5, 60)
_RETRY_DELAYS = (1, 3)


class StoreError(ImageError):
    """The store did not answer, or refused."""


class _Unparsed(Response):  # type: ignore[misc]
    def __init__(self, response: requests.Response, connection: Any) -> None:
        self.reply = response


class Store:
    """The objects of one bucket or container under a prefix."""

    def __init__(self, kind: Kind, location: str, variables: str = "") -> None:
        """`location` is bucket/prefix, and `variables` starts the names of the settings."""
        self.kind = kind
        self._bucket, _, prefix = location.strip("/").partition("/")
        self._prefix = f"{prefix}/" if prefix else ""
        self._variables = variables
        self._endpoint = self._s3_endpoint() if kind == "s3" else self._azure_endpoint()

    def names(self, prefix: str) -> list[str]:
        return sorted(name.removeprefix(self._prefix) for name in self._list(self._prefix + prefix))

    def get(self, name: str) -> bytes:
        return self._request("GET", name)

    def put(self, name: str, content: bytes) -> None:
        headers = {
            "Content-MD5": base64.b64encode(hashlib.md5(content).digest()).decode(),
            "Content-Length": str(len(content)),
            "Content-Type": "application/octet-stream",
        }
        if self.kind == "azure":
            headers["x-ms-blob-type"] = "BlockBlob"
            if tier := os.environ.get("AZURE_STORAGE_CLASS"):
                headers["x-ms-access-tier"] = tier
        self._request("PUT", name, data=content, headers=headers)

    def delete(self, name: str) -> None:
        self._request("DELETE", name)

    def _list(self, prefix: str) -> Iterator[str]:
        query = {"prefix": prefix}
        if self.kind == "azure":
            query |= {"restype": "container", "comp": "list"}
        while True:
            page = ElementTree.fromstring(self._request("GET", None, params=dict(query)))
            entries = page.findall("{*}Contents/{*}Key") + page.findall("Blobs/Blob/Name")
            names = [entry.text or "" for entry in entries]
            yield from names
            truncated = page.findtext("{*}IsTruncated") == "true"
            if not (marker := page.findtext("{*}NextMarker") or (truncated and names[-1])):
                return
            query["marker"] = marker

    def _request(self, method: str, name: str | None, **arguments: Any) -> bytes:
        path = f"/{self._bucket}" + (f"/{quote(self._prefix + name)}" if name else "")
        for delay in (*_RETRY_DELAYS, 0):
            try:
                reply = self._connect().request(path, method=method, **arguments).reply
            except OSError as error:
                problem = f"Could not connect to the endpoint {self._endpoint.netloc}: {error}"
            else:
                if reply.status_code < 300:
                    return bytes(reply.content)
                problem = f"{method} {path}: {_refusal(reply)}"
                if reply.status_code < 500 and reply.status_code != 429:
                    break
            time.sleep(delay)
        raise StoreError(problem)

    def _connect(self) -> Any:
        """A new connection each time, since Libcloud's cannot be shared between threads."""
        endpoint = self._endpoint
        secure = endpoint.scheme == "https"
        address = {
            "secure": secure,
            "host": endpoint.hostname,
            "port": endpoint.port or (443 if secure else 80),
        }
        if self.kind == "s3":
            keys = self._setting("ACCESS_KEY_ID"), self._setting("SECRET_ACCESS_KEY")
            driver = S3StorageDriver(*keys, **address)
            # The constructor would refuse any region that is newer than Libcloud.
            driver.region_name = driver.region = self._s3_region()
        else:
            keys = self._setting("AZURE_STORAGE_ACCOUNT"), self._setting("AZURE_ACCESS_KEY")
            try:
                driver = AzureBlobsStorageDriver(*keys, **address)
            except ValueError:
                raise ImageError("AuthenticationFailed: the account key is not base64") from None
            driver.connection.account_prefix = None
        connection = driver.connection
        connection.request_path = endpoint.path.rstrip("/")
        connection.responseCls = _Unparsed
        connection.connection.session.timeout = _CONNECT_AND_READ_SECONDS
        connection.connection.ca_cert = _verification()
        return connection

    def _setting(self, name: str) -> str:
        return setting(self._variables + name)

    def _s3_region(self) -> str:
        name = f"{self._variables}S3_REGION" if self._variables else "DEFAULT_REGION"
        return os.environ.get(name) or "us-east-1"

    def _s3_endpoint(self) -> SplitResult:
        name = f"{self._variables}S3_ENDPOINT" if self._variables else "ENDPOINT"
        return _url(os.environ.get(name) or f"s3.{self._s3_region()}.amazonaws.com")

    def _azure_endpoint(self) -> SplitResult:
        default = f"{self._setting('AZURE_STORAGE_ACCOUNT')}.blob.core.windows.net"
        return _url(os.environ.get(f"{self._variables}AZURE_ENDPOINT") or default)


def _url(endpoint: str) -> SplitResult:
    return urlsplit(endpoint if "://" in endpoint else f"https://{endpoint}")


def _verification() -> bool | str:
    if os.environ.get("VERIFY_TLS") == "false":
        urllib3.disable_warnings()
        return False
    return str(_CA_BUNDLE) if _CA_BUNDLE.exists() else True


def _refusal(reply: requests.Response) -> str:
    """The code and message alone: the rest of the answer may quote the request's key."""
    try:
        error = ElementTree.fromstring(reply.content)
    except ElementTree.ParseError:
        return f"HTTP {reply.status_code} {reply.reason}"
    message = (error.findtext("{*}Message") or "").partition("\n")[0]
    return f"HTTP {reply.status_code} {error.findtext('{*}Code')}: {message}"
