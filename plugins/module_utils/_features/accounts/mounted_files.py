"""The files that the kubelet has delivered to pods from Secrets."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress

from ..._base.errors import PxcError
from ..._base.objects import Object, annotations_of, labels_of, name_of
from ..._core.context import Pass
from ..._core.manifests.labels import COMPONENT
from ..._core.secrets import as_text
from ..._kube.api_error import ApiError, raise_if_forbidden
from ..._kube.reading import concurrently
from ..._kube.streams import execute

PASSWORDS = "/etc/mysql/mysql-users-secret"
INIT_FILE = "/etc/mysql/init-file/init.sql"

_REFRESH = "pxc.k8s/refresh-secrets"
_REFRESH_EVERY_SECONDS = 5
_PRINT_IF_PRESENT = 'test ! -e "$0" || cat "$0"'
_LIST_IN_BASE64 = 'cd "$0" && for key in *; do echo "$key:$(base64 -w0 "./$key")"; done'
_EXEC_SECONDS = 10


def read_passwords(ctx: Pass, pod: Object) -> dict[str, str] | None:
    """The pod's copy of the internal Secret, or None if the pod does not answer."""
    listing = _shell(ctx, pod, _LIST_IN_BASE64, PASSWORDS)
    if listing is None:
        return None
    return as_text({"data": dict(line.split(":") for line in listing.splitlines())})


def lagging(ctx: Pass, pods: list[Object], path: str, *contents: str) -> list[Object]:
    """The pods in which a file has none of these contents yet."""
    found = concurrently(lambda pod: _shell(ctx, pod, _PRINT_IF_PRESENT, path), pods)
    return [pod for pod, content in zip(pods, found, strict=True) if content not in contents]


def hasten(ctx: Pass, pods: Iterable[Object]) -> None:
    """The kubelet refreshes a pod's volumes about once a minute, and whenever the pod changes."""
    mark = str(int(ctx.now.timestamp()) // _REFRESH_EVERY_SECONDS)
    for pod in pods:
        if annotations_of(pod).get(_REFRESH) != mark:
            touch = {"metadata": {"annotations": {_REFRESH: mark}}}
            with suppress(ApiError):
                ctx.patch(pod, touch, f"asked {name_of(pod)} to reload its Secrets")


def _shell(ctx: Pass, pod: Object, script: str, path: str) -> str | None:
    container, argv = labels_of(pod)[COMPONENT], ["sh", "-c", script, path]
    try:
        result = execute(ctx.client, pod, container, argv, timeout=_EXEC_SECONDS)
    except PxcError as error:
        raise_if_forbidden(error)
        return None
    return result.stdout if result.code == 0 else None
