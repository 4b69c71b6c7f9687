"""Certificates signed by the cluster's own authority, whose key no pod mounts."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

from ..._base import kinds, state_keys
from ..._base.errors import PxcError
from ..._base.objects import Object, annotations_of, timestamp
from ..._base.reasons import Reason
from ..._base.x509 import TlsFiles, fingerprint, read_tls_files, renewal_time
from ..._core.context import Pass
from .decisions.ca_rotation import WantedSecret
from .decisions.issuance import has_names, has_validity, issue, new_authority
from .decisions.origin import Origin, self_issued_origin
from .manifests import (
    SERVED_ROTATION,
    Request,
    asks_for_validity,
    authority_name,
    certificate_requests,
    self_issued_validity,
    tls_secret,
)
from .mounted_secrets import PAUSE_ADVICE, advance, has_peers, members_start_anyway, rewrite


def reconcile(ctx: Pass, origins: Mapping[Request, Origin], *, as_adopted: bool) -> None:
    held = {
        request: read_tls_files(secret)
        for request in origins
        if (secret := ctx.get(kinds.SECRET, request.secret))
    }
    stored = _stored_authority(ctx)
    if stored is None and _keeps_perconas(ctx, origins, held, as_adopted=as_adopted):
        return
    _check_members_can_rejoin(ctx, origins, held, stored)
    # A lost Secret comes back under the authority that the members trust, before any rotation.
    repairing = len(held) < len(origins) and has_peers(ctx)
    authority = _authority(ctx, stored, keep=repairing or ctx.create_only)
    validity = self_issued_validity(ctx.cluster)
    goals, sources = {}, {}
    for request in origins:
        make = partial(issue, authority, request.common_name, request.names, ctx.now, validity)
        current = held.get(request) or make()
        secret = sources[request.secret] = tls_secret(
            ctx.cluster, request.secret, current.as_data()
        )
        if request not in held:
            ctx.apply(secret, outlives_cluster=True)
        # A lifetime that the user did not ask for is worth no restart of its own.
        mistimed = not has_validity(current, authority, validity) and (
            asks_for_validity(ctx.cluster) or members_start_anyway(ctx)
        )
        outdated = _is_due(ctx, current) or mistimed or not has_names(current, request.names)
        goals[request.secret] = WantedSecret(current, (authority.certificate,), outdated, make)
    if not ctx.create_only:
        advance(ctx, goals, sources)


def _keeps_perconas(
    ctx: Pass,
    origins: Mapping[Request, Origin],
    held: Mapping[Request, TlsFiles],
    *,
    as_adopted: bool,
) -> bool:
    """Percona's operator discarded its authorities' keys, so any change means a rotation."""
    if set(origins.values()) != {Origin.PERCONA} or ctx.cluster.spec.extensions.ca_rotation:
        return False
    if any(_is_due(ctx, credentials) for credentials in held.values()):
        return False
    lacking = {
        name for request, entry in held.items() for name in request.names if name not in entry.names
    }
    if lacking and as_adopted:
        ctx.warning(
            Reason.CERTIFICATE_LACKS_NAMES,
            f"the adopted certificates lack {', '.join(sorted(lacking))}; "
            "set spec.extensions.caRotation to reissue them",
        )
    return as_adopted


def _check_members_can_rejoin(
    ctx: Pass,
    origins: Mapping[Request, Origin],
    held: Mapping[Request, TlsFiles],
    stored: Object | None,
) -> None:
    """Refuse a change that a rolling restart cannot carry, before it costs a member."""
    request = certificate_requests(ctx.cluster)[-1]
    if request not in origins or not has_peers(ctx):
        return
    if request in held:
        if held[request].expires > ctx.now:
            return
        cause = f"its certificate expired at {timestamp(held[request].expires)}"
    elif stored and ctx.recall(state_keys.TRUSTED_AUTHORITIES) == [
        fingerprint(read_tls_files(stored).certificate)
    ]:
        return
    else:
        cause = "it is gone, and so is the key of the authority that the members trust"
    raise PxcError(
        f"Secret {request.secret} can only be replaced while the cluster is stopped: {cause}, "
        f"so a restarted member could not rejoin. {PAUSE_ADVICE}"
    )


def _stored_authority(ctx: Pass) -> Object | None:
    name = authority_name(ctx.cluster)
    secret = ctx.get(kinds.SECRET, name)
    if secret and self_issued_origin(ctx.cluster, secret) is not Origin.SELF:
        raise PxcError(
            f"Secret {name} is needed for the cluster's certificate authority, but holds "
            "something else. It was left alone: remove it, or supply the TLS Secrets yourself"
        )
    return secret


def _authority(ctx: Pass, stored: Object | None, *, keep: bool) -> TlsFiles:
    """The authority that is to sign, made anew when there is none, it is old or the user asks."""
    cluster = ctx.cluster
    name, asked = authority_name(cluster), cluster.spec.extensions.ca_rotation
    if stored:
        authority = read_tls_files(stored)
        requested = asked not in ("", annotations_of(stored).get(SERVED_ROTATION))
        if keep or not (requested or _is_due(ctx, authority)):
            return authority
    authority = new_authority(cluster.name, ctx.now, cluster.spec.tls.ca_validity_duration)
    secret = tls_secret(cluster, name, authority.as_data(), {SERVED_ROTATION: asked})
    if stored:
        rewrite(ctx, name, authority.as_data(), "hold a new certificate authority", secret)
    else:
        ctx.apply(secret, outlives_cluster=True)
    return authority


def _is_due(ctx: Pass, credentials: TlsFiles) -> bool:
    due = renewal_time(credentials.certificate)
    if due > ctx.now:
        ctx.wake_at(due)
    return due <= ctx.now
