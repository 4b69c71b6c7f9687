"""`spec.extensions`: everything that Percona's operator does not have."""

from __future__ import annotations

from datetime import timedelta
from typing import Literal

from . import kubernetes_types as k8s
from .extensions_monitoring import Monitoring
from .extensions_restore import Drills, RestoreSettings
from .formats import Cron, Image, Name, PullPolicy, Size, TimeZone
from .node import REQUIRED, Node, setting

Timings = Literal["fast", "percona"]
Strategy = Literal["manage", "init", "ignore"]


class Strategies(Node):
    config_maps: Strategy = setting("manage", "The ConfigMaps.")
    users: Strategy = setting("manage", "Passwords and accounts.")
    tls: Strategy = setting("manage", "Certificates and issuers.")
    pxc: Strategy = setting("manage", "The members.")
    haproxy: Strategy = setting("manage", "HAProxy.")
    proxysql: Strategy = setting("manage", "ProxySQL.")
    backups: Strategy = setting("manage", "Backups, schedules and the binlog collector.")
    monitoring: Strategy = setting("manage", "Monitors, alert rules and the toolbox.")


class MaintenanceWindow(Node):
    schedule: Cron = setting(REQUIRED, "When the window opens.")
    duration: timedelta = setting(REQUIRED, "How long it stays open.")
    time_zone: TimeZone = setting("UTC", "Time zone of the schedule.")


class Recovery(Node):
    bootstrap_from: Name = setting("", "Pod to restart the cluster from after a full crash.")
    accept_data_loss: bool = setting(False, "Do so even if another member may have newer data.")


class VolumeGrowth(Node):
    threshold_percent: int = setting(80, "Use at which the claims grow.", minimum=1, maximum=99)
    step: Size = setting(REQUIRED, "How much they grow each time.")
    max: Size = setting(REQUIRED, "Size that they never grow beyond.")


class SchedulerPods(Node):
    image: Image = setting("python:3.13-slim", "Any image with Python 3.11 or newer as `python3`.")
    image_pull_policy: PullPolicy = setting("IfNotPresent", "When the image is pulled.")
    resources: k8s.Resources = setting(
        lambda: {"requests": {"cpu": "10m", "memory": "32Mi"}}, "Requests and limits of the pods."
    )


class Extensions(Node):
    timings: Timings = setting(
        "fast",
        "Defaults of probes and proxy checks. A cluster taken over from Percona's operator "
        "defaults to `percona`, so that nothing restarts.",
    )
    suspend: bool = setting(False, "Change nothing, and leave the pods running.")
    strategies: Strategies = setting(
        Strategies, "For each part: keep it as specified, only create it, or leave it alone."
    )
    maintenance_windows: list[MaintenanceWindow] = setting(
        list, "When members may be restarted for an update. None: at any time."
    )
    recovery: Recovery = setting(Recovery, "Your decision when crash recovery cannot make one.")
    founding_guard: bool = setting(
        True,
        "Keep a member with empty or older data from starting the cluster. "
        "With `percona` timings it comes, by default, with the members' next restart.",
    )
    ca_rotation: str = setting(
        "", "Any text, such as a date. Each new value replaces the certificate authority."
    )
    volume_growth: VolumeGrowth | None = setting(None, "Grow the members' claims as they fill.")
    scheduler: SchedulerPods = setting(SchedulerPods, "The pods that run backup schedules.")
    restore: RestoreSettings = setting(RestoreSettings, "Scratch space and patience of restores.")
    drills: Drills = setting(Drills, "Trial restores, which prove that backups can be restored.")
    monitoring: Monitoring = setting(Monitoring, "Metrics and alerts for Prometheus.")
