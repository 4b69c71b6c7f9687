"""A client that cannot write, so that no slip in a dry pass can change the cluster."""

from __future__ import annotations

from typing import Any, NoReturn, cast

from .._base.objects import Object, describe
from .client import Client


def read_only(client: Client) -> Client:
    return cast(Client, _ReadOnly(client))


class _ReadOnly:
    def __init__(self, client: Client) -> None:
        self._client = client

    def __getattr__(self, name: str) -> Any:
        return getattr(self._client, name)

    def create(self, obj: Object, *, dry: bool = False) -> Object:
        return self._client.create(obj, dry=True) if dry else self._refuse(obj)

    def _refuse(self, obj: Object, *_arguments: object, **_options: object) -> NoReturn:
        raise AssertionError(f"a dry pass tried to write {describe(obj)}")

    replace = patch = delete = _refuse
