"""Stops the cluster to switch TLS on or off, and lets it start again in the new mode."""

from __future__ import annotations

from ..._base import kinds, state_keys
from ..._base.objects import dig
from ..._base.reasons import Reason
from ..._core.context import Pass
from ..._core.decisions.conditions import set_condition
from ..._core.decisions.tls_mode import Mode, mode_in_force, wanted_mode
from ..._core.manifests.volumes import has_ephemeral_data
from ..._core.workloads import is_stopped, live_workload
from ..._spec.problems import Problem, invalid_cluster
from .decisions.origin import Origin, managed_requests
from .manifests import certificate_requests

_HOLDER = "tls"


def switch_mode(ctx: Pass) -> None:
    in_force = mode_in_force(ctx.status)
    wanted = wanted_mode(
        in_force,
        enabled=ctx.declared.spec.tls.enabled,
        has_leftovers=in_force is None and _has_leftovers(ctx),
    )
    mode, verb = in_force or wanted, "on" if wanted is Mode.ENABLED else "off"
    if mode is not wanted and is_stopped(ctx):
        mode = wanted
        ctx.event(Reason.TLS_SWITCHED, f"TLS was switched {verb}")
    ctx.remember(state_keys.TLS_MODE, mode.value)
    if mode is not wanted:
        _require_managed_pods(ctx)
        _require_lasting_data(ctx)
        ctx.hold(_HOLDER)
        ctx.waiting(Reason.SWITCHING_TLS, f"stopping the whole cluster to switch TLS {verb}")
        ctx.forecast(f"stop all members, then start them with TLS {verb}")
    shown = Mode.ENABLED if mode is Mode.ENABLED else Mode.DISABLED
    set_condition(ctx.status, "tls", shown.value, now=ctx.now)
    if mode is Mode.DISABLED:
        _warn_of_mounted_secrets(ctx)


def resume(ctx: Pass) -> None:
    """To be called once the Secrets of the mode in force exist."""
    if ctx.cluster.spec.tls.enabled == ctx.declared.spec.tls.enabled:
        ctx.release(_HOLDER)


def _require_managed_pods(ctx: Pass) -> None:
    for component in filter(None, ("pxc", ctx.declared.proxy)):
        if getattr(ctx.declared.spec.extensions.strategies, component) != "manage":
            path = f"spec.extensions.strategies.{component}"
            reason = "must be manage while TLS is switched, because every pod has to stop"
            raise invalid_cluster(ctx.name, Problem(path, reason))


def _require_lasting_data(ctx: Pass) -> None:
    pod_spec = dig(live_workload(ctx, "pxc"), "spec", "template", "spec", default={})
    if has_ephemeral_data(pod_spec) and not ctx.declared.spec.pause:
        reason = (
            "changing it stops every member, and their data is in an emptyDir. "
            "To give the data up, set spec.pause until the members have stopped"
        )
        raise invalid_cluster(ctx.name, Problem("spec.tls.enabled", reason))


def _has_leftovers(ctx: Pass) -> bool:
    """Whether an earlier cluster of this name left certificates that a new one would mount."""
    if ctx.declared.spec.tls.enabled or live_workload(ctx, "pxc"):
        return False
    return any(
        origin is not Origin.MISSING for origin in managed_requests(ctx.declared, ctx.get).values()
    )


def _warn_of_mounted_secrets(ctx: Pass) -> None:
    for request in certificate_requests(ctx.cluster):
        if ctx.get(kinds.SECRET, request.secret):
            ctx.warning(
                Reason.TLS_STILL_IN_USE,
                f"TLS is off in the spec, but members use it as Secret {request.secret} exists",
            )
