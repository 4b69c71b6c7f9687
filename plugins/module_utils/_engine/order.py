"""The steps of a pass, in order, each under the role that runs it."""

from __future__ import annotations

from collections.abc import Callable

from .._core.context import Pass
from .._features.accounts import steps as accounts
from .._features.backups import schedules
from .._features.backups import steps as backups
from .._features.binlogs import collector
from .._features.config import steps as config
from .._features.drills import steps as drills
from .._features.health import full_disks
from .._features.members import steps as members
from .._features.monitoring import steps as monitoring
from .._features.proxies import haproxy, proxysql
from .._features.replication import steps as replication
from .._features.restore import steps as restore
from .._features.restore.hold import is_switching
from .._features.tls import steps as tls
from .._features.upgrades import server_images
from .._features.upgrades import steps as upgrades
from .._features.volumes import expansion
from . import pruning

Step = Callable[[Pass], None]


def _collect_binlogs(ctx: Pass) -> None:
    collector.reconcile(ctx, may_upload=not is_switching(ctx))


# Run before the roles, in every pass.
OPENING: list[Step] = [server_images.fit]

ROLES: dict[str, list[Step]] = {
    "restore": [restore.reconcile],
    "config_maps": [config.reconcile],
    "users": [accounts.reconcile],
    "tls": [tls.reconcile],
    "pxc": [
        upgrades.reconcile,
        expansion.reconcile,
        full_disks.reconcile,
        members.reconcile,
        replication.reconcile,
    ],
    "haproxy": [haproxy.reconcile],
    "proxysql": [proxysql.reconcile],
    "backups": [backups.reconcile, schedules.reconcile, _collect_binlogs, drills.reconcile],
    "monitoring": [monitoring.reconcile],
}

# Run after the roles, in a pass that has them all.
CLOSING: list[Step] = [pruning.reconcile]

# Run while the cluster is being deleted, before its finalizers are served.
FINALIZERS: list[Step] = [expansion.finalize, restore.finalize, backups.finalize, *CLOSING]
