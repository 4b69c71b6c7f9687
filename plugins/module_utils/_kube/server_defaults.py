"""The values that the API server gives to fields of built-in kinds, by holder and field name.

A default that is missing here causes no write. It only shows in a plan as a change, once, when a
field that spelled it out is dropped.
"""

from __future__ import annotations

from typing import Any

from .._base.objects import Object


def _pull_policy(container: Object) -> str:
    name, _at, digest = str(container.get("image", "")).partition("@")
    tag = name.rpartition("/")[2].partition(":")[2]
    return "Always" if tag == "latest" or not (tag or digest) else "IfNotPresent"


_CONTAINER = {
    "imagePullPolicy": _pull_policy,
    "resources": {},
    "terminationMessagePath": "/dev/termination-log",
    "terminationMessagePolicy": "File",
}
_PROBE = {"timeoutSeconds": 1, "periodSeconds": 10, "successThreshold": 1, "failureThreshold": 3}
_POD = {
    "dnsPolicy": "ClusterFirst",
    "restartPolicy": "Always",
    "schedulerName": "default-scheduler",
    "securityContext": {},
    "terminationGracePeriodSeconds": 30,
}
_WORKLOAD = {
    "replicas": 1,
    "revisionHistoryLimit": 10,
    "progressDeadlineSeconds": 600,
    "podManagementPolicy": "OrderedReady",
    "persistentVolumeClaimRetentionPolicy": {"whenDeleted": "Retain", "whenScaled": "Retain"},
    "updateStrategy": {"type": "RollingUpdate", "rollingUpdate": {"partition": 0}},
    "strategy": {
        "type": "RollingUpdate",
        "rollingUpdate": {"maxSurge": "25%", "maxUnavailable": "25%"},
    },
}
_JOB = {
    "backoffLimit": 6,
    "completionMode": "NonIndexed",
    "completions": 1,
    "parallelism": 1,
    "suspend": False,
    "concurrencyPolicy": "Allow",
    "failedJobsHistoryLimit": 1,
    "successfulJobsHistoryLimit": 3,
}
_SERVICE = {
    "type": "ClusterIP",
    "sessionAffinity": "None",
    "externalTrafficPolicy": "Cluster",
    "internalTrafficPolicy": "Cluster",
    "allocateLoadBalancerNodePorts": True,
}
_BY_HOLDER: dict[str, dict[str, Any]] = {
    "spec": _POD | _WORKLOAD | _JOB | _SERVICE | {"volumeMode": "Filesystem"},
    **dict.fromkeys(["containers", "initContainers"], _CONTAINER),
    **dict.fromkeys(["livenessProbe", "readinessProbe", "startupProbe"], _PROBE),
    **{
        volume: {"defaultMode": 0o644}
        for volume in ("secret", "configMap", "projected", "downwardAPI")
    },
    "ports": {"protocol": "TCP", "targetPort": lambda port: port.get("port")},
    "httpGet": {"scheme": "HTTP", "path": "/"},
    "fieldRef": {"apiVersion": "v1"},
    "resourceFieldRef": {"divisor": "0"},
    "hostPath": {"type": ""},
    "serviceAccountToken": {"expirationSeconds": 3600},
    "subjects": {
        "apiGroup": lambda subject: (
            "" if subject.get("kind") == "ServiceAccount" else "rbac.authorization.k8s.io"
        )
    },
    "volumeClaimTemplates": {
        "apiVersion": "v1",
        "kind": "PersistentVolumeClaim",
        "status": {"phase": "Pending"},
    },
}

DEFAULTS = {
    (holder, name): value for holder, fields in _BY_HOLDER.items() for name, value in fields.items()
}
# Chosen by the server, which keeps them when an update leaves them out.
ALLOCATED = {
    ("ports", "nodePort"),
    ("spec", "clusterIP"),
    ("spec", "clusterIPs"),
    ("spec", "healthCheckNodePort"),
    ("spec", "ipFamilies"),
    ("spec", "ipFamilyPolicy"),
    ("spec", "volumeName"),
}
ZERO_ASKS_FOR_DEFAULT = {*_PROBE, "nodePort", "targetPort", "healthCheckNodePort"}


def default_of(field: tuple[str, str], holder: Object) -> Any:
    default = DEFAULTS.get(field)
    return default(holder) if callable(default) else default
