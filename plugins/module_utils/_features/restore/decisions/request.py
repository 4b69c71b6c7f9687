"""Whether a Restore can be carried out, and from where."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Collection
from datetime import datetime

from ...._base.errors import PxcError
from ...._base.objects import Object, annotations_of, dig, is_terminating, name_of
from ...._base.requests import SUCCEEDED, state_of
from ...._spec.cluster import Cluster
from ...._spec.restore import (
    ACCEPT_DAMAGE,
    UNSAFE_PITR,
    BackupSource,
    PointInTime,
    RestoreSpec,
    parse_restore,
)
from ...._spec.shapes import to_json
from ...backups.manifests.binlog_folder import binlogs_after
from ...backups.manifests.storage import cloud_destination, parse_destination
from ...backups.manifests.templates import storage_source
from ...binlogs.decisions.gaps import gap_objection, has_gap, target_time
from ...binlogs.decisions.gtids import parse_gtids
from ..manifests.plan import Plan, object_name

_HEADLESS = "percona.com/headless-service"
_LONGEST_NAME = 63
_PLACE = ("destination", "storageName", "storage_type", "verifyTLS", "s3", "azure")


def fingerprint(restore: Object) -> str:
    """The same for a Restore that is deleted and then applied again from the same document."""
    request = json.dumps([name_of(restore), restore.get("spec")], sort_keys=True)
    return hashlib.sha256(request.encode()).hexdigest()[:16]


def plan_restore(cluster: Cluster, resource: Object, backups: Collection[Object]) -> Plan:
    """Raises PxcError with the reason for a refusal. `backups` are those of the namespace."""
    spec, name = parse_restore(resource).spec, name_of(resource)
    _check_cluster(cluster)
    if (excess := len(object_name("restore-job", name, cluster.name)) - _LONGEST_NAME) > 0:
        raise PxcError(f"metadata.name may have at most {len(name) - excess} characters")
    status = _backup_status(spec, backups)
    source = _source(cluster, spec.backup_source, status)
    storage = cluster.spec.backup.storages.get(source.get("storageName", ""))
    options = spec.container_options or (storage.container_options if storage else None)
    despite_gaps = UNSAFE_PITR in annotations_of(resource)
    target = binlogs = None
    known = ({"status": status}, *stored_at(source, backups))
    if spec.pitr:
        target = {"type": spec.pitr.type, "date": spec.pitr.date, "gtid": spec.pitr.gtid}
        _check_gtid(spec.pitr)
        store = _binlogs(cluster, spec.pitr, source["storage_type"])
        binlogs = binlogs_after(source["destination"], store)
        for backup in known:
            _check_reach(backup, target, despite_gaps=despite_gaps)
    return Plan(
        name=name,
        uid=dig(resource, "metadata", "uid", default=""),
        source=source,
        backup=spec.backup_name,
        options=to_json(options),
        resources=spec.resources,
        headless=annotations_of(resource).get(_HEADLESS) == "true",
        target=target,
        binlogs=binlogs,
        despite_gaps=despite_gaps,
        despite_damage=ACCEPT_DAMAGE in annotations_of(resource),
        # A gap that is known here lies after the target, and its mark would not say so.
        check_gap_mark=bool(target) and not despite_gaps and not any(map(has_gap, known)),
    )


def stored_at(source: Object, backups: Collection[Object]) -> list[Object]:
    return [b for b in backups if dig(b, "status", "destination") == source["destination"]]


def collects_into(own: Object | None, binlogs: Object | None) -> bool:
    """Whether these are the binlogs that the cluster's own collector writes."""
    if own is None or binlogs is None:
        return False
    places = (("s3", "bucket"), ("azure", "container"))
    return all(
        dig(own, *place, default="").strip("/") == dig(binlogs, *place, default="").strip("/")
        for place in places
    )


def _check_gtid(pitr: PointInTime) -> None:
    try:
        runs = [run for runs in parse_gtids(pitr.gtid).values() for run in runs]
    except ValueError:
        runs = []
    forms = "UUID:NUMBER on MySQL, or DOMAIN-SERVER-NUMBER on MariaDB"
    if pitr.type == "transaction" and (len(runs) != 1 or runs[0][0] != runs[0][1]):
        raise PxcError(f"spec.pitr.gtid: {pitr.gtid!r} is not one GTID, which is {forms}")
    if pitr.type == "skip" and not runs:
        raise PxcError(f"spec.pitr.gtid: {pitr.gtid!r} is not a list of GTIDs, each {forms}")


