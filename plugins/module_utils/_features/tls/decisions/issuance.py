"""Makes a certificate authority and its certificates, for clusters without cert-manager."""

from __future__ import annotations

import ipaddress
import secrets
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta

with suppress(ImportError):
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import rsa
    from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from ...._base.errors import PxcError
from ...._base.x509 import TlsFiles

ORGANIZATION = "pxc.k8s"
# A node whose clock is a little behind must accept a certificate that was made just now.
_CLOCK_SKEW = timedelta(minutes=5)


def new_authority(cluster_name: str, now: datetime, validity: timedelta) -> TlsFiles:
    key = _new_key()
    # Two authorities share a bundle during a rotation, and some clients tell them apart by name.
    name = _name(f"{cluster_name}-ca-{secrets.token_hex(4)}")
    certificate = (
        _builder(name, key, now, now + validity)
        .issuer_name(name)
        .add_extension(x509.BasicConstraints(ca=True, path_length=0), critical=True)
        .add_extension(_key_usage(authority=True), critical=True)
        .sign(key, hashes.SHA256())
    )
    return TlsFiles((certificate,), (certificate,), _pem(key))


def issue(
    authority: TlsFiles,
    common_name: str,
    names: Iterable[str],
    now: datetime,
    validity: timedelta,
) -> TlsFiles:
    signer = _signing_key(authority)
    key = _new_key()
    uses = [ExtendedKeyUsageOID.SERVER_AUTH, ExtendedKeyUsageOID.CLIENT_AUTH]
    certificate = (
        _builder(_name(common_name), key, now, _end(authority, now, validity))
        .issuer_name(authority.certificate.subject)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(_key_usage(authority=False), critical=True)
        .add_extension(x509.ExtendedKeyUsage(uses), critical=False)
        .add_extension(x509.SubjectAlternativeName(map(_alternative_name, names)), critical=False)
        .add_extension(
            x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.public_key()), critical=False
        )
        .sign(signer, hashes.SHA256())
    )
    return TlsFiles((authority.certificate,), (certificate,), _pem(key))


def has_names(credentials: TlsFiles, names: Iterable[str]) -> bool:
    return credentials.names == {str(_alternative_name(name).value) for name in names}


def has_validity(credentials: TlsFiles, authority: TlsFiles, validity: timedelta) -> bool:
    issued = credentials.certificate.not_valid_before_utc + _CLOCK_SKEW
    gap = credentials.certificate.not_valid_after_utc - _end(authority, issued, validity)
    return abs(gap) <= timedelta(seconds=1)


def _end(authority: TlsFiles, start: datetime, validity: timedelta) -> datetime:
    return min(start + validity, authority.certificate.not_valid_after_utc)


def _builder(
    subject: x509.Name, key: rsa.RSAPrivateKey, start: datetime, end: datetime
) -> x509.CertificateBuilder:
    return (
        x509.CertificateBuilder()
        .subject_name(subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(start - _CLOCK_SKEW)
        .not_valid_after(end)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
    )


def _name(common_name: str) -> x509.Name:
    return x509.Name(
        [
            x509.NameAttribute(NameOID.ORGANIZATION_NAME, ORGANIZATION),
            x509.NameAttribute(NameOID.COMMON_NAME, common_name),
        ]
    )


def _alternative_name(name: str) -> x509.GeneralName:
    with suppress(ValueError):
        return x509.IPAddress(ipaddress.ip_address(name))
    if not name or not name.isascii():
        raise PxcError(f"spec.tls.SANs: {name!r} is neither an IP address nor an ASCII host name")
    return x509.DNSName(name)


def _key_usage(*, authority: bool) -> x509.KeyUsage:
    return x509.KeyUsage(
        digital_signature=True,
        key_encipherment=not authority,
        key_cert_sign=authority,
        crl_sign=authority,
        content_commitment=False,
        data_encipherment=False,
        key_agreement=False,
        encipher_only=False,
        decipher_only=False,
    )


def _new_key() -> rsa.RSAPrivateKey:
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


def _signing_key(authority: TlsFiles) -> rsa.RSAPrivateKey:
    with suppress(ValueError, TypeError):
        key = serialization.load_pem_private_key(authority.key, password=None)
        public = authority.certificate.public_key()
        if isinstance(key, rsa.RSAPrivateKey) and key.public_key() == public:
            return key
    raise PxcError(
        "the certificate authority's tls.key is damaged; "
        "set spec.extensions.caRotation to a new value to replace the authority"
    )


def _pem(key: rsa.RSAPrivateKey) -> bytes:
    return key.private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.TraditionalOpenSSL,
        serialization.NoEncryption(),
    )
