"""The URLs of the Kubernetes API."""

from __future__ import annotations

from collections.abc import Mapping
from urllib.parse import quote, urlencode

from .._base.errors import PxcError
from .._base.kinds import Kind


def segment(name: str) -> str:
    # Any of these would address a whole collection, or another object.
    if name in ("", ".", "..") or "/" in name:
        raise PxcError(f"{name!r} is not a valid Kubernetes name.")
    return quote(name, safe=":")


def group_path(api_version: str) -> str:
    root = "/apis/" if "/" in api_version else "/api/"
    return root + "/".join(map(segment, api_version.split("/", 1)))


def collection_path(kind: Kind, namespace: str | None) -> str:
    scope = f"/namespaces/{segment(namespace)}" if kind.namespaced and namespace else ""
    return f"{group_path(kind.api_version)}{scope}/{kind.plural}"


def query_string(parameters: Mapping[str, object]) -> str:
    return "?" + urlencode({name: value for name, value in parameters.items() if value})
