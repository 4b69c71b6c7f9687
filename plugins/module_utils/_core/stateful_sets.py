"""A component's StatefulSet with its Services and its disruption budget."""

from __future__ import annotations

from collections.abc import Collection

from .._base import kinds
from .._base.objects import Object, describe, is_terminating, name_of, ordinal_of
from .._base.reasons import Reason
from .._spec.problems import invalid_cluster
from .context import Pass
from .decisions.claim_templates import kept_templates
from .decisions.pod_trouble import PodProblem, trouble_of
from .maintenance import closed_until
from .manifests.ineffective import ineffective_settings
from .manifests.services import MEMBER_SERVICE, fixed_setting, services, with_ignored_metadata
from .manifests.workload import disruption_budget
from .members import is_outdated
from .workloads import is_observed, live_workload


def apply_workload(ctx: Pass, component: str, stateful_set: Object) -> Object:
    """Returns the StatefulSet as it now is."""
    for reason, message in ineffective_settings(ctx.cluster, component, stateful_set, ctx.get):
        ctx.warning(reason, message)
    if live := changeable_workload(ctx, component):
        kept = _kept_claim_templates(ctx, component, stateful_set, live)
        spec = stateful_set["spec"] | kept | _postponed_restarts(ctx, component, stateful_set)
        stateful_set = stateful_set | {"spec": spec}
    # Pods find each other through the Services, so these come first.
    apply_services(ctx, component)
    applied = ctx.apply(stateful_set)
    if not is_terminating(applied):
        ctx.apply(disruption_budget(ctx.cluster, component), owner=applied)
    if component != "pxc" and is_observed(applied):
        # Kubernetes' rolling update never replaces a pod that is not Ready.
        for pod in _broken_pods(ctx, component):
            ctx.delete(pod, why="it cannot start, and the spec has changed since")
    return applied


def changeable_workload(ctx: Pass, component: str) -> Object | None:
    live = live_workload(ctx, component)
    return None if live is None or ctx.create_only or is_terminating(live) else live


def apply_services(ctx: Pass, component: str) -> None:
    # By the declared size, so that a pause or a restore costs no member its address.
    wanted = services(ctx.declared, component)
    for service in wanted:
        live = ctx.get(kinds.SERVICE, name_of(service))
        if live and ctx.owns(live) and (setting := fixed_setting(service, live)):
            ctx.warning(
                Reason.SERVICE_KEPT,
                f"{describe(live)} is left as it is, since {setting} cannot change. "
                "Delete it to have it made again, with a new address",
            )
        else:
            ctx.apply(with_ignored_metadata(ctx.cluster, service, live))
    _prune_services(ctx, component, wanted)


def remove_workload(ctx: Pass, component: str) -> None:
    """For a proxy that is switched off. Its budget goes with the StatefulSet; its claims stay."""
    _prune_services(ctx, component, [])
    ctx.prune([live_workload(ctx, component)])


def _broken_pods(ctx: Pass, component: str) -> list[Object]:
    return [
        pod
        for pod in ctx.pods(component)
        if is_outdated(ctx, pod, component)
        and (trouble := trouble_of(pod, ctx.now))
        and trouble.reason != PodProblem.NODE_UNREACHABLE
    ]


def _prune_services(ctx: Pass, component: str, wanted: Collection[Object]) -> None:
    found = ctx.find(kinds.SERVICE, MEMBER_SERVICE if component == "pxc" else component)
    ctx.prune(found, wanted)


def _kept_claim_templates(ctx: Pass, component: str, desired: Object, live: Object) -> Object:
    if not ctx.owns(live) and live["spec"]["selector"] != desired["spec"]["selector"]:
        # A stranger's, which applying reports by name.
        return {}
    kept = kept_templates(component, desired, live)
    if kept.refused:
        raise invalid_cluster(ctx.name, *kept.refused)
    if kept.unapplied:
        ctx.warning(
            Reason.CLAIM_TEMPLATE_KEPT,
            f"{', '.join(kept.unapplied)}: not applied, since Kubernetes does not let the claim "
            f"templates of StatefulSet {name_of(live)} change",
        )
    return {"volumeClaimTemplates": kept.templates} if kept.templates else {}


def _postponed_restarts(ctx: Pass, component: str, desired: Object) -> Object:
    """Kubernetes restarts no pod below the partition, so it waits for the maintenance window."""
    strategy = desired["spec"]["updateStrategy"]
    if strategy["type"] != "RollingUpdate" or not closed_until(ctx):
        return {}
    # Below it, it also makes new pods from the old template. Those that do not run yet lie above.
    pods = _broken_pods(ctx, component)[:1]
    held_back = {"partition": ordinal_of(pods[0]) if pods else len(ctx.pods(component))}
    return {"updateStrategy": strategy | {"rollingUpdate": held_back}}
