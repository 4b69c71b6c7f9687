"""Runs the cluster_component module through the shared runner."""

from __future__ import annotations

from ..modules import cluster_component
from ..plugin_utils.runner import Runner


class ActionModule(Runner):
    module = cluster_component
