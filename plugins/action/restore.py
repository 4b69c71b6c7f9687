"""Runs the restore module through the shared runner."""

from __future__ import annotations

from ..modules import restore
from ..plugin_utils.runner import Runner


class ActionModule(Runner):
    module = restore
