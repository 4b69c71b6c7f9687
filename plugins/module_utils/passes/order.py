"""The steps of a pass, in order, each under the role that runs it."""

from __future__ import annotations

from collections.abc import Callable

from ..components import (
    backups,
    config_maps,
    drills,
    full_disks,
    haproxy,
    monitoring,
    pitr,
    proxysql,
    pruning,
    pxc,
    replication,
    restore,
    schedules,
    server_images,
    tls,
    users,
    versions,
    volumes,
)
from .context import Pass

Step = Callable[[Pass], None]

# Run before the roles, in every pass.
OPENING: list[Step] = [server_images.fit]

ROLES: dict[str, list[Step]] = {
    "restore": [restore.reconcile],
    "config_maps": [config_maps.reconcile],
    "users": [users.reconcile],
    "tls": [tls.reconcile],
    "pxc": [
        versions.reconcile,
        volumes.reconcile,
        full_disks.reconcile,
        pxc.reconcile,
        replication.reconcile,
    ],
    "haproxy": [haproxy.reconcile],
    "proxysql": [proxysql.reconcile],
    "backups": [backups.reconcile, schedules.reconcile, pitr.reconcile, drills.reconcile],
    "monitoring": [monitoring.reconcile],
}

# Run after the roles, in a pass that has them all.
CLOSING: list[Step] = [pruning.reconcile]

# Run while the cluster is being deleted, before its finalizers are served.
FINALIZERS: list[Step] = [volumes.finalize, restore.finalize, backups.finalize, *CLOSING]
