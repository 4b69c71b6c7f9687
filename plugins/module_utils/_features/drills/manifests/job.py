"""The Job of a restore drill: one pod, whose scratch volume comes and goes with it.

Scheduled drills run this with only the standard library; setup.py works out the DrillSetup.
"""

from __future__ import annotations

import zlib
from dataclasses import dataclass

from ...._base.objects import Object, annotations_of, dig, uid_of
from ...._core.manifests.parts import env, literal
from ...backups.manifests.download import StagingSetup, claim_server, download_pod
from ...backups.manifests.storage import parse_destination

# On a Backup: each new value asks for one drill, with this query in place of the cluster's.
DRILL, DRILL_QUERY = "pxc.k8s/drill", "pxc.k8s/drill-query"
CONTAINER = "mysqld"


@dataclass(frozen=True)
class DrillSetup:
    # The Job with the check as its only container, and what the download adds to its pod.
    job: Object
    staging: Object
    # The containerOptions of each storage.
    options: dict[str, Object | None]
    query: str


def drill_job_name(backup: Object) -> str:
    request = zlib.crc32(annotations_of(backup).get(DRILL, "").encode())
    return f"drill-{uid_of(backup)[:8]}-{request:08x}"


def drill_job(backup: Object, setup: DrillSetup) -> Object:
    staging, source = StagingSetup(**setup.staging), backup["status"]
    source = source | {"storage_type": parse_destination(source["destination"]).storage_type}
    options = setup.options.get(dig(backup, "spec", "storageName"))
    pod = download_pod(staging, source, options, "127.0.0.1")
    template = setup.job["spec"]["template"]
    steps = list(pod.get("initContainers", []))
    volumes = [*pod["volumes"], *template["spec"]["volumes"]]
    if source["storage_type"] == "filesystem":
        server, claim = claim_server(staging, source)
        steps.append(server | {"restartPolicy": "Always"})
        volumes.append(claim)
    [check] = template["spec"]["containers"]
    query = annotations_of(backup).get(DRILL_QUERY, setup.query)
    pod |= {
        "initContainers": [*steps, *pod["containers"]],
        "containers": [check | {"env": [*check["env"], *env(QUERY=literal(query))]}],
        "volumes": volumes,
    }
    return setup.job | {
        "metadata": setup.job["metadata"] | {"name": drill_job_name(backup)},
        "spec": setup.job["spec"] | {"template": template | {"spec": pod}},
    }
