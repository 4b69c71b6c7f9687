"""Asks a version service for images. It learns two version numbers and nothing of the cluster."""

from __future__ import annotations

import json
import os
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.parse import quote, urlencode, urlsplit

from ansible.module_utils.urls import open_url

from ..._base.errors import PxcError
from ..._base.objects import Object

_TIMEOUT_SECONDS = 10
_LONGEST_ANSWER = 1024 * 1024


def fetch_matrix(endpoint: str, *, cr_version: str, apply: str, database_version: str) -> Object:
    """The offered versions of each part. Errors never repeat the address or the answer."""
    try:
        url = _url(endpoint, cr_version, apply, database_version)
        # A redirect would lead to a host that the user did not name.
        with open_url(
            url, timeout=_TIMEOUT_SECONDS, follow_redirects="none", use_netrc=False
        ) as answer:
            body = answer.read(_LONGEST_ANSWER)
    except HTTPError as error:
        raise PxcError(f"it answered with HTTP status {error.code}") from None
    except OSError as error:
        raise PxcError(f"it cannot be reached: {getattr(error, 'reason', error)}") from None
    except (HTTPException, ValueError):
        raise PxcError("its address is malformed, or it does not speak HTTP") from None
    try:
        return dict(json.loads(body)["versions"][0]["matrix"])
    except (ValueError, LookupError, TypeError, RecursionError):
        raise PxcError("its answer holds no versions") from None


def _url(endpoint: str, cr_version: str, apply: str, database_version: str) -> str:
    address = urlsplit(endpoint)
    if address.scheme not in ("http", "https") or not address.hostname or "@" in address.netloc:
        raise PxcError(
            "spec.upgradeOptions.versionServiceEndpoint must be its http or https address, "
            "with no password in it"
        )
    _check_allowed(endpoint)
    return address._replace(
        path=f"{_root(address.path)}/versions/v1/pxc-operator/{cr_version}/{quote(apply, safe='')}",
        query=urlencode({"databaseVersion": database_version} if database_version else {}),
        fragment="",
    ).geturl()


def _check_allowed(endpoint: str) -> None:
    """The operator reaches hosts that a resource's author cannot, its own API proxy among them."""
    allowed = os.environ.get("PXC_VERSION_SERVICES")
    if allowed is not None and _root(endpoint) not in map(_root, allowed.split(",")):
        raise PxcError(
            "the operator may not ask it. Its administrator can add the address to "
            "pxc_operator_version_services"
        )


def _root(endpoint: str) -> str:
    """Older resources carry the first step of the path in the endpoint."""
    return endpoint.rstrip("/").removesuffix("/versions")
