"""The order in which objects can be created: each tier may need those before it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from .._base.objects import Object
from .schema import Schema

_TIERS = (
    "Namespace CustomResourceDefinition",
    "ServiceAccount Role ClusterRole StorageClass PriorityClass RuntimeClass IngressClass "
    "ResourceQuota LimitRange NetworkPolicy",
    "Secret ConfigMap RoleBinding ClusterRoleBinding PersistentVolume Service",
    "PersistentVolumeClaim PodDisruptionBudget",
    "(other built-in kinds)",
    "(custom resources)",
    "PerconaXtraDBClusterBackup",
    "PerconaXtraDBClusterRestore",
    # Last, since they would intercept the rest before anything serves them.
    "APIService MutatingWebhookConfiguration ValidatingWebhookConfiguration "
    "ValidatingAdmissionPolicyBinding",
)
_TIER_OF_KIND = {kind: tier for tier, names in enumerate(_TIERS) for kind in names.split()}
_BUILT_IN = _TIERS.index("(other built-in kinds)")


def in_tiers(objects: Sequence[Object]) -> list[list[int]]:
    """The positions of the objects, grouped into tiers whose members do not need each other."""
    tiers = [_TIER_OF_KIND.get(obj["kind"], _BUILT_IN + Schema(obj).is_custom) for obj in objects]
    ordered = sorted(range(len(objects)), key=tiers.__getitem__)
    return [list(members) for _tier, members in groupby(ordered, key=tiers.__getitem__)]
