"""The kinds that the collection works with, known ahead so that no pass pays for discovery."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from .objects import Object


class Kind(NamedTuple):
    api_version: str
    kind: str
    plural: str
    namespaced: bool = True


# Finds an object in the cluster's namespace: live in a pass, among the given files in `render`.
Lookup = Callable[[Kind, str], Object | None]

CLUSTER = Kind("pxc.percona.com/v1", "PerconaXtraDBCluster", "perconaxtradbclusters")
BACKUP = Kind("pxc.percona.com/v1", "PerconaXtraDBClusterBackup", "perconaxtradbclusterbackups")
RESTORE = Kind("pxc.percona.com/v1", "PerconaXtraDBClusterRestore", "perconaxtradbclusterrestores")

CLAIM = Kind("v1", "PersistentVolumeClaim", "persistentvolumeclaims")
CONFIG_MAP = Kind("v1", "ConfigMap", "configmaps")
EVENT = Kind("v1", "Event", "events")
NAMESPACE = Kind("v1", "Namespace", "namespaces", namespaced=False)
POD = Kind("v1", "Pod", "pods")
SECRET = Kind("v1", "Secret", "secrets")
SERVICE = Kind("v1", "Service", "services")
SERVICE_ACCOUNT = Kind("v1", "ServiceAccount", "serviceaccounts")

DEPLOYMENT = Kind("apps/v1", "Deployment", "deployments")
REPLICA_SET = Kind("apps/v1", "ReplicaSet", "replicasets")
STATEFUL_SET = Kind("apps/v1", "StatefulSet", "statefulsets")
CRON_JOB = Kind("batch/v1", "CronJob", "cronjobs")
JOB = Kind("batch/v1", "Job", "jobs")
DISRUPTION_BUDGET = Kind("policy/v1", "PodDisruptionBudget", "poddisruptionbudgets")
LEASE = Kind("coordination.k8s.io/v1", "Lease", "leases")
ENDPOINT_SLICE = Kind("discovery.k8s.io/v1", "EndpointSlice", "endpointslices")
STORAGE_CLASS = Kind("storage.k8s.io/v1", "StorageClass", "storageclasses", namespaced=False)
CRD = Kind(
    "apiextensions.k8s.io/v1",
    "CustomResourceDefinition",
    "customresourcedefinitions",
    namespaced=False,
)

_RBAC = "rbac.authorization.k8s.io/v1"
ROLE = Kind(_RBAC, "Role", "roles")
ROLE_BINDING = Kind(_RBAC, "RoleBinding", "rolebindings")
CLUSTER_ROLE = Kind(_RBAC, "ClusterRole", "clusterroles", namespaced=False)
CLUSTER_ROLE_BINDING = Kind(_RBAC, "ClusterRoleBinding", "clusterrolebindings", namespaced=False)
ACCESS_REVIEW = Kind(
    "authorization.k8s.io/v1", "LocalSubjectAccessReview", "localsubjectaccessreviews"
)

_ADMISSION = "admissionregistration.k8s.io/v1"
VALIDATING_WEBHOOK = Kind(
    _ADMISSION,
    "ValidatingWebhookConfiguration",
    "validatingwebhookconfigurations",
    namespaced=False,
)
ADMISSION_POLICY = Kind(
    _ADMISSION, "ValidatingAdmissionPolicy", "validatingadmissionpolicies", namespaced=False
)
ADMISSION_BINDING = Kind(
    _ADMISSION,
    "ValidatingAdmissionPolicyBinding",
    "validatingadmissionpolicybindings",
    namespaced=False,
)

_OLM = "operators.coreos.com/v1alpha1"
SUBSCRIPTION = Kind(_OLM, "Subscription", "subscriptions")
INSTALL_PLAN = Kind(_OLM, "InstallPlan", "installplans")
SERVICE_VERSION = Kind(_OLM, "ClusterServiceVersion", "clusterserviceversions")

CERTIFICATE = Kind("cert-manager.io/v1", "Certificate", "certificates")
ISSUER = Kind("cert-manager.io/v1", "Issuer", "issuers")
POD_MONITOR = Kind("monitoring.coreos.com/v1", "PodMonitor", "podmonitors")
SERVICE_MONITOR = Kind("monitoring.coreos.com/v1", "ServiceMonitor", "servicemonitors")
PROMETHEUS_RULE = Kind("monitoring.coreos.com/v1", "PrometheusRule", "prometheusrules")

KNOWN_KINDS = {
    (kind.api_version, kind.kind): kind
    for kind in list(globals().values())
    if isinstance(kind, Kind)
}


def kind_of(obj: Object) -> Kind:
    return KNOWN_KINDS[obj["apiVersion"], obj["kind"]]
