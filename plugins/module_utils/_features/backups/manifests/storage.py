"""Where a backup is kept, and the variables and mounts that lead a container there.

A `source` is Percona's JSON for a stored backup: a Backup's status, or a Restore's backupSource.
"""

from __future__ import annotations

import posixpath
from collections.abc import Iterable
from typing import NamedTuple

from ...._base.errors import PxcError
from ...._base.objects import Object, dig
from ...._core.manifests.parts import env, mount, secret_env

CA_DIRECTORY = "/etc/s3/certs"
CA_VOLUME = "ca-bundle"

_SCHEMES = {"s3": "s3://", "azure": "azure://", "filesystem": "pvc/"}
_ARGUMENT_VARIABLES = {
    "xtrabackup": "XB_EXTRA_ARGS",
    "xbcloud": "XBCLOUD_EXTRA_ARGS",
    "xbstream": "XBSTREAM_EXTRA_ARGS",
}


class Destination(NamedTuple):
    storage_type: str
    # The bucket, the Azure container or the claim.
    holder: str
    path: str = ""

    def __str__(self) -> str:
        return _SCHEMES[self.storage_type] + self.holder + (f"/{self.path}" if self.path else "")


def parse_destination(text: str) -> Destination:
    for storage_type, scheme in _SCHEMES.items():
        holder, _slash, path = text.removeprefix(scheme).partition("/")
        path = posixpath.normpath(f"/{path.lstrip('/')}").lstrip("/")
        # Without a path, a destination would stand for a whole bucket.
        if text.startswith(scheme) and holder and bool(path) != (storage_type == "filesystem"):
            return Destination(storage_type, holder, path)
    raise PxcError(
        f"destination {text!r} is none of s3://BUCKET/NAME, azure://CONTAINER/NAME and pvc/CLAIM"
    )


def cloud_destination(source: Object, name: str) -> Destination:
    """The place for a backup of that name, below the prefix that the bucket may carry."""
    storage_type = source["storage_type"]
    base = source["s3"]["bucket"] if storage_type == "s3" else source["azure"]["container"]
    return parse_destination(f"{_SCHEMES[storage_type]}{base}/{name}")


def s3_credentials_env(s3: Object, prefix: str = "") -> list[Object]:
    """Empty without a Secret: the pod's service account then stands for the keys."""
    if not s3.get("credentialsSecret"):
        return []
    keys = {f"{prefix}{name}": f"AWS_{name}" for name in ("ACCESS_KEY_ID", "SECRET_ACCESS_KEY")}
    return secret_env(s3["credentialsSecret"], **keys)


def azure_credentials_env(azure: Object, prefix: str = "") -> list[Object]:
    keys = {
        f"{prefix}AZURE_STORAGE_ACCOUNT": "AZURE_STORAGE_ACCOUNT_NAME",
        f"{prefix}AZURE_ACCESS_KEY": "AZURE_STORAGE_ACCOUNT_KEY",
    }
    return secret_env(azure["credentialsSecret"], **keys)


def secret_keys(source: Object) -> list[tuple[str, str]]:
    """The Secrets, each with a key, without which no pod for this storage starts."""
    variables = s3_credentials_env(source.get("s3", {}))
    variables += azure_credentials_env(source["azure"]) if "azure" in source else []
    selectors = [entry["valueFrom"]["secretKeyRef"] for entry in variables]
    selectors += filter(None, [dig(source, "s3", "caBundle")])
    return [(selector["name"], selector["key"]) for selector in selectors]


def storage_env(source: Object) -> list[Object]:
    """What the backup scripts need to reach the source's destination; nothing for a claim."""
    destination = parse_destination(source["destination"])
    if destination.storage_type == "filesystem":
        return []
    settings = source.get(destination.storage_type)
    if settings is None:
        raise PxcError(f"{destination} comes without its {destination.storage_type} settings")
    if destination.storage_type == "s3":
        return s3_credentials_env(settings) + env(
            DEFAULT_REGION=settings.get("region", ""),
            ENDPOINT=settings.get("endpointUrl", ""),
            S3_BUCKET=destination.holder,
            S3_BUCKET_PATH=destination.path,
        )
    return azure_credentials_env(settings) + env(
        AZURE_CONTAINER_NAME=destination.holder,
        AZURE_ENDPOINT=settings.get("endpointUrl", ""),
        AZURE_STORAGE_CLASS=settings.get("storageClass", ""),
        BACKUP_PATH=destination.path,
    )


def verify_tls_env(source: Object) -> list[Object]:
    return env(VERIFY_TLS="false" if source.get("verifyTLS") is False else "true")


def options_env(container_options: Object | None) -> list[Object]:
    """The variables of a `containerOptions`: its arguments, then its own variables on top."""
    arguments = {
        variable: " ".join(words)
        for tool, variable in _ARGUMENT_VARIABLES.items()
        if (words := dig(container_options, "args", tool))
    }
    return merged_env(env(**arguments), dig(container_options, "env", default=[]))


def merged_env(*lists: Iterable[Object]) -> list[Object]:
    """A later variable takes the place of an earlier one of its name."""
    return list({entry["name"]: entry for entries in lists for entry in entries}.values())


def ca_bundle(source: Object) -> tuple[list[Object], list[Object]]:
    """The volumes and the mounts for an S3 endpoint with a CA of its own."""
    selector = dig(source, "s3", "caBundle")
    if selector is None:
        return [], []
    secret = {"secretName": selector["name"], "items": [{"key": selector["key"], "path": "ca.crt"}]}
    return [{"name": CA_VOLUME, "secret": secret}], [mount(CA_VOLUME, CA_DIRECTORY)]
