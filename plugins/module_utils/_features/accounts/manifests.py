"""What an application needs to connect: the endpoints, and one Secret for each declared user."""

from __future__ import annotations

import hashlib
import re
from typing import TypedDict

from ..._base import kinds
from ..._base.kinds import Lookup
from ..._base.objects import Object, encode_data, secret_data
from ..._core.manifests import names
from ..._core.manifests.labels import component_labels
from ..._core.manifests.parts import manifest
from ..._spec.cluster import Cluster
from ..._spec.security import User

COMPONENT = "connection"
_PORT = 3306


class Endpoints(TypedDict):
    host: str
    read_host: str
    port: int
    # Empty without TLS.
    ca: str


def endpoints(cluster: Cluster, lookup: Lookup) -> Endpoints:
    spec, writes = cluster.spec, names.workload(cluster, cluster.proxy or "pxc")
    has_readers = cluster.proxy == "haproxy" and spec.haproxy.expose_replicas.enabled
    reads = names.replicas_service(cluster) if has_readers else writes
    # ProxySQL shows the first Secret's certificate, and the members show the second's.
    secrets = (spec.ssl_secret_name, spec.ssl_internal_secret_name) if spec.tls.enabled else ()
    trusted = (secret_data(lookup(kinds.SECRET, name)).get("ca.crt") for name in secrets)
    return Endpoints(
        host=f"{writes}.{cluster.namespace}",
        read_host=f"{reads}.{cluster.namespace}",
        port=_PORT,
        ca="".join(
            f"{pem.decode(errors='replace').strip()}\n" for pem in dict.fromkeys(trusted) if pem
        ),
    )


def connection_name(cluster: Cluster, user: str) -> str:
    plain = re.sub("[^a-z0-9]+", "-", user.lower()).strip("-")
    digest = "" if plain == user else hashlib.sha256(user.encode()).hexdigest()[:6]
    return "-".join(filter(None, (cluster.name, "connection", plain, digest)))


def connection_secret(cluster: Cluster, where: Endpoints, user: User, password: str) -> Object:
    """With the keys of the Service Binding specification."""
    values = {
        "type": "mysql",
        "host": where["host"],
        "read-host": where["read_host"],
        "port": str(where["port"]),
        "username": user.name,
        "password": password,
        "database": next(iter(user.dbs), ""),
        "ca.crt": where["ca"],
    }
    data = encode_data({key: value.encode() for key, value in values.items() if value})
    name, labels = connection_name(cluster, user.name), component_labels(cluster, COMPONENT)
    return manifest(cluster, kinds.SECRET, name, labels, type="Opaque", data=data)