def _check_cluster(cluster: Cluster) -> None:
    if cluster.spec.pxc.volume_spec.persistent_volume_claim is None:
        raise PxcError("a restore needs spec.pxc.volumeSpec.persistentVolumeClaim in the cluster")
    stopped = ("pxc", cluster.proxy, "backups" if cluster.spec.backup.pitr.enabled else None)
    for part in filter(None, stopped):
        if getattr(cluster.spec.extensions.strategies, part) != "manage":
            raise PxcError(f"a restore stops pods: set spec.extensions.strategies.{part} to manage")


def _backup_status(spec: RestoreSpec, backups: Collection[Object]) -> Object:
    if spec.backup_source:
        return dict(to_json(spec.backup_source))
    backup = next((entry for entry in backups if name_of(entry) == spec.backup_name), None)
    if backup is None or is_terminating(backup):
        raise PxcError(f"spec.backupName: there is no backup {spec.backup_name}")
    if state_of(backup) != SUCCEEDED:
        state = state_of(backup) or "not started"
        raise PxcError(f"spec.backupName: backup {spec.backup_name} is {state}, not {SUCCEEDED}")
    return dict(backup["status"])


def _source(cluster: Cluster, given: BackupSource | None, status: Object) -> Object:
    kind = parse_destination(status.get("destination", "")).storage_type
    if given and given.storage_type not in (None, kind):
        raise PxcError(f"spec.backupSource.storage_type is not that of {given.destination}")
    recorded = {key: status[key] for key in _PLACE if status.get(key) is not None}
    source = _named_storage(cluster, status.get("storageName", "")) | recorded
    if kind != "filesystem" and not source.get(kind):
        raise PxcError(
            f"{source['destination']} needs spec.backupSource.{kind}, "
            f"or a storageName that names such a storage of cluster {cluster.name}"
        )
    _check_credentials(source, kind, "spec.backupSource")
    source["storage_type"] = kind
    # As for Percona's operator, a container and its prefix overrule those of the destination.
    container = given.azure.container.strip("/") if given and given.azure else ""
    inside = source["destination"].startswith(f"azure://{container}/")
    if kind == "azure" and container and not inside:
        name = source["destination"].rpartition("/")[2]
        source["destination"] = str(cloud_destination(source, name))
    return source


def _named_storage(cluster: Cluster, name: str) -> Object:
    storage = cluster.spec.backup.storages.get(name)
    return storage_source(storage) if storage else {}


def _check_credentials(source: Object, kind: str, path: str) -> None:
    if kind == "azure" and not dig(source, kind, "credentialsSecret"):
        raise PxcError(f"{path}.azure.credentialsSecret is required")


def _binlogs(cluster: Cluster, pitr: PointInTime, kind: str) -> Object:
    if kind == "filesystem":
        raise PxcError("spec.pitr needs a backup in S3 or Azure, not one on a claim")
    given = pitr.backup_source or BackupSource()
    name = given.storage_name if pitr.backup_source else cluster.spec.backup.pitr.storage_name
    stated = {"s3": given.s3, "azure": given.azure, "verifyTLS": given.verify_tls}
    binlogs = _named_storage(cluster, name)
    binlogs |= {key: to_json(value) for key, value in stated.items() if value is not None}
    holder = dig(binlogs, kind, "bucket" if kind == "s3" else "container")
    if not holder or given.storage_type not in (None, kind):
        raise PxcError(
            f"spec.pitr.backupSource must name the storage that has the binlogs, "
            f"which like the backup's must be of type {kind}"
        )
    _check_credentials(binlogs, kind, "spec.pitr.backupSource")
    return {"storage_type": kind, kind: binlogs[kind], "verifyTLS": binlogs.get("verifyTLS")}


def _check_reach(backup: Object, target: Object, *, despite_gaps: bool) -> None:
    wanted, completed = target_time(target), dig(backup, "status", "completed")
    try:
        if wanted and completed and wanted < datetime.fromisoformat(completed):
            raise PxcError(
                f"spec.pitr.date is before the backup's end at {completed}: use an earlier one"
            )
        objection = "" if despite_gaps else gap_objection(backup, target)
    except (ValueError, TypeError):
        raise PxcError("spec.backupSource holds a time unlike 2025-12-31T23:59:00Z") from None
    if objection:
        raise PxcError(objection)
