"""Runs the k8s_reconcile module through the shared runner."""

from __future__ import annotations

from ..modules import k8s_reconcile
from ..plugin_utils.runner import Runner


class ActionModule(Runner):
    module = k8s_reconcile
