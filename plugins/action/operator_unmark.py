"""Runs the operator_unmark module through the shared runner."""

from __future__ import annotations

from ..modules import operator_unmark
from ..plugin_utils.runner import Runner


class ActionModule(Runner):
    module = operator_unmark
