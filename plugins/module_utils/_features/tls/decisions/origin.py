"""Who made a TLS Secret, which decides whether it may ever be replaced or deleted."""

from __future__ import annotations

from enum import Enum

from ...._base import kinds
from ...._base.errors import PxcError
from ...._base.kinds import Lookup
from ...._base.objects import Object, annotations_of, dig, labels_of, owners_of
from ...._base.x509 import read_tls_files
from ...._core.decisions.ownership import is_labelled_for
from ...._core.manifests.labels import INSTANCE
from ...._core.manifests.secrets import is_generated
from ...._spec.cluster import Cluster
from ..manifests import Request, certificate_requests, issuer_reference, own_issuer_name
from .issuance import ORGANIZATION

CERTIFICATE_NAME = "cert-manager.io/certificate-name"


class Origin(Enum):
    MISSING = "missing"
    SELF = "self"
    PERCONA = "percona"
    CERT_MANAGER = "cert-manager"
    USER = "user"


def origin_of(cluster: Cluster, request: Request, lookup: Lookup) -> Origin:
    secret = lookup(kinds.SECRET, request.secret)
    if secret is None:
        return Origin.MISSING
    if CERTIFICATE_NAME in annotations_of(secret):
        asked = _was_requested(cluster, request, secret, lookup)
        return Origin.CERT_MANAGER if asked else Origin.USER
    return self_issued_origin(cluster, secret)


def self_issued_origin(cluster: Cluster, secret: Object) -> Origin:
    """By the certificate too, since `kubectl apply` of a user's own leaves labels in place."""
    owners = owners_of(secret)
    if not is_labelled_for(secret, cluster.name) and not any(
        (owner["kind"], owner["name"]) == (kinds.CLUSTER.kind, cluster.name) for owner in owners
    ):
        return Origin.USER
    try:
        certificate = read_tls_files(secret).certificate
    except PxcError:
        return Origin.USER
    issuer, subject = certificate.issuer.rfc4514_string(), certificate.subject.rfc4514_string()
    if (issuer, subject) == ("O=Root CA", "O=PXC"):
        return Origin.PERCONA
    ours = issuer.endswith(f",O={ORGANIZATION}") and is_generated(secret)
    return Origin.SELF if ours else Origin.USER


def managed_requests(cluster: Cluster, lookup: Lookup) -> dict[Request, Origin]:
    """The certificates that are not the user's. One Secret of the user's can serve as both."""
    origins = {entry: origin_of(cluster, entry, lookup) for entry in certificate_requests(cluster)}
    first = next(iter(origins.values()))
    left_alone = (Origin.USER, Origin.MISSING) if first is Origin.USER else (Origin.USER,)
    return {request: origin for request, origin in origins.items() if origin not in left_alone}


def is_user_supplied(cluster: Cluster, lookup: Lookup) -> bool:
    return not managed_requests(cluster, lookup)


def is_cluster_certificate(cluster: Cluster, request: Request, certificate: Object) -> bool:
    """Before crVersion 1.16 a Certificate has no labels, and only its content tells."""
    if INSTANCE in labels_of(certificate):
        return is_labelled_for(certificate, cluster.name)
    names = dig(certificate, "spec", "dnsNames", default=[])
    return bool(
        dig(certificate, "spec", "commonName") == request.common_name
        and tuple(names[: len(request.own_names)]) == request.own_names
    )


def is_from_issuer(secret: Object, reference: Object) -> bool:
    """Whether cert-manager filled the Secret from that issuer; it writes defaults either way."""
    notes = annotations_of(secret)
    return all(
        (notes.get(f"cert-manager.io/issuer-{field}") or default)
        == (reference.get(field) or default)
        for field, default in (("name", ""), ("kind", "Issuer"), ("group", "cert-manager.io"))
    )


def _was_requested(cluster: Cluster, request: Request, secret: Object, lookup: Lookup) -> bool:
    if annotations_of(secret)[CERTIFICATE_NAME] != request.name:
        return False
    certificate = lookup(kinds.CERTIFICATE, request.name)
    if certificate is not None:
        return is_cluster_certificate(cluster, request, certificate)
    issuers = (issuer_reference(cluster), {"name": own_issuer_name(cluster)})
    return any(is_from_issuer(secret, reference) for reference in issuers)
