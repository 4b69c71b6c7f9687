"""Certificates that cert-manager issues and renews.

It writes a certificate and its authority in one go, which running members would not accept from a
new authority. So for a rotation its output is led to Secrets that no pod mounts, and is carried
over from there in stages.
"""

from __future__ import annotations

from collections.abc import Collection
from functools import partial
from http import HTTPStatus

from ..._base import kinds, state_keys
from ..._base.errors import PxcError
from ..._base.objects import (
    Object,
    annotations_of,
    condition_of,
    describe,
    dig,
    name_of,
    secret_data,
)
from ..._base.reasons import Reason
from ..._base.x509 import TlsFiles, fingerprint, read_tls_files, renewal_time
from ..._core.context import Pass
from ..._core.manifests.parts import manifest
from ..._core.workloads import is_stopped
from ..._kube.client import ApiError
from ..._kube.reconciler import Policy
from . import manifests as certificates
from .decisions.ca_rotation import WantedSecret
from .decisions.origin import CERTIFICATE_NAME, is_cluster_certificate, is_from_issuer
from .manifests import SERVED_ROTATION, Request, kept_name, staged_name
from .mounted_secrets import advance, rewrite

_WEBHOOK_VERDICT = "at least one issuer must be configured"


def is_installed(ctx: Pass) -> bool:
    """CRDs outlast an uninstall, so this asks cert-manager's webhook to refuse an empty Issuer."""
    if not ctx.client.serves(kinds.ISSUER):
        return False
    probe = manifest(ctx.cluster, kinds.ISSUER, f"{ctx.name}-probe", {}, spec={})
    try:
        ctx.client.create(probe, dry=True)
    except ApiError as error:
        if _WEBHOOK_VERDICT in str(error):
            return True
        # In a plan the namespace may not exist yet.
        if error.status != HTTPStatus.NOT_FOUND and "definition is terminating" not in str(error):
            raise PxcError(
                "cert-manager's CRDs exist, but whether it works is unclear. Repair or remove it, "
                f"or supply the TLS Secrets yourself: {error}"
            ) from error
    return False


def reconcile(ctx: Pass, requests: Collection[Request], *, as_adopted: bool) -> None:
    if not ctx.client.serves(kinds.CERTIFICATE):
        raise PxcError(
            "the cluster's certificates come from cert-manager, which is not installed; "
            "install it, or supply the TLS Secrets yourself"
        )
    _check_names_are_free(ctx, requests)
    if not ctx.create_only and ctx.recall(state_keys.CA_ROTATION) is None:
        _start_rotation_if_due(ctx, requests, as_adopted=as_adopted)
    rotating = ctx.recall(state_keys.CA_ROTATION) is not None
    # Percona's operator never updates these, and catching up with the spec would restart pods.
    policy = Policy(state="created" if as_adopted and not rotating else "present")
    if not ctx.cluster.spec.tls.issuer_conf:
        for obj in certificates.authority_objects(ctx.cluster):
            ctx.apply(obj, policy, outlives_cluster=True)
    if rotating and _rotate(ctx, requests):
        ctx.remember(state_keys.CA_ROTATION, None)
        rotating = False
    for request in () if rotating else requests:
        _follow(ctx, request, Policy() if _is_led_aside(ctx, request) else policy)


def _check_names_are_free(ctx: Pass, requests: Collection[Request]) -> None:
    for request in requests:
        live = ctx.get(kinds.CERTIFICATE, request.name)
        if live and not is_cluster_certificate(ctx.cluster, request, live):
            raise PxcError(
                f"{describe(live)} is not the cluster's and was left alone. Remove it, "
                f"or have it write Secret {request.secret}"
            )


def _follow(ctx: Pass, request: Request, policy: Policy) -> None:
    """Leave the mounted Secret to cert-manager, and keep a copy of what the members accept."""
    desired = certificates.certificate(ctx.cluster, request)
    certificate = ctx.apply(desired, policy, outlives_cluster=True)
    mounted, staged = _filled(ctx, request.secret), ctx.get(kinds.SECRET, staged_name(request))
    ready = condition_of(certificate, "Ready")
    observed = ready.get("observedGeneration") == dig(certificate, "metadata", "generation")
    if mounted is None or not observed or ready.get("status") != "True":
        _wait_for(ctx, request.name, in_service=mounted is not None and observed)
    if mounted:
        _keep(ctx, request)
    if staged and observed and annotations_of(staged).get(CERTIFICATE_NAME) == request.name:
        ctx.delete(staged, why="the rotation is over")


def _start_rotation_if_due(ctx: Pass, requests: Collection[Request], *, as_adopted: bool) -> None:
    asked = ctx.cluster.spec.extensions.ca_rotation
    mounted = [secret for request in requests if (secret := _filled(ctx, request.secret))]
    authority = _own_authority(ctx)
    aged = authority is not None and renewal_time(authority.certificate) <= ctx.now
    if authority and not aged:
        ctx.wake_at(renewal_time(authority.certificate))
    issuer = certificates.issuer_reference(ctx.cluster)
    kept = [ctx.get(kinds.SECRET, kept_name(request)) for request in requests]
    served = {
        ctx.recall(state_keys.CA_ROTATION_SERVED),
        *(annotations_of(s).get(SERVED_ROTATION) for s in kept),
    }
    if mounted and (aged or (asked and asked not in served)):
        retired = fingerprint(authority.certificate) if authority else ""
        ctx.remember(state_keys.CA_ROTATION, state_keys.CaRotation(retire=retired))
    elif (
        any(_was_overwritten(ctx, request) for request in requests)
        or not (as_adopted or all(is_from_issuer(secret, issuer) for secret in mounted))
        or (
            authority is not None
            and any(authority.certificate not in read_tls_files(s).trusted for s in mounted)
        )
    ):
        ctx.remember(state_keys.CA_ROTATION, state_keys.CaRotation(retire=""))
    ctx.remember(state_keys.CA_ROTATION_SERVED, asked)


