"""Runs the cluster_settle module through the shared runner."""

from __future__ import annotations

from ..modules import cluster_settle
from ..plugin_utils.runner import Runner


class ActionModule(Runner):
    module = cluster_settle
