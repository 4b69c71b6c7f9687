"""Runs the k8s_reconcile module through the shared runner."""

from __future__ import annotations

from ..plugin_utils.loading import action_for

ActionModule = action_for("k8s_reconcile")
