"""An S3 server and an Azure Blob server, each with an empty `backups` bucket."""

import hmac
from base64 import b64decode, b64encode
from email.utils import formatdate
from http import HTTPStatus
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlsplit

from .network import PORTS, ROUTER
from .pki import PKI
from .processes import await_server, start_server
from .state import INSIDE, Lab

NAMESPACE = "lab"
BUCKET = "backups"
S3_ENDPOINT = f"http://s3.{NAMESPACE}.svc:{PORTS['s3']}"
S3_TLS_ENDPOINT = f"https://s3.{NAMESPACE}.svc:{PORTS['s3-tls']}"
S3_ACCESS_KEY = "lab-access-key"
S3_SECRET_KEY = "lab-secret-key"
S3_ADMIN_ACCESS_KEY = "lab-admin-access-key"
S3_ADMIN_SECRET_KEY = "lab-admin-secret-key"
AZURE_ACCOUNT = "labaccount"
AZURE_KEY = b64encode(b"lab-azure-account-key").decode()
AZURE_ENDPOINT = f"http://azurite.{NAMESPACE}.svc:{PORTS['azurite']}/{AZURE_ACCOUNT}"

# Its sockets have fixed names in /tmp, where another lab's would replace them.
# The program is opened first, since the cache may be in /tmp too.
WEED_WITH_OWN_TMP = f"""
exec 3<{INSIDE}/bin/weed
mount -t tmpfs tmpfs /tmp
exec /proc/self/fd/3 "$@"
"""


def start_s3(lab: Lab) -> None:
    # SeaweedFS makes a missing bucket when an admin writes to it, which real S3 never does.
    identities = [
        _identity(S3_ACCESS_KEY, S3_SECRET_KEY, ["Read", "Write", "List", "Tagging"]),
        _identity(S3_ADMIN_ACCESS_KEY, S3_ADMIN_SECRET_KEY, ["Admin"]),
    ]
    config = lab.write("s3/identities.json", {"identities": identities})
    start_server(
        lab,
        "s3",
        *("env", f"--chdir={config.parent}", "unshare", "--mount"),
        *("sh", "-ec", WEED_WITH_OWN_TMP, "sh", "server"),
        f"-dir={config.parent}",
        "-ip=127.0.0.1",
        "-master.telemetry=false",
        "-volume.max=1000",
        "-volume.minFreeSpace=100MiB",
        "-s3",
        f"-s3.config={config}",
        f"-s3.ip.bind={ROUTER}",
        f"-s3.port={PORTS['s3']}",
        f"-s3.port.https={PORTS['s3-tls']}",
        f"-s3.cert.file={PKI}/server.crt",
        f"-s3.key.file={PKI}/server.key",
    )
    await_server(lab, "s3", lambda: _make_bucket(lab))


def start_azurite(lab: Lab) -> None:
    start_server(
        lab,
        "azurite",
        *("env", f"AZURITE_ACCOUNTS={AZURE_ACCOUNT}:{AZURE_KEY}"),
        *(f"{INSIDE}/azurite/node", f"{INSIDE}/azurite/azurite-blob"),
        f"--location={INSIDE}/azurite",
        f"--blobHost={ROUTER}",
        f"--blobPort={PORTS['azurite']}",
        "--disableTelemetry",
        "--disableProductStyleUrl",
        "--skipApiVersionCheck",
    )
    await_server(lab, "azurite", lambda: _make_container(lab))


def create_services(lab: Lab) -> None:
    """Give the servers, which run on the router, names that pods resolve."""
    objects: list[dict[str, Any]] = [
        {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": NAMESPACE}}
    ]
    for name, servers in {"s3": ("s3", "s3-tls"), "azurite": ("azurite",)}.items():
        ports = [{"name": server, "port": PORTS[server]} for server in servers]
        metadata = {"name": name, "namespace": NAMESPACE}
        objects += [
            {"apiVersion": "v1", "kind": "Service", "metadata": metadata, "spec": {"ports": ports}},
            {
                "apiVersion": "discovery.k8s.io/v1",
                "kind": "EndpointSlice",
                "metadata": {**metadata, "labels": {"kubernetes.io/service-name": name}},
                "addressType": "IPv4",
                "endpoints": [{"addresses": [ROUTER], "conditions": {"ready": True}}],
                "ports": ports,
            },
        ]
    lab.kubectl.apply(*objects)


def _identity(access_key: str, secret_key: str, actions: list[str]) -> dict[str, Any]:
    credentials = [{"accessKey": access_key, "secretKey": secret_key}]
    return {"name": access_key, "credentials": credentials, "actions": actions}


def _make_bucket(lab: Lab) -> bool:
    status = lab.run(
        *("curl", "--silent", "--max-time", "10", "--request", "PUT"),
        *("--output", "/dev/null", "--write-out", "%{http_code}"),
        *("--aws-sigv4", "aws:amz:us-east-1:s3", "--config", "-"),
        f"http://{ROUTER}:{PORTS['s3']}/{BUCKET}",
        stdin=f'user = "{S3_ADMIN_ACCESS_KEY}:{S3_ADMIN_SECRET_KEY}"',
    )
    return int(status) in (HTTPStatus.OK, HTTPStatus.CONFLICT)


def _make_container(lab: Lab) -> bool:
    path = f"/{AZURE_ACCOUNT}/{BUCKET}"
    headers = {"x-ms-date": formatdate(usegmt=True), "x-ms-version": "2021-08-06"}
    # The Shared Key scheme: the verb, eleven standard headers (all empty), ours, the resource.
    lines = ["PUT", *[""] * 11, *(f"{name}:{value}" for name, value in headers.items())]
    signed = "\n".join([*lines, f"/{AZURE_ACCOUNT}{path}", "restype:container"])
    signature = b64encode(hmac.digest(b64decode(AZURE_KEY), signed.encode(), "sha256")).decode()
    headers["Authorization"] = f"SharedKey {AZURE_ACCOUNT}:{signature}"
    connection = HTTPConnection(urlsplit(lab.url("azurite")).netloc, timeout=10)
    connection.request("PUT", f"{path}?restype=container", headers=headers)
    return connection.getresponse().status in (HTTPStatus.CREATED, HTTPStatus.CONFLICT)
