"""The part of the Kubernetes client that a scheduled program has too."""

from __future__ import annotations

import builtins
from datetime import datetime
from typing import Any, Protocol

from .._base.kinds import Kind
from .._base.objects import Object

# The API server records this as the manager of the fields that we write.
USER_AGENT = "pxc.k8s"


class Api(Protocol):
    def server_time(self) -> datetime: ...

    def get(self, kind: Kind, name: str, namespace: str) -> Object | None: ...

    def list(
        self, kind: Kind, namespace: str, *, labels: str = "", fields: str = ""
    ) -> builtins.list[Object]: ...

    def logs(self, pod: Object, container: str, *, tail: int) -> str: ...

    def create(self, obj: Object) -> Object: ...

    def patch(self, obj: Object, body: Any, *, subresource: str = "") -> Object: ...

    def delete(self, live: Object, *, propagation: str) -> None: ...