def _rotate(ctx: Pass, requests: Collection[Request]) -> bool:
    for request in requests:
        ctx.apply(
            certificates.certificate(ctx.cluster, request, staged=True), outlives_cluster=True
        )
        _put_back_if_overwritten(ctx, request)
    authority = _own_authority(ctx)
    if not ctx.cluster.spec.tls.issuer_conf and not _is_replaced(ctx, authority):
        return False
    goals, sources = {}, {}
    for request in requests:
        staged, mounted = _staged(ctx, request, authority), _filled(ctx, request.secret)
        if staged is None:
            _wait_for(ctx, request.name)
            return False
        if mounted:
            current, new = read_tls_files(mounted), read_tls_files(staged)
            outdated = current.certificate != new.certificate
            make = partial(read_tls_files, staged)
            goals[request.secret] = WantedSecret(current, new.trusted, outdated, make)
            sources[request.secret] = staged
    done = advance(ctx, goals, sources)
    for request in requests:
        _keep(ctx, request)
    return done


def _is_replaced(ctx: Pass, authority: TlsFiles | None) -> bool:
    """cert-manager makes a new authority, with a new key, when its Secret is gone."""
    name, rotation = certificates.authority_name(ctx.cluster), ctx.recall(state_keys.CA_ROTATION)
    if authority and rotation and fingerprint(authority.certificate) != rotation["retire"]:
        return True
    if authority and (secret := ctx.get(kinds.SECRET, name)):
        ctx.delete(secret, why="so that cert-manager makes a new authority")
    _wait_for(ctx, name)
    ctx.forecast("restart the pods three times to replace the certificate authority")
    return False


def _staged(ctx: Pass, request: Request, authority: TlsFiles | None) -> Object | None:
    secret = _filled(ctx, staged_name(request))
    if secret is None or not is_from_issuer(secret, certificates.issuer_reference(ctx.cluster)):
        return None
    if authority and authority.certificate not in read_tls_files(secret).trusted:
        ctx.delete(secret, why="the old authority signed it")
        return None
    return secret


def _was_overwritten(ctx: Pass, request: Request) -> bool:
    """Whether a pod that started now would be refused by those that run."""
    kept, mounted = _filled(ctx, kept_name(request)), _filled(ctx, request.secret)
    if kept is None or is_stopped(ctx):
        return False
    if mounted is None:
        return True
    before, now = read_tls_files(kept), read_tls_files(mounted)
    return before.trusted != now.trusted and not before.can_talk_to(now)


def _put_back_if_overwritten(ctx: Pass, request: Request) -> None:
    kept = ctx.get(kinds.SECRET, kept_name(request))
    if kept is None or not _was_overwritten(ctx, request):
        return
    if ctx.get(kinds.SECRET, request.secret):
        rewrite(ctx, request.secret, secret_data(kept), "hold what the running members accept")
    else:
        notes = {CERTIFICATE_NAME: request.name}
        secret = certificates.tls_secret(ctx.cluster, request.secret, secret_data(kept), notes)
        ctx.apply(secret, outlives_cluster=True)


def _keep(ctx: Pass, request: Request) -> None:
    if mounted := _filled(ctx, request.secret):
        notes = {SERVED_ROTATION: ctx.recall(state_keys.CA_ROTATION_SERVED)}
        copy = certificates.tls_secret(ctx.cluster, kept_name(request), secret_data(mounted), notes)
        ctx.apply(copy, outlives_cluster=True)


def _own_authority(ctx: Pass) -> TlsFiles | None:
    secret = _filled(ctx, certificates.authority_name(ctx.cluster))
    if ctx.cluster.spec.tls.issuer_conf or secret is None:
        return None
    ours = annotations_of(secret).get(CERTIFICATE_NAME) == name_of(secret)
    return read_tls_files(secret) if ours else None


def _is_led_aside(ctx: Pass, request: Request) -> bool:
    live = ctx.get(kinds.CERTIFICATE, request.name)
    return bool(dig(live, "spec", "secretName") == staged_name(request))


def _filled(ctx: Pass, name: str) -> Object | None:
    secret = ctx.get(kinds.SECRET, name)
    return secret if dig(secret, "data", "tls.crt") else None


def _wait_for(ctx: Pass, name: str, *, in_service: bool = False) -> None:
    certificate = ctx.get(kinds.CERTIFICATE, name)
    issuing = condition_of(certificate, "Issuing")
    detail = (issuing or condition_of(certificate, "Ready")).get("message")
    message = f"cert-manager has not issued Certificate {name}" + (f": {detail}" if detail else "")
    if issuing.get("reason") != "Failed":
        ctx.waiting(Reason.CERTIFICATE_PENDING, message)
        ctx.wake_in(5)
    elif in_service:
        ctx.warning(Reason.CERTIFICATE_FAILED, message)
    else:
        ctx.blocked(Reason.CERTIFICATE_FAILED, message)
