"""The empty object beside a backup that says: the binlogs after it have a gap.

Percona's operator 1.19 writes and reads the same object. It reaches a restore that has no Backup
to look at, as in another cluster.
"""

from __future__ import annotations

from collections.abc import Sequence
from urllib.parse import quote

from ...._base import kinds
from ...._base.objects import Object, dig, uid_of
from ...._core.manifests.job_pods import backup_container, job_pod
from ...._core.manifests.labels import cluster_labels
from ...._core.manifests.parts import compact, literal, manifest
from ...._spec.cluster import Cluster
from ...._spec.restore import UNSAFE_PITR
from ...backups.manifests.setup import CONTAINER
from ...backups.manifests.storage import (
    ca_bundle,
    merged_env,
    options_env,
    parse_destination,
    storage_env,
    verify_tls_env,
)
from .store_requests import ASK

_SUFFIX = ".pitr-not-ready"

READ = (
    ASK
    + f"""ask GET "$1"
advice='annotate the Restore with {UNSAFE_PITR} to do without'
[[ $status != 200 ]] || fail "the binlogs after this backup have a gap (its {_SUFFIX} object" \\
  "says so). Choose a later backup, or $advice the missing transactions"
[[ $status == 404 ]] ||
  fail "cannot look for the backup's {_SUFFIX} object ($(refusal)); $advice that check"
"""
)

WRITE = (
    ASK
    + """for path; do
  ask PUT "$path"
  [[ $status == 20[01] ]] || fail "cannot write $path ($(refusal))"
done
"""
)


def mark_path(destination: str) -> str:
    place = parse_destination(destination)
    return quote(f"/{place.holder}/{place.path}{_SUFFIX}")


def gap_check(
    cluster: Cluster, source: Object, options: Object | None, resources: Object
) -> Object:
    """A container that fails unless the store says that the backup has no mark."""
    container = _container(cluster, READ, [source], options, resources)
    return container | {"name": "gap-check"}


def marking_job(cluster: Cluster, backups: Sequence[Object]) -> Object:
    """For Backups in one store. It is named after the last of them."""
    sources = [backup["status"] for backup in backups]
    storage = cluster.spec.backup.storages.get(sources[-1].get("storageName", ""))
    options = dig(backups[-1], "spec", "containerOptions")
    container = _container(cluster, WRITE, sources, options, storage.resources if storage else {})
    pod = job_pod(cluster) | {"containers": [container], "volumes": ca_bundle(sources[-1])[0]}
    labels = (storage.labels if storage else {}) | cluster_labels(cluster)
    metadata = compact({"labels": labels, "annotations": cluster.spec.pxc.annotations})
    spec = {"backoffLimit": 4, "template": {"metadata": metadata, "spec": compact(pod)}}
    return manifest(cluster, kinds.JOB, f"pitr-gap-{uid_of(backups[-1])}", labels, spec=spec)


def _container(
    cluster: Cluster,
    script: str,
    sources: Sequence[Object],
    options: Object | None,
    resources: Object,
) -> Object:
    source, paths = sources[-1], [mark_path(each["destination"]) for each in sources]
    fields = {
        "name": CONTAINER,
        "command": ["bash", "-c", literal(script), "gap-mark", *paths],
        "env": merged_env(verify_tls_env(source), storage_env(source), options_env(options)),
        "volumeMounts": ca_bundle(source)[1],
    }
    return compact(backup_container(cluster, resources) | fields)
