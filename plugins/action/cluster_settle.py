"""Runs the cluster_settle module through the shared runner."""

from __future__ import annotations

from ..plugin_utils.loading import action_for

ActionModule = action_for("cluster_settle")
