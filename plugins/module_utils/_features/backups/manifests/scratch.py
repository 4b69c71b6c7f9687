"""What restores and drills take from the spec to download a backup onto a scratch volume."""

from __future__ import annotations

from ...._base import kinds
from ...._base.kinds import Lookup
from ...._base.objects import Object, dig
from ...._core.manifests import names, volumes
from ...._core.manifests.init_containers import BIN_MOUNT, BIN_VOLUME
from ...._core.manifests.job_pods import (
    backup_container,
    job_pod,
    login_env,
    memory_share,
    tools_init_container,
)
from ...._core.manifests.parts import compact, empty_dir
from ...._spec.cluster import Cluster
from ...._spec.quantity import canonical_quantity, parse_quantity
from ...._spec.versions import Feature
from .download import StagingSetup

_MOST_MEMORY = 2_000_000_000


def staging_setup(cluster: Cluster, resources: Object) -> StagingSetup:
    pod = job_pod(cluster)
    pod["volumes"] = [*volumes.tls_volumes(cluster), volumes.vault_volume(cluster)]
    mounts = [*volumes.tls_mounts("/etc/mysql"), volumes.VAULT_MOUNT]
    if cluster.has(Feature.BACKUP_SCRIPTS):
        pod["initContainers"] = [tools_init_container(cluster, "backup")]
        pod["volumes"].append(empty_dir(BIN_VOLUME))
        mounts.append(BIN_MOUNT)
    memory = memory_share(resources)
    return StagingSetup(
        pod=pod,
        container=backup_container(cluster, resources) | {"volumeMounts": mounts},
        scripts="/opt/percona/backup/" if cluster.has(Feature.BACKUP_SCRIPTS) else "",
        login=login_env(cluster, names.internal_secret(cluster)),
        memory="2GB" if memory > _MOST_MEMORY else str(memory or "100MB"),
    )


def scratch_claim_spec(cluster: Cluster, lookup: Lookup, copies: int) -> Object:
    """Room for that many copies of a member's volume, which may have outgrown the spec."""
    settings = cluster.spec.extensions.restore
    declared = cluster.spec.pxc.volume_spec.persistent_volume_claim or {}
    live = dig(lookup(kinds.CLAIM, names.data_claim(cluster, 0)), "spec")
    sizes = (dig(spec, "resources", "requests", "storage") for spec in (declared, live))
    mebibytes = -(-int(max(parse_quantity(size or "1Mi") for size in sizes)) // 2**20)
    size = canonical_quantity(settings.scratch_size or f"{mebibytes * copies}Mi")
    return compact(
        {
            "accessModes": ["ReadWriteOnce"],
            "storageClassName": settings.scratch_storage_class or declared.get("storageClassName"),
            "resources": {"requests": {"storage": size}},
        }
    )
