"""What a TLS Secret holds: whom it trusts, whom it proves to be, and for how long."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

with suppress(ImportError):
    from cryptography import x509
    from cryptography.exceptions import InvalidSignature
    from cryptography.hazmat.primitives import hashes, serialization

from .errors import PxcError
from .objects import Object, describe, secret_data

_LONGEST_HEAD_START = timedelta(days=60)


@dataclass(frozen=True)
class TlsFiles:
    trusted: tuple[x509.Certificate, ...]
    # The own certificate first, then any intermediates.
    chain: tuple[x509.Certificate, ...]
    key: bytes

    def __repr__(self) -> str:
        return f"Credentials({self.certificate.subject.rfc4514_string()})"

    @property
    def certificate(self) -> x509.Certificate:
        return self.chain[0]

    @property
    def names(self) -> set[str]:
        return {
            str(name.value)
            for extension in self.certificate.extensions
            if isinstance(extension.value, x509.SubjectAlternativeName)
            for name in extension.value
        }

    @property
    def expires(self) -> datetime:
        """When peers stop accepting it, which its authority's own expiry can bring forward."""
        anchors = [ca.not_valid_after_utc for ca in self.trusted if self.is_issued_by([ca])]
        own = self.certificate.not_valid_after_utc
        return min(own, max(anchors, default=own))

    def is_issued_by(self, authorities: Iterable[x509.Certificate]) -> bool:
        return any(_signed(link, ca) for ca in authorities for link in self.chain)

    def can_talk_to(self, peer: TlsFiles) -> bool:
        """Galera's members verify each other in both directions."""
        return self.is_issued_by(peer.trusted) and peer.is_issued_by(self.trusted)

    def as_data(self) -> dict[str, bytes]:
        return {"ca.crt": _pem(self.trusted), "tls.crt": _pem(self.chain), "tls.key": self.key}


def read_tls_files(secret: Object) -> TlsFiles:
    data = secret_data(secret)
    return TlsFiles(
        trusted=_certificates(secret, data, "ca.crt") if data.get("ca.crt") else (),
        chain=_certificates(secret, data, "tls.crt"),
        key=data.get("tls.key", b""),
    )


def renewal_time(certificate: x509.Certificate) -> datetime:
    """With a third of its life left, but no earlier than a rotation could ever need."""
    end = certificate.not_valid_after_utc
    return end - min((end - certificate.not_valid_before_utc) / 3, _LONGEST_HEAD_START)


def fingerprint(certificate: x509.Certificate) -> str:
    return certificate.fingerprint(hashes.SHA256()).hex()


def _certificates(
    secret: Object, data: Mapping[str, bytes], key: str
) -> tuple[x509.Certificate, ...]:
    try:
        return tuple(x509.load_pem_x509_certificates(data.get(key, b"")))
    except ValueError:
        raise PxcError(f"{describe(secret)} has no PEM certificate under {key}") from None


def _pem(certificates: Iterable[x509.Certificate]) -> bytes:
    return b"".join(entry.public_bytes(serialization.Encoding.PEM) for entry in certificates)


def _signed(certificate: x509.Certificate, issuer: x509.Certificate) -> bool:
    try:
        certificate.verify_directly_issued_by(issuer)
    except (ValueError, TypeError, InvalidSignature):
        return False
    return True
