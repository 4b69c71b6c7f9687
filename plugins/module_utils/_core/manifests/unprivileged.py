"""The security context of containers that need no rights at all."""

from __future__ import annotations

from ..._base.objects import Object
from ..._spec.cluster import Cluster

_NOBODY = 65534


def unprivileged(cluster: Cluster, user: int = _NOBODY) -> Object:
    """Meets the `restricted` Pod Security Standard. OpenShift picks the user itself."""
    return {
        "allowPrivilegeEscalation": False,
        "capabilities": {"drop": ["ALL"]},
        "readOnlyRootFilesystem": True,
        "runAsNonRoot": True,
        "seccompProfile": {"type": "RuntimeDefault"},
    } | ({} if cluster.spec.platform == "openshift" else {"runAsUser": user})
