"""The Galera members: their StatefulSet, and starting, scaling and stopping them safely."""

from __future__ import annotations

from dataclasses import replace

from .. import kinds
from ..manifests import names, pxc
from ..objects import dig, is_ready, is_terminating, name_of, ordinal_of
from ..passes.context import Pass
from ..passes.health import live_workload
from ..passes.members import ask_members, claimed_ordinals, data_claims, is_waiting, members
from ..procedures.members import Phase
from ..procedures.pod_trouble import trouble_of
from ..procedures.scaling import safe_replicas
from . import users_declared
from .history import History, forget_history, read_history, write_history
from .recovery import RECOVERING, keep_history, recover
from .rollout import roll_out
from .tls import is_issued
from .workload import apply_workload


def reconcile(ctx: Pass) -> None:
    live = live_workload(ctx, "pxc")
    wanted, current = ctx.cluster.spec.pxc.size, dig(live, "spec", "replicas", default=0)
    if wanted == 0 and current:
        record_last_position(ctx)
    elif wanted and not current and not ctx.pods("pxc"):
        _prepare_start(ctx)
    if not (ctx.get(kinds.SECRET, names.internal_secret(ctx.cluster)) and is_issued(ctx)):
        ctx.waiting("SecretsMissing", "the members need their passwords and certificates first")
        if live is not None and wanted:
            recover(ctx, live)
        return
    desired = pxc.stateful_set(ctx.cluster, ctx.get)
    history = read_history(ctx)
    replicas = desired["spec"]["replicas"] = safe_replicas(
        members(ctx) if wanted and live else [],
        wanted=wanted,
        current=current,
        recorded=history.members if history else current,
        claimed=claimed_ordinals(ctx),
    )
    if replicas > wanted:
        ctx.waiting("Scaling", f"{replicas} members run until the {wanted} that stay are synced")
    first = _first_to_schedule(ctx, replicas)
    if first:
        desired["spec"] |= {"ordinals": {"start": first}, "replicas": replicas - first}
    stateful_set = apply_workload(ctx, "pxc", desired)
    if replicas != current:
        ctx.shared.pop("members", None)
    if first:
        ctx.waiting(RECOVERING, "the members that still have a volume start first")
    elif wanted == 0:
        finish_stopping(ctx)
    elif live is not None:
        recover(ctx, stateful_set)
        roll_out(ctx, stateful_set)
        keep_history(ctx)


def record_last_position(ctx: Pass) -> None:
    """Before a stop, so that an older copy of the data cannot start the cluster unnoticed."""
    found = ask_members(ctx)
    reached = [m.position for m in found if m.position and m.phase == Phase.SYNCED]
    if reached:
        history = read_history(ctx) or History(members=len(found))
        write_history(ctx, replace(history, position=min(reached), choice=None))


def finish_stopping(ctx: Pass) -> None:
    """The StatefulSet stops members from the last to the first, but stalls on unready ones."""
    for pod in ctx.pods("pxc"):
        # The script that waits for a recovery ignores SIGTERM, and has nothing to save.
        if is_terminating(pod) and is_waiting(ctx, pod):
            ctx.delete(pod, why="it only waits for a recovery", grace_seconds=1)
    pods = ctx.pods("pxc")
    if pods and not is_ready(pods[-1]):
        ctx.delete(pods[-1], why="the cluster is stopping")


def _first_to_schedule(ctx: Pass, replicas: int) -> int:
    """Past members that lost their claims: a new one could take the node of another's volume."""
    pods = {ordinal_of(pod): pod for pod in ctx.pods("pxc")}
    if replicas < 2 or 0 in pods or ctx.create_only:
        return 0
    holders = {ordinal for ordinal in claimed_ordinals(ctx) if ordinal < replicas}
    unplaced = [ordinal for ordinal in holders if not dig(pods.get(ordinal), "spec", "nodeName")]
    troubled = any(trouble_of(pod, ctx.now) for pod in pods.values())
    return min(holders) if unplaced and not troubled else 0


def _prepare_start(ctx: Pass) -> None:
    """Tell a new cluster from a stopped one, before a member with an empty volume can start."""
    volume = ctx.cluster.spec.pxc.volume_spec
    if volume.persistent_volume_claim is None:
        if volume.host_path is None:
            _forget_data(ctx)
        return
    claimed = claimed_ordinals(ctx)
    if not data_claims(ctx):
        _forget_data(ctx)
    elif claimed - {0}:
        write_history(ctx, read_history(ctx) or History(members=max(claimed) + 1))
        first = [claim for claim in data_claims(ctx) if name_of(claim).endswith("-0")]
        lost = 0 not in claimed or is_terminating(first[0])
        if lost and not ctx.cluster.spec.extensions.founding_guard:
            ctx.remember("foundingGuard", True)
            ctx.event("VolumeLost", "the first member's volume is gone, so the guard is now on")


def _forget_data(ctx: Pass) -> None:
    users_declared.forget_applied(ctx)
    forget_history(ctx)
