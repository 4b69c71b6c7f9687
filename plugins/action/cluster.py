"""Runs the cluster module through the shared runner."""

from __future__ import annotations

from ..modules import cluster
from ..plugin_utils.runner import Runner


class ActionModule(Runner):
    module = cluster
