"""Runs the object_hash module through the shared runner."""

from __future__ import annotations

from ..modules import object_hash
from ..plugin_utils.runner import Runner


class ActionModule(Runner):
    module = object_hash
