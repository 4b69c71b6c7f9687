"""Which mounted certificate the members and Jobs use. Run as a script, it prints the paths."""

from pathlib import Path
from typing import NamedTuple

_DIRECTORIES = (Path("/etc/mysql/ssl-internal"), Path("/etc/mysql/ssl"))
_CLUSTER_CA = Path("/var/run/secrets/kubernetes.io/serviceaccount/ca.crt")


class Certificates(NamedTuple):
    ca: Path
    certificate: Path
    key: Path


def mounted_certificates() -> Certificates | None:
    """None means that TLS is off."""
    authorities = [*(directory / "ca.crt" for directory in _DIRECTORIES), _CLUSTER_CA]
    ca = next((path for path in authorities if path.exists()), None)
    for directory in _DIRECTORIES:
        certificate, key = directory / "tls.crt", directory / "tls.key"
        if ca and certificate.exists() and key.exists():
            return Certificates(ca, certificate, key)
    return None


if __name__ == "__main__":
    print(*mounted_certificates() or ())
