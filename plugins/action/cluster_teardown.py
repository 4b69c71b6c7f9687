"""Runs the cluster_teardown module through the shared runner."""

from __future__ import annotations

from ..modules import cluster_teardown
from ..plugin_utils.runner import Runner


class ActionModule(Runner):
    module = cluster_teardown
