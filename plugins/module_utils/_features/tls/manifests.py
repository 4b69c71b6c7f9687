"""The cluster's two certificates, and the objects that ask cert-manager for them."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import timedelta
from typing import NamedTuple

from ..._base import kinds
from ..._base.objects import Object, encode_data
from ..._core.manifests.labels import cluster_labels, common_labels
from ..._core.manifests.parts import compact, manifest
from ..._core.manifests.secrets import GENERATED
from ..._spec.cluster import Cluster
from ..._spec.cluster_rules import CA_RENEWAL_LEAD
from ..._spec.duration import format_duration
from ..._spec.versions import Feature

# The last value of spec.extensions.caRotation that was acted on; it must outlive the cluster.
SERVED_ROTATION = "pxc.k8s/ca-rotation"


class Request(NamedTuple):
    """One certificate that the cluster needs. `name` is that of cert-manager's Certificate."""

    name: str
    secret: str
    common_name: str
    own_names: tuple[str, ...]
    names: tuple[str, ...]


def certificate_requests(cluster: Cluster) -> list[Request]:
    """ProxySQL's certificate for clients, then the members', unless one Secret serves as both."""
    spec, name = cluster.spec, cluster.name
    pxc, proxysql = f"{name}-pxc", f"{name}-proxysql"
    through_haproxy = tuple(
        f"{name}-{service}{suffix}"
        for service in ("haproxy-replicas", "haproxy")
        for suffix in (f".{cluster.namespace}.svc.cluster.local", f".{cluster.namespace}", "")
    )
    wanted = [
        ("ssl", spec.ssl_secret_name, proxysql, (pxc, proxysql, f"*.{pxc}", f"*.{proxysql}")),
        ("ssl-internal", spec.ssl_internal_secret_name, pxc, (pxc, f"*.{pxc}", *through_haproxy)),
    ]
    requests = [
        Request(f"{name}-{suffix}", secret, common_name, own, (*own, *spec.tls.sans))
        for suffix, secret, common_name, own in wanted
    ]
    return requests[:1] if spec.ssl_secret_name == spec.ssl_internal_secret_name else requests


def self_issued_validity(cluster: Cluster) -> timedelta:
    """As long as the authority unless the spec says, since nothing may run in time to renew it."""
    tls = cluster.spec.tls
    return tls.cert_validity_duration if asks_for_validity(cluster) else tls.ca_validity_duration


def asks_for_validity(cluster: Cluster) -> bool:
    settable = cluster.has(Feature.CERTIFICATE_DURATIONS)
    return settable and cluster.spec.tls.is_given("cert_validity_duration")


def authority_name(cluster: Cluster) -> str:
    """Of the Secret that holds the authority's key, and of cert-manager's Certificate for it."""
    return f"{cluster.name}-ca-cert"


def staged_name(request: Request) -> str:
    """Of the Secret that cert-manager writes to while the authority is being replaced."""
    return f"{request.name}-next"


def kept_name(request: Request) -> str:
    """Of the copy that outlasts cert-manager's overwriting of the Secret that pods mount."""
    return f"{request.name}-kept"


def tls_secret(
    cluster: Cluster,
    name: str,
    data: Mapping[str, bytes],
    annotations: Mapping[str, str] | None = None,
) -> Object:
    marks = {**GENERATED, **(annotations or {})}
    body = {"type": "kubernetes.io/tls", "data": encode_data(data)}
    return manifest(cluster, kinds.SECRET, name, cluster_labels(cluster), marks, **body)


def cert_manager_objects(cluster: Cluster) -> list[Object]:
    if not cluster.spec.tls.enabled:
        return []
    leaves = [certificate(cluster, request) for request in certificate_requests(cluster)]
    return leaves if cluster.spec.tls.issuer_conf else [*authority_objects(cluster), *leaves]


def authority_objects(cluster: Cluster) -> list[Object]:
    """A self-signed authority, and the Issuer that signs with it."""
    labels, authority = common_labels(cluster), authority_name(cluster)
    root = f"{cluster.name}-pxc-ca-issuer"
    spec = {
        "secretName": authority,
        "commonName": f"{cluster.name}-ca",
        "isCA": True,
        "issuerRef": {"kind": "Issuer", "name": root},
        "duration": format_duration(cluster.spec.tls.ca_validity_duration),
        "renewBefore": format_duration(CA_RENEWAL_LEAD),
    }
    signing = {"ca": {"secretName": authority}}
    return [
        manifest(cluster, kinds.ISSUER, root, labels, spec={"selfSigned": {}}),
        manifest(cluster, kinds.CERTIFICATE, authority, labels, spec=spec),
        manifest(cluster, kinds.ISSUER, own_issuer_name(cluster), labels, spec=signing),
    ]


def certificate(cluster: Cluster, request: Request, *, staged: bool = False) -> Object:
    spec: Object = {
        "secretName": staged_name(request) if staged else request.secret,
        "commonName": request.common_name,
        "dnsNames": list(request.names),
        "issuerRef": issuer_reference(cluster),
    }
    if cluster.has(Feature.CERTIFICATE_DURATIONS):
        spec["duration"] = format_duration(cluster.spec.tls.cert_validity_duration)
    return manifest(cluster, kinds.CERTIFICATE, request.name, common_labels(cluster), spec=spec)


def own_issuer_name(cluster: Cluster) -> str:
    return f"{cluster.name}-pxc-issuer"


def issuer_reference(cluster: Cluster) -> Object:
    given = cluster.spec.tls.issuer_conf
    if given is None:
        return {"kind": "Issuer", "name": own_issuer_name(cluster)}
    return compact({"group": given.group, "kind": given.kind, "name": given.name})
