"""Runs the operator module through the shared runner."""

from __future__ import annotations

from ..modules import operator
from ..plugin_utils.runner import Runner


class ActionModule(Runner):
    module = operator
