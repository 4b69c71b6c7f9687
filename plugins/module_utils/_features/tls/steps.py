"""The cluster's certificates: who issues them, and their removal when the user asks for it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from ..._base import kinds, state_keys
from ..._base.kinds import kind_of
from ..._base.objects import Object, annotations_of, dig, name_of
from ..._base.reasons import Reason
from ..._core.context import Pass
from ..._core.manifests.secrets import GENERATED_KEY
from ..._kube.desired import HASH_ANNOTATION
from . import cert_manager, self_issued
from . import manifests as certificates
from .decisions.origin import (
    CERTIFICATE_NAME,
    Origin,
    is_cluster_certificate,
    managed_requests,
    self_issued_origin,
)
from .expiry import forget_expiry, report_expiry
from .manifests import Request, certificate_requests
from .switch import resume, switch_mode


def reconcile(ctx: Pass) -> None:
    switch_mode(ctx)
    if not ctx.cluster.spec.tls.enabled:
        forget_expiry(ctx)
    else:
        try:
            _issue(ctx)
        finally:
            report_expiry(ctx)
    if _secrets_exist(ctx):
        resume(ctx)


def is_issued(ctx: Pass) -> bool:
    """Whether pods could start with their certificates. Stopping them needs none."""
    return ctx.cluster.spec.pxc.size == 0 or _secrets_exist(ctx)


def uses_cert_manager(ctx: Pass) -> bool:
    return ctx.recall(state_keys.CERTIFICATE_ISSUER) == Origin.CERT_MANAGER.value


def delete_certificates(ctx: Pass) -> None:
    """Delete what was made for the cluster, here or by Percona's operator; never the user's."""
    # cert-manager's objects go first, or it would make the Secrets again.
    for obj in sorted(_made_for_cluster(ctx), key=lambda obj: obj["kind"] == "Secret"):
        ctx.delete(obj, why="finalizer percona.com/delete-ssl")


def _secrets_exist(ctx: Pass) -> bool:
    return not ctx.cluster.spec.tls.enabled or (
        Origin.MISSING not in managed_requests(ctx.cluster, ctx.get).values()
    )


def _issue(ctx: Pass) -> None:
    origins = managed_requests(ctx.cluster, ctx.get)
    if not origins:
        return
    as_adopted = _is_as_adopted(ctx, origins)
    issuer = _choose_issuer(ctx, origins, as_adopted=as_adopted)
    ctx.remember(state_keys.CERTIFICATE_ISSUER, issuer.value)
    if issuer is Origin.CERT_MANAGER:
        cert_manager.reconcile(ctx, origins, as_adopted=as_adopted)
    else:
        self_issued.reconcile(ctx, origins, as_adopted=as_adopted)


def _choose_issuer(ctx: Pass, origins: Mapping[Request, Origin], *, as_adopted: bool) -> Origin:
    """Chosen once. Only a newly named issuer moves a cluster over to cert-manager."""
    found, recorded = set(origins.values()), ctx.recall(state_keys.CERTIFICATE_ISSUER)
    if Origin.CERT_MANAGER in found or recorded == Origin.CERT_MANAGER.value:
        return Origin.CERT_MANAGER
    if ctx.cluster.spec.tls.issuer_conf:
        if not as_adopted:
            return Origin.CERT_MANAGER
        ctx.warning(
            Reason.ISSUER_NOT_USED,
            "the adopted certificates are not from spec.tls.issuerConf; "
            "set spec.extensions.caRotation to move to it",
        )
    if recorded or found != {Origin.MISSING}:
        return Origin.SELF
    authority = ctx.get(kinds.SECRET, certificates.authority_name(ctx.cluster))
    if GENERATED_KEY in annotations_of(authority) or not cert_manager.is_installed(ctx):
        return Origin.SELF
    return Origin.CERT_MANAGER


def _is_as_adopted(ctx: Pass, origins: Mapping[Request, Origin]) -> bool:
    """Whether the certificates are Percona's, and the user has asked for nothing new since."""
    asked = [
        certificates.certificate(ctx.cluster, request)["spec"]
        | {"caRotation": ctx.cluster.spec.extensions.ca_rotation}
        for request in origins
    ]
    inherited = all(_is_inherited(ctx, request, origin) for request, origin in origins.items())
    if inherited and not ctx.recall(state_keys.CERTIFICATE_ISSUER):
        ctx.remember(state_keys.CERTIFICATES_ADOPTED_WITH, asked)
    elif not inherited or ctx.recall(state_keys.CERTIFICATES_ADOPTED_WITH) != asked:
        ctx.remember(state_keys.CERTIFICATES_ADOPTED_WITH, None)
    return ctx.recall(state_keys.CERTIFICATES_ADOPTED_WITH) is not None


def _is_inherited(ctx: Pass, request: Request, origin: Origin) -> bool:
    if origin is not Origin.CERT_MANAGER:
        return origin is Origin.PERCONA
    return HASH_ANNOTATION not in annotations_of(ctx.get(kinds.CERTIFICATE, request.name))


def _made_for_cluster(ctx: Pass) -> Iterator[Object]:
    cluster = ctx.declared
    for request, origin in managed_requests(cluster, ctx.get).items():
        if origin is not Origin.MISSING and (secret := ctx.get(kinds.SECRET, request.secret)):
            yield secret
        certificate = ctx.get(kinds.CERTIFICATE, request.name)
        if certificate and is_cluster_certificate(cluster, request, certificate):
            yield certificate
    for request in certificate_requests(cluster):
        for name in (certificates.staged_name(request), certificates.kept_name(request)):
            notes = annotations_of(secret := ctx.get(kinds.SECRET, name))
            if secret and (GENERATED_KEY in notes or notes.get(CERTIFICATE_NAME) == request.name):
                yield secret
    yield from _authority_objects(ctx)


def _authority_objects(ctx: Pass) -> Iterator[Object]:
    name = certificates.authority_name(ctx.declared)
    telling = ("selfSigned", "ca", "issuerRef", "commonName")
    requested = False
    for desired in certificates.authority_objects(ctx.declared):
        live = ctx.get(kind_of(desired), name_of(desired))
        if live and all(dig(live, "spec", key) == desired["spec"].get(key) for key in telling):
            requested |= live["kind"] == "Certificate"
            yield live
    secret = ctx.get(kinds.SECRET, name)
    if secret and (requested or self_issued_origin(ctx.declared, secret) is Origin.SELF):
        yield secret
