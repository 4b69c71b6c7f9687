"""Reports when certificates expire, and lifts the maintenance windows when that is near."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import datetime, timedelta

from ..._base import kinds, state_keys
from ..._base.errors import PxcError
from ..._base.objects import timestamp
from ..._base.reasons import Reason
from ..._base.x509 import TlsFiles, fingerprint, read_tls_files, renewal_time
from ..._core.context import Pass
from .decisions.origin import is_user_supplied
from .manifests import authority_name, certificate_requests
from .mounted_secrets import PAUSE_ADVICE, has_peers, is_loaded

_URGENT_WITHIN = timedelta(days=7)
_URGENT_REASON = "a certificate in use is about to expire"


def report_expiry(ctx: Pass) -> None:
    mounted = [request.secret for request in certificate_requests(ctx.cluster)]
    found = {name: entry for name in mounted if (entry := _read(ctx, name))}
    for name, credentials in found.items():
        _warn_if_near(ctx, name, credentials)
    expiries = {name: timestamp(credentials.expires) for name, credentials in found.items()}
    if found:
        _note_served(ctx, found.values())
        members = list(found.values())[-1]
        if mounted[-1] in found or is_user_supplied(ctx.cluster, ctx.get):
            ctx.remember(
                state_keys.TRUSTED_AUTHORITIES, [fingerprint(ca) for ca in members.trusted]
            )
        _watch_certificate_in_use(ctx, members)
    name = authority_name(ctx.cluster)
    if (authority := _read(ctx, name)) and any(
        entry.is_issued_by([authority.certificate]) for entry in found.values()
    ):
        expiries[name] = timestamp(authority.expires)
    state_keys.CERTIFICATES.write(ctx.status, expiries)


def forget_expiry(ctx: Pass) -> None:
    ctx.remember(state_keys.CERTIFICATES, {})
    ctx.remember(state_keys.TRUSTED_AUTHORITIES, [])
    ctx.remember(state_keys.CERTIFICATE_IN_USE, None)
    ctx.remember(state_keys.CERTIFICATES_SERVED, [])
    _set_urgent(ctx, urgent=False)


def _read(ctx: Pass, name: str) -> TlsFiles | None:
    secret = ctx.get(kinds.SECRET, name)
    try:
        return read_tls_files(secret) if secret else None
    except PxcError as error:
        ctx.warning(Reason.CERTIFICATE_UNREADABLE, str(error))
        return None


def _warn_if_near(ctx: Pass, name: str, credentials: TlsFiles) -> None:
    """Halfway from when a renewal is due, so that one that is merely under way stays quiet."""
    head_start = credentials.certificate.not_valid_after_utc - renewal_time(credentials.certificate)
    overdue, when = credentials.expires - head_start / 2, timestamp(credentials.expires)
    if credentials.expires <= ctx.now:
        ctx.warning(
            Reason.CERTIFICATE_EXPIRED, f"the certificate in Secret {name} expired at {when}"
        )
    elif overdue <= ctx.now:
        ctx.warning(
            Reason.CERTIFICATE_EXPIRING, f"the certificate in Secret {name} expires at {when}"
        )
    else:
        ctx.wake_at(overdue)


def _note_served(ctx: Pass, stored: Iterable[TlsFiles]) -> None:
    """A replaced certificate is known as the cluster's until no pod can still show it."""
    served = {fingerprint(credentials.certificate) for credentials in stored}
    earlier = set(ctx.recall(state_keys.CERTIFICATES_SERVED))
    if earlier - served and not is_loaded(ctx):
        served |= earlier
    ctx.remember(state_keys.CERTIFICATES_SERVED, sorted(served))


def _watch_certificate_in_use(ctx: Pass, members: TlsFiles) -> None:
    """Members keep the certificate that they started with, whatever their Secret holds now."""
    stored = state_keys.CertificateInUse(expires=timestamp(members.expires))
    in_use = ctx.recall(state_keys.CERTIFICATE_IN_USE)
    if in_use is None or (in_use != stored and is_loaded(ctx)):
        in_use = stored
        ctx.remember(state_keys.CERTIFICATE_IN_USE, in_use)
    expires = datetime.fromisoformat(in_use["expires"])
    restart_helps = in_use != stored or len(members.trusted) > 1
    _set_urgent(ctx, urgent=restart_helps and expires - _URGENT_WITHIN <= ctx.now)
    if restart_helps and expires - _URGENT_WITHIN > ctx.now:
        ctx.wake_at(expires - _URGENT_WITHIN)
    if in_use != stored and expires <= ctx.now and has_peers(ctx):
        ctx.warning(
            Reason.CERTIFICATE_EXPIRED,
            f"members may still run with a certificate that expired at {in_use['expires']}, "
            f"and then a restarted one cannot rejoin. {PAUSE_ADVICE}",
        )


def _set_urgent(ctx: Pass, *, urgent: bool) -> None:
    ctx.remember(state_keys.URGENT_RESTART, _URGENT_REASON if urgent else "")
