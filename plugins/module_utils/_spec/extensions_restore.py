"""`spec.extensions.restore` and `spec.extensions.drills`."""

from __future__ import annotations

from datetime import timedelta

from . import kubernetes_types as k8s
from .formats import Cron, Name, Size
from .node import Node, setting


class RestoreSettings(Node):
    scratch_size: Size = setting(
        "",
        "Size of the temporary claim of a restore or a drill. "
        "Default: twice a member's claim for a restore, and once for a drill.",
    )
    scratch_storage_class: Name = setting("", "Its StorageClass. Default: that of the members.")
    start_timeout: timedelta = setting(
        timedelta(minutes=30), "How long the first member may take to start on restored data."
    )


class Drills(Node):
    schedule: Cron = setting("", "When the newest backup is restored on trial. Default: never.")
    storage_name: str = setting("", "Scheduled drills take only backups of this storage.")
    query: str = setting(
        "", "SQL to run on the restored data. It fails the drill if it gives no row, 0 or NULL."
    )
    timeout: timedelta = setting(timedelta(hours=12), "How long a drill may take.")
    resources: k8s.Resources = setting(dict, "Requests and limits of a drill's containers.")
