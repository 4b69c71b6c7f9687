"""Runs the cluster_info module through the shared runner."""

from __future__ import annotations

from ..modules import cluster_info
from ..plugin_utils.runner import Runner


class ActionModule(Runner):
    module = cluster_info
