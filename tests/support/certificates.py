"""TLS Secrets as other people make them."""

from datetime import UTC, datetime, timedelta

from ansible_collections.pxc.k8s.plugins.module_utils._base.objects import encode_data
from ansible_collections.pxc.k8s.plugins.module_utils._base.x509 import TlsFiles
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec


def certify(subject, issuer=None, *, names=(), age=0, days=90):
    """Self-signed, and an authority, unless an issuer's credentials are given."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string(subject)
    start = datetime.now(UTC) - timedelta(days=age)
    builder = (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(issuer.certificate.subject if issuer else name)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + timedelta(days=days))
        .add_extension(x509.BasicConstraints(ca=issuer is None, path_length=None), critical=True)
    )
    if names:
        alternatives = x509.SubjectAlternativeName(map(x509.DNSName, names))
        builder = builder.add_extension(alternatives, critical=False)
    signer = serialization.load_pem_private_key(issuer.key, None) if issuer else key
    certificate = builder.sign(signer, hashes.SHA256())
    pem = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return TlsFiles(issuer.trusted if issuer else (certificate,), (certificate,), pem)


def secret_of(name, credentials, **metadata):
    return {
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": {"name": name, **metadata},
        "type": "kubernetes.io/tls",
        "data": encode_data(credentials.as_data()),
    }


def like_perconas(names=(), *, age=0):
    """Under an authority of its own, whose key is thrown away."""
    return certify("O=PXC", certify("O=Root CA", age=age, days=1095), names=names, age=age)


def like_a_users(*, age=0):
    return certify("CN=db.example.test", certify("CN=Example CA", age=age, days=3650), age=age)
