"""The parts of roles and of their bindings."""

from __future__ import annotations

from ..._base import kinds
from ..._base.kinds import Kind
from ..._base.objects import Object
from .parts import compact


def rule(kind: Kind, verbs: str, *names: str, subresource: str = "") -> Object:
    return compact(
        {
            "apiGroups": [kind.api_version.rpartition("/")[0]],
            "resources": [f"{kind.plural}/{subresource}" if subresource else kind.plural],
            "resourceNames": list(names),
            "verbs": verbs.split(),
        }
    )


def binding_fields(role: Kind, name: str, account: str, namespace: str) -> Object:
    """Give the role of that name to a ServiceAccount in `namespace`."""
    return {
        "roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": role.kind, "name": name},
        "subjects": [{"kind": kinds.SERVICE_ACCOUNT.kind, "name": account, "namespace": namespace}],
    }
