"""Runs the cluster_render module through the shared runner."""

from __future__ import annotations

from ..modules import cluster_render
from ..plugin_utils.runner import Runner


class ActionModule(Runner):
    module = cluster_render
