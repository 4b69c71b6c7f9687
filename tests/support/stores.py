"""What the lab's object stores hold, asked with none of the product's own code."""

import hmac
import re
from base64 import b64decode, b64encode
from email.utils import formatdate
from hashlib import sha256
from urllib.parse import quote
from urllib.request import ProxyHandler, Request, build_opener

from lab import stores
from lab.network import PORTS, ROUTER


def stored(lab, destination):
    """The names of the objects that begin with an s3:// or azure:// destination."""
    scheme, _, prefix = destination.partition(f"://{stores.BUCKET}/")
    listing = {"s3": _s3_listing, "azure": _azure_listing}[scheme](lab, prefix)
    return re.findall("<(?:Contents><Key|Blob><Name)>([^<]+)", listing)


def put(lab, key, content):
    """Into the S3 store."""
    digest = f"x-amz-content-sha256: {sha256(content.encode()).hexdigest()}"
    _ask_s3(lab, f"/{key}", "--request", "PUT", "--header", digest, "--data-binary", content)


def _s3_listing(lab, prefix):
    return _ask_s3(lab, f"?list-type=2&prefix={quote(prefix, safe='')}")


def _ask_s3(lab, path, *options):
    return lab.run(
        *("curl", "--silent", "--fail", "--aws-sigv4", "aws:amz:us-east-1:s3", "--config", "-"),
        f"http://{ROUTER}:{PORTS['s3']}/{stores.BUCKET}{path}",
        *options,
        stdin=f'user = "{stores.S3_ACCESS_KEY}:{stores.S3_SECRET_KEY}"',
    )


def _azure_listing(lab, prefix):
    path = f"/{stores.AZURE_ACCOUNT}/{stores.BUCKET}"
    query = {"comp": "list", "prefix": prefix, "restype": "container"}
    headers = {"x-ms-date": formatdate(usegmt=True), "x-ms-version": "2021-08-06"}
    signed = [
        *("GET", *[""] * 11),
        *map(":".join, headers.items()),
        f"/{stores.AZURE_ACCOUNT}{path}",
        *map(":".join, query.items()),
    ]
    signature = hmac.digest(b64decode(stores.AZURE_KEY), "\n".join(signed).encode(), "sha256")
    headers["Authorization"] = f"SharedKey {stores.AZURE_ACCOUNT}:{b64encode(signature).decode()}"
    url = f"{lab.url('azurite')}{path}?" + "&".join(f"{k}={quote(v)}" for k, v in query.items())
    with build_opener(ProxyHandler({})).open(Request(url, headers=headers), timeout=30) as answer:
        return answer.read().decode()
