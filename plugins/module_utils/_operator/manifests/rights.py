"""What the operator's account may do: what a pass and the watcher call, and nothing else."""

from __future__ import annotations

from ..._base import kinds
from ..._base.objects import Object
from ..._core.manifests.rbac import rule

_KEEP = "get list create update patch delete"
_WATCH_AND_KEEP = f"{_KEEP} watch"


def namespace_rules() -> list[Object]:
    """In each watched namespace. To grant a schedule its Role, the operator must hold it too."""
    return [
        rule(kinds.CLUSTER, "get list watch patch"),
        rule(kinds.CLUSTER, "update patch", subresource="status"),
        rule(kinds.BACKUP, "get list watch create patch delete"),
        rule(kinds.BACKUP, "patch", subresource="status"),
        rule(kinds.RESTORE, "get list watch patch"),
        rule(kinds.RESTORE, "patch", subresource="status"),
        rule(kinds.STATEFUL_SET, _WATCH_AND_KEEP),
        rule(kinds.POD, "get list watch create patch delete"),
        rule(kinds.POD, "get", subresource="log"),
        # Over a WebSocket, an exec is a GET; from Kubernetes 1.35 on it needs create as well.
        rule(kinds.POD, "get create", subresource="exec"),
        rule(kinds.CLAIM, "get list watch create patch delete"),
        rule(kinds.JOB, "get list watch create patch delete"),
        *(
            rule(kind, _WATCH_AND_KEEP)
            for kind in (
                kinds.SECRET,
                kinds.CONFIG_MAP,
                kinds.SERVICE,
                kinds.DISRUPTION_BUDGET,
                kinds.DEPLOYMENT,
                kinds.CRON_JOB,
            )
        ),
        *(
            rule(kind, _KEEP)
            for kind in (
                kinds.SERVICE_ACCOUNT,
                kinds.ROLE,
                kinds.ROLE_BINDING,
                kinds.ISSUER,
                kinds.CERTIFICATE,
                kinds.SERVICE_MONITOR,
                kinds.POD_MONITOR,
                kinds.PROMETHEUS_RULE,
            )
        ),
        rule(kinds.LEASE, "get create update patch delete"),
        rule(kinds.EVENT, "get list create"),
        # To find Percona's operator.
        rule(kinds.REPLICA_SET, "list"),
    ]


def all_namespaces_rules() -> list[Object]:
    return [
        *namespace_rules(),
        rule(kinds.STORAGE_CLASS, "get"),
        rule(kinds.ACCESS_REVIEW, "create"),
    ]


def election_rules(lease: str) -> list[Object]:
    """In the operator's own namespace."""
    return [
        rule(kinds.LEASE, "create"),
        rule(kinds.LEASE, "get list watch update", lease),
        rule(kinds.EVENT, "create"),
    ]
