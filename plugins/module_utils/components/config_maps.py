"""Configuration files and hook scripts."""

from __future__ import annotations

from .. import kinds
from ..manifests.config_maps import config_map_names, config_maps
from ..passes.context import Pass


def reconcile(ctx: Pass) -> None:
    wanted = config_maps(ctx.cluster)
    for config_map in wanted:
        ctx.apply(config_map)
    ctx.prune([ctx.get(kinds.CONFIG_MAP, name) for name in config_map_names(ctx.cluster)], wanted)
