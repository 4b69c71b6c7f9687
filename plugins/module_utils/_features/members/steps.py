"""The Galera members: their StatefulSet, and starting, scaling and stopping them safely."""

from __future__ import annotations

from contextlib import nullcontext
from dataclasses import replace

from ..._base import kinds
from ..._base.objects import Object, dig, ordinal_of
from ..._base.reasons import Reason
from ..._core.context import MEMBERS, Pass
from ..._core.decisions.members import newest_position
from ..._core.manifests import names
from ..._core.members import data_claims, members
from ..._core.stateful_sets import apply_workload, changeable_workload
from ..._core.workloads import live_workload
from ..config.trial import ConfigurationTrial
from ..lineage.decisions.histories import Lineage
from ..lineage.founding import insist_on_guard, prepare_start
from ..lineage.keeping import keep_history
from ..lineage.record import read_lineage, write_lineage
from ..pmm.manifests import pmm_warnings
from ..recovery.start_order import clear_the_nodes, first_to_schedule
from ..recovery.steps import recover
from ..restore.hold import fenced_for_restore
from ..tls.steps import is_issued
from .decisions.scaling import safe_replicas
from .guarded_template import guarded_stateful_set
from .rollout import roll_out
from .shutdown import call_off_shutdown, finish_stopping, stopping


def reconcile(ctx: Pass) -> None:
    live = live_workload(ctx, "pxc")
    wanted, current = ctx.cluster.spec.pxc.size, dig(live, "spec", "replicas", default=0)
    if not (ctx.get(kinds.SECRET, names.internal_secret(ctx.cluster)) and is_issued(ctx)):
        ctx.waiting(
            Reason.SECRETS_MISSING, "the members need their passwords and certificates first"
        )
        if live is not None and wanted and current:
            recover(ctx, live)
        return
    starting = wanted and not current and not ctx.pods("pxc")
    if starting:
        insist_on_guard(ctx)
    desired = fenced_for_restore(ctx, guarded_stateful_set(ctx, live))
    if starting:
        prepare_start(ctx, desired)
    elif wanted:
        call_off_shutdown(ctx, midway=not current)
    replicas = desired["spec"]["replicas"] = _replicas(ctx, live, wanted)
    first = first_to_schedule(ctx, replicas)
    if first:
        desired["spec"] |= {"ordinals": {"start": first}, "replicas": replicas - first}
    stops = wanted == 0 and current and not ctx.create_only
    with stopping(ctx) if stops else nullcontext():
        stateful_set = _apply(ctx, desired)
    if replicas != current:
        ctx.forget(MEMBERS)
    if first is not None:
        clear_the_nodes(ctx)
        ctx.waiting(Reason.RECOVERING, "the members that still have a volume start first")
    elif wanted == 0:
        finish_stopping(ctx)
    elif live is not None:
        recover(ctx, stateful_set)
        keep_history(ctx, stateful_set)
        roll_out(ctx, stateful_set)


def _apply(ctx: Pass, desired: Object) -> Object:
    for reason, message in pmm_warnings(ctx.cluster, ctx.get):
        ctx.warning(reason, message)
    live = changeable_workload(ctx, "pxc")
    if live is None:
        return apply_workload(ctx, "pxc", desired)
    trial = ConfigurationTrial(ctx, desired, live)
    applied = apply_workload(ctx, "pxc", trial.stateful_set())
    trial.replace_pods(applied)
    return applied


def _replicas(ctx: Pass, live: Object | None, wanted: int) -> int:
    """How many are to run now. Before a change, the record learns who may hold the newest data."""
    current = dig(live, "spec", "replicas", default=0)
    current += dig(live, "spec", "ordinals", "start", default=0) if current else 0
    found, stored = members(ctx) if wanted and live else [], read_lineage(ctx)
    lineage = stored or Lineage(members=current)
    kept = {ordinal_of(claim) for claim in data_claims(ctx)}
    replicas = safe_replicas(found, lineage, wanted=wanted, current=current, kept=kept)
    if replicas > wanted:
        ctx.waiting(
            Reason.SCALING, f"{replicas} members run until the {wanted} that stay are synced"
        )
    elif replicas < wanted:
        ctx.waiting(Reason.SCALING, f"the cluster grows to {wanted} members once it serves")
    if stored and replicas and replicas != current and (position := newest_position(found)):
        noted = stored.advanced(position, ctx.now)
        write_lineage(ctx, replace(noted, members=max(stored.members, replicas)))
    return replicas
