"""Configuration files and hook scripts."""

from __future__ import annotations

from ..._base import kinds, state_keys
from ..._core.context import Pass
from ..._core.decisions.ownership import is_labelled_for
from ..._core.manifests import names
from ..._spec.node import updated
from .manifests import trial
from .manifests.config_maps import config_map_names, config_maps
from .trial import configuration_in_force, is_proven, is_untried


def reconcile(ctx: Pass) -> None:
    cluster, syncs, candidates = ctx.cluster, _syncs_commits(ctx), []
    if is_untried(ctx) and not is_proven(ctx):
        candidates = [trial.candidate(cluster, syncs=syncs)]
        members = updated(cluster.spec.pxc, configuration=configuration_in_force(ctx))
        cluster = updated(cluster, spec=updated(cluster.spec, pxc=members))
    wanted = config_maps(cluster, syncs=syncs) + candidates
    for config_map in wanted:
        ctx.apply(config_map)
    present = [ctx.get(kinds.CONFIG_MAP, name) for name in config_map_names(cluster)]
    ctx.prune([*present, *ctx.find(kinds.CONFIG_MAP, trial.COMPONENT)], wanted)


def _syncs_commits(ctx: Pass) -> bool:
    """An adopted cluster keeps Percona's setting, and a tuning ConfigMap of the user's stays."""
    live = ctx.get(kinds.CONFIG_MAP, names.auto_tune_config(ctx.cluster))
    if live and not (ctx.owns(live) or is_labelled_for(live, ctx.name)):
        return False
    return "fast" in (ctx.recall(state_keys.TIMINGS), ctx.cluster.spec.extensions.timings)
