"""The lab's CA, one certificate for its servers, one for its clients, and the kubeconfigs."""

from base64 import b64encode
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from typing import Any

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from .network import API_SERVICE, PORTS, ROUTER, node_address
from .state import INSIDE, NODES, Lab

PKI = INSIDE / "pki"
KUBECONFIG = PKI / "kubeconfig"
CA_NAME = x509.Name.from_rfc4514_string("CN=pxc-lab-ca")
SERVER_NAMES = (
    "localhost",
    "kubernetes",
    "kubernetes.default",
    "kubernetes.default.svc",
    "kubernetes.default.svc.cluster.local",
    "s3.lab.svc",
    "s3.lab.svc.cluster.local",
)
SIGNS_CERTIFICATES = x509.KeyUsage(
    digital_signature=True,
    key_cert_sign=True,
    crl_sign=True,
    content_commitment=False,
    key_encipherment=False,
    data_encipherment=False,
    key_agreement=False,
    encipher_only=False,
    decipher_only=False,
)


def create(lab: Lab) -> None:
    ca_key = _new_key(lab, "ca")

    def issue(name: str, subject: x509.Name, *extensions: x509.ExtensionType) -> None:
        is_ca = name == "ca"
        public_key = (ca_key if is_ca else _new_key(lab, name)).public_key()
        now = datetime.now(UTC)
        builder = (
            x509.CertificateBuilder(CA_NAME, subject, public_key, x509.random_serial_number())
            .not_valid_before(now - timedelta(days=1))
            .not_valid_after(now + timedelta(days=365))
            .add_extension(x509.BasicConstraints(is_ca, None), critical=True)
        )
        for extension in (
            x509.SubjectKeyIdentifier.from_public_key(public_key),
            x509.AuthorityKeyIdentifier.from_issuer_public_key(ca_key.public_key()),
            *extensions,
        ):
            builder = builder.add_extension(extension, critical=False)
        pem = builder.sign(ca_key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)
        lab.write(f"pki/{name}.crt", pem.decode())

    addresses = ("127.0.0.1", ROUTER, API_SERVICE, *map(node_address, NODES))
    names = [*map(x509.DNSName, SERVER_NAMES), *(x509.IPAddress(ip_address(a)) for a in addresses)]
    issue("ca", CA_NAME, SIGNS_CERTIFICATES)
    issue("server", x509.Name.from_rfc4514_string("CN=lab"), x509.SubjectAlternativeName(names))
    issue("admin", x509.Name.from_rfc4514_string("CN=admin,O=system:masters"))
    _new_key(lab, "service-accounts")
    lab.write("pki/kubeconfig", _kubeconfig(lab, f"https://{ROUTER}:{PORTS['api']}"))
    lab.write("kubeconfig", _kubeconfig(lab, lab.url("api")))
    lab.kubeconfig.chmod(0o600)


def _new_key(lab: Lab, name: str) -> ec.EllipticCurvePrivateKey:
    key = ec.generate_private_key(ec.SECP256R1())
    pem = key.private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.TraditionalOpenSSL,
        serialization.NoEncryption(),
    )
    lab.write(f"pki/{name}.key", pem.decode())
    return key


def _kubeconfig(lab: Lab, server: str) -> dict[str, Any]:
    def data(name: str) -> str:
        return b64encode((lab.folder / "pki" / name).read_bytes()).decode()

    cluster = {"server": server, "certificate-authority-data": data("ca.crt")}
    user = {"client-certificate-data": data("admin.crt"), "client-key-data": data("admin.key")}
    return {
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": "lab", "cluster": cluster}],
        "users": [{"name": "admin", "user": user}],
        "contexts": [{"name": "lab", "context": {"cluster": "lab", "user": "admin"}}],
        "current-context": "lab",
    }
