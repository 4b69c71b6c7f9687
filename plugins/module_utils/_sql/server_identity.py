"""Whether a server that asks for a password is one of the cluster's."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass

with suppress(ImportError):
    from cryptography import x509

from .._base.x509 import TlsFiles, fingerprint


@dataclass(frozen=True)
class Identity:
    # What the cluster's TLS Secrets hold now.
    stored: Sequence[TlsFiles]
    # By fingerprint. A pod keeps its certificate after its Secret is replaced or lost.
    served: Collection[str] = ()

    def is_proved_by(self, der: bytes) -> bool:
        """Dates do not count: only a pass that can log in gets an expired certificate replaced."""
        try:
            shown = TlsFiles((), (x509.load_der_x509_certificate(der),), b"")
            known = {*self.served, *(fingerprint(own.certificate) for own in self.stored)}
            return fingerprint(shown.certificate) in known or any(
                _is_sibling(shown, own) for own in self.stored
            )
        except ValueError:
            return False


def _is_sibling(shown: TlsFiles, own: TlsFiles) -> bool:
    """A shared authority signs for strangers too, so the two must have a name in common."""
    same_subject = shown.certificate.subject == own.certificate.subject
    same_name = shown.names & own.names if own.names else same_subject
    return bool(same_name) and shown.is_issued_by([*own.trusted, *own.chain[1:]])
