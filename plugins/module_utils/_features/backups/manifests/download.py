"""The containers that download and prepare a backup, for restores and drills alike.

Scheduled drills run this with only the standard library, so whatever needs the typed spec comes
worked out, as a StagingSetup.
"""

from __future__ import annotations

from dataclasses import dataclass

from ...._base.objects import Object
from ...._core.manifests.parts import DATA_VOLUME, claim_volume, compact, env, literal, mount
from ..script_texts import WHOLE_DOWNLOAD
from .setup import CONTAINER
from .storage import (
    ca_bundle,
    merged_env,
    options_env,
    parse_destination,
    s3_credentials_env,
    storage_env,
    verify_tls_env,
)


@dataclass(frozen=True)
class StagingSetup:
    # A pod's spec and a container of the backup image, with what every use of them shares.
    pod: Object
    container: Object
    # Where Percona's scripts are; empty for the PATH.
    scripts: str
    login: list[Object]
    memory: str


def stored_backup_env(source: Object) -> list[Object]:
    """The scripts that read a backup want its place in S3 as one variable."""
    destination = parse_destination(source["destination"])
    if destination.storage_type != "s3":
        return verify_tls_env(source) + storage_env(source)
    s3 = source["s3"]
    place = env(
        S3_BUCKET_URL=f"{destination.holder}/{destination.path}",
        ENDPOINT=s3.get("endpointUrl", ""),
        DEFAULT_REGION=s3.get("region", ""),
    )
    return verify_tls_env(source) + place + s3_credentials_env(s3)


def download_pod(setup: StagingSetup, source: Object, options: Object | None, host: str) -> Object:
    """Fills the volume DATA_VOLUME, which the caller adds. `host` serves a backup on a claim."""
    if source["storage_type"] == "filesystem":
        command = [f"{setup.scripts}recovery-pvc-joiner.sh"]
        variables = env(RESTORE_SRC_SERVICE=host)
    else:
        command = ["bash", "-c", literal(WHOLE_DOWNLOAD), f"{setup.scripts}recovery-cloud.sh"]
        variables = setup.login + stored_backup_env(source)
    volumes, mounts = ca_bundle(source)
    container = setup.container | {
        "name": CONTAINER,
        "command": command,
        "env": merged_env(variables, env(XB_USE_MEMORY=setup.memory), options_env(options)),
        "volumeMounts": [mount(DATA_VOLUME, "/datadir"), *setup.container["volumeMounts"], *mounts],
    }
    return setup.pod | {
        "containers": [compact(container)],
        "volumes": [*setup.pod["volumes"], *volumes],
    }


def claim_server(setup: StagingSetup, source: Object) -> tuple[Object, Object]:
    """The container that sends a backup on a claim to the download, and its volume."""
    container = setup.container | {
        "name": "ncat",
        "command": [f"{setup.scripts}recovery-pvc-donor.sh"],
        "volumeMounts": [mount("backup", "/backup"), *setup.container["volumeMounts"]],
    }
    claim = parse_destination(source["destination"]).holder
    return compact(container), claim_volume("backup", claim)
