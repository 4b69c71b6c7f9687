"""The admission policy that keeps a resource's author from steering the Operator SDK's runtime."""

from __future__ import annotations

from collections.abc import Sequence

from ..._base import kinds
from ..._base.objects import Object

# They set the runtime's verbosity, period and artifacts, and so can stall it for everybody.
_SDK_PREFIX = "ansible.sdk.operatorframework.io/"
# One that is stored already may stay, or its resource could not even be released for deletion.
_NONE_IS_NEW = (
    "!has(object.metadata.annotations) || object.metadata.annotations.all(key, "
    f"!key.startsWith('{_SDK_PREFIX}') || "
    "(oldObject != null && has(oldObject.metadata.annotations) && "
    "key in oldObject.metadata.annotations && "
    "oldObject.metadata.annotations[key] == object.metadata.annotations[key]))"
)


def policy_spec() -> Object:
    rule = {
        "apiGroups": [kinds.CLUSTER.api_version.partition("/")[0]],
        "apiVersions": ["*"],
        "operations": ["CREATE", "UPDATE"],
        "resources": [kind.plural for kind in (kinds.CLUSTER, kinds.BACKUP, kinds.RESTORE)],
    }
    message = f"remove the annotations {_SDK_PREFIX}*, which would steer the operator's runtime"
    return {
        "failurePolicy": "Fail",
        "matchConstraints": {"resourceRules": [rule]},
        "validations": [{"expression": _NONE_IS_NEW, "message": message}],
    }


def binding_spec(policy: str, namespaces: Sequence[str]) -> Object:
    """No namespaces means all."""
    spec: Object = {"policyName": policy, "validationActions": ["Deny"]}
    if namespaces:
        watched = {"key": "kubernetes.io/metadata.name", "operator": "In", "values": [*namespaces]}
        spec["matchResources"] = {"namespaceSelector": {"matchExpressions": [watched]}}
    return spec
