"""Configuration files and hook scripts."""

from __future__ import annotations

from .. import kinds
from ..manifests import names
from ..manifests.config_maps import config_map_names, config_maps
from ..manifests.workload import pod_settings
from ..passes.context import Pass


def reconcile(ctx: Pass) -> None:
    wanted = config_maps(ctx.cluster)
    for config_map in wanted:
        ctx.apply(config_map)
    ctx.prune([ctx.get(kinds.CONFIG_MAP, name) for name in config_map_names(ctx.cluster)], wanted)
    for component in filter(None, ("pxc", ctx.cluster.proxy)):
        name = names.workload(ctx.cluster, component)
        if pod_settings(ctx.cluster, component).configuration and ctx.get(kinds.SECRET, name):
            ctx.warning(
                "ConfigurationOverridden",
                f"the pods read Secret {name} in place of spec.{component}.configuration",
            )
