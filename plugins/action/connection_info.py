"""Runs the connection_info module through the shared runner."""

from __future__ import annotations

from ..plugin_utils.loading import action_for

ActionModule = action_for("connection_info")
