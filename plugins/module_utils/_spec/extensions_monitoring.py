"""`spec.extensions.monitoring`."""

from __future__ import annotations

from datetime import timedelta
from typing import Literal

from . import kubernetes_types as k8s
from .formats import Image, Labels
from .node import Node, setting


class Exporter(Node):
    image: Image = setting(
        "prom/mysqld-exporter:v0.19.0", "Image of mysqld_exporter 0.15 or newer."
    )
    resources: k8s.Resources = setting(
        {"limits": {"cpu": "100m", "memory": "128Mi"}}, "Requests and limits of the exporter."
    )


class Rules(Node):
    enabled: bool = setting(True, "Create a PrometheusRule.")
    max_backup_age: timedelta | None = setting(
        None,
        "Age of the newest scheduled backup at which an alert fires. "
        "Default: the days between backups, at least one, and two hours.",
    )


class Toolbox(Node):
    enabled: bool = setting(False, "Run a pod with a MySQL client that is set up for the cluster.")
    image: Image = setting("", "Its image. Default: that of the members.")
    resources: k8s.Resources = setting(dict, "Its requests and limits.")


class Monitoring(Node):
    enabled: bool = setting(False, "Add an exporter to each member, which restarts them.")
    exporter: Exporter = setting(Exporter, "The exporter's container.")
    monitor: Literal["ServiceMonitor", "PodMonitor"] = setting(
        "ServiceMonitor", "Kind of object that tells Prometheus about the exporters."
    )
    labels: Labels = setting(dict, "Labels by which Prometheus selects the monitor and the rules.")
    rules: Rules = setting(Rules, "Alert rules.")
    toolbox: Toolbox = setting(Toolbox, "A pod for running SQL by hand; works without `enabled`.")
