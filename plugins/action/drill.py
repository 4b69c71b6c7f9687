"""Runs the drill module through the shared runner."""

from __future__ import annotations

from ..modules import drill
from ..plugin_utils.runner import Runner


class ActionModule(Runner):
    module = drill
