"""Changes the TLS Secrets that pods mount, one stage for each round of restarts."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from ..._base import kinds
from ..._base.objects import Object, annotations_of, encode_data, labels_of, secret_data
from ..._base.reasons import Reason
from ..._base.x509 import fingerprint
from ..._core.context import Pass
from ..._core.maintenance import closed_until
from ..._core.workloads import is_rolled_out, is_stopped, live_workload
from ..upgrades.server_images import members_image
from .decisions.ca_rotation import CaStage, WantedSecret, after, next_step, remaining_stages

PAUSE_ADVICE = "Set spec.pause to true and deploy, then set it back and deploy again"


def is_loaded(ctx: Pass) -> bool:
    """Whether no pod runs, or is about to start, with what a TLS Secret held before."""
    return is_stopped(ctx) or all(
        is_rolled_out(ctx, component)
        for component in ("pxc", "proxysql")
        if live_workload(ctx, component) or ctx.pods(component)
    )


def members_start_anyway(ctx: Pass) -> bool:
    """Whether this pass starts a stopped cluster, or gives its members another image."""
    if is_stopped(ctx):
        return ctx.cluster.spec.pxc.size > 0
    return members_image(ctx) not in ("", ctx.cluster.spec.pxc.image)


def has_peers(ctx: Pass) -> bool:
    """Whether a restarted member would have to be accepted by one that keeps running."""
    return len(ctx.pods("pxc")) > 1


def advance(ctx: Pass, goals: Mapping[str, WantedSecret], sources: Mapping[str, Object]) -> bool:
    """Take the steps that are safe now; true when none is left.

    A Secret takes on the labels and annotations of its source along with a new certificate.
    """
    goals = dict(goals)
    while step := next_step(goals):
        if step.stage.needs_previous_loaded and not is_loaded(ctx):
            _report_wait(ctx, goals)
            return False
        for name in step.secrets:
            goal, credentials = goals[name], after(step.stage, goals[name])
            reissued = credentials.certificate != goal.current.certificate
            source = sources[name] if reissued else None
            rewrite(ctx, name, credentials.as_data(), step.stage.purpose, source)
            goals[name] = replace(
                goal, current=credentials, outdated=goal.outdated and not reissued
            )
            if step.stage in (CaStage.RENEW, CaStage.REISSUE):
                serial = fingerprint(credentials.certificate)[:16]
                ctx.event(
                    Reason.CERTIFICATE_ISSUED, f"Secret {name} holds the new certificate {serial}"
                )
    return True


def rewrite(
    ctx: Pass, name: str, data: Mapping[str, bytes], purpose: str, source: Object | None = None
) -> None:
    """Fails if the Secret changed since it was read: the decision rests on what it held."""
    live = ctx.get(kinds.SECRET, name)
    if live is None:
        raise AssertionError(f"Secret {name} is rewritten without having been read")
    metadata = {"resourceVersion": live["metadata"].get("resourceVersion")}
    if source:
        # Percona's operator made the cluster own its Secrets; ours outlive it.
        marks = {"labels": labels_of(source), "annotations": annotations_of(source)}
        metadata |= marks | {"ownerReferences": None}
    patch = {"metadata": metadata, "data": encode_data(data)}
    ctx.assume(live | {"data": encode_data({**secret_data(live), **data})})
    ctx.patch(live, patch, f"updated Secret {name} to {purpose}")


def _report_wait(ctx: Pass, goals: Mapping[str, WantedSecret]) -> None:
    stages = sorted({stage for goal in goals.values() for stage in remaining_stages(goal)})
    held_back = closed_until(ctx) or ctx.cluster.spec.update_strategy == "OnDelete"
    (ctx.warning if held_back else ctx.waiting)(
        Reason.ROTATING_CA,
        f"replacing the certificate authority: once every pod has restarted and is ready, "
        f"they will {stages[0].purpose}",
    )
    ctx.forecast(*(f"restart the pods again to {stage.purpose}" for stage in stages))
