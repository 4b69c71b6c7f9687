"""Runs the backup module through the shared runner."""

from __future__ import annotations

from ..modules import backup
from ..plugin_utils.runner import Runner


class ActionModule(Runner):
    module = backup
