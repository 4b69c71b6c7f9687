"""A component's StatefulSet with its Services and its disruption budget."""

from __future__ import annotations

from collections.abc import Collection

from .. import kinds
from ..manifests.disruption_budget import disruption_budget
from ..manifests.pmm import API_KEY, TOKEN, pmm_credential
from ..manifests.services import MEMBER_SERVICE, services, with_ignored_metadata
from ..objects import Object, is_terminating, name_of
from ..passes.context import Pass
from ..passes.health import live_workload
from ..procedures.claim_templates import kept_templates
from ..spec.problems import SpecError


def apply_workload(ctx: Pass, component: str, stateful_set: Object) -> Object:
    """Returns the StatefulSet as it now is."""
    live = live_workload(ctx, component)
    if live is not None and not ctx.create_only and not is_terminating(live):
        stateful_set = _with_live_claim_templates(ctx, component, stateful_set, live)
    # Pods find each other through the Services, so these come first.
    apply_services(ctx, component)
    applied = ctx.apply(stateful_set)
    if not is_terminating(applied):
        ctx.apply(disruption_budget(ctx.cluster, component), owner=applied)
    if component == "pxc" and ctx.cluster.spec.pmm.enabled:
        _check_pmm_credential(ctx)
    return applied


def apply_services(ctx: Pass, component: str) -> None:
    # By the declared size, so that a pause or a restore costs no member its address.
    wanted = services(ctx.declared, component)
    for service in wanted:
        live = ctx.get(kinds.SERVICE, name_of(service))
        ctx.apply(with_ignored_metadata(ctx.cluster, service, live))
    _prune_services(ctx, component, wanted)


def remove_workload(ctx: Pass, component: str) -> None:
    """For a proxy that is switched off. Its budget goes with the StatefulSet; its claims stay."""
    _prune_services(ctx, component, [])
    ctx.prune([live_workload(ctx, component)])


def _prune_services(ctx: Pass, component: str, wanted: Collection[Object]) -> None:
    found = ctx.find(kinds.SERVICE, MEMBER_SERVICE if component == "pxc" else component)
    ctx.prune(found, wanted)


def _with_live_claim_templates(ctx: Pass, component: str, desired: Object, live: Object) -> Object:
    if not ctx.owns(live) and live["spec"]["selector"] != desired["spec"]["selector"]:
        # A stranger's, which applying reports by name.
        return desired
    kept = kept_templates(component, desired, live)
    if kept.refused:
        raise SpecError(f"{kinds.CLUSTER.kind} {ctx.name}", kept.refused)
    if kept.unapplied:
        ctx.warning(
            "ClaimTemplateKept",
            f"{', '.join(kept.unapplied)}: not applied, since Kubernetes does not let the claim "
            f"templates of StatefulSet {name_of(live)} change",
        )
    if not kept.templates:
        return desired
    return desired | {"spec": desired["spec"] | {"volumeClaimTemplates": kept.templates}}


def _check_pmm_credential(ctx: Pass) -> None:
    if pmm_credential(ctx.cluster, ctx.get) is None:
        ctx.warning(
            "PMMCredentialsMissing",
            f"spec.pmm is enabled, but no client runs until Secret {ctx.cluster.spec.secrets_name} "
            f"has {TOKEN} (PMM 3) or {API_KEY} (PMM 2)",
        )
