"""Giving the members a newer founding guard without restarting them for it."""

from __future__ import annotations

from ..._base.objects import Object
from ..._core.context import Pass
from ..._kube.reconciler import Policy, reconcile_object
from ..._spec.node import updated
from ..lineage.founding import guard_wish
from ..lineage.manifests.guard import guard_in, with_guard_of
from .manifests import stateful_set as pxc


def guarded_stateful_set(ctx: Pass, live: Object | None) -> Object:
    """A newer guard, or one that the user did not ask for, waits for some other restart."""
    extensions, cluster = ctx.cluster.spec.extensions, ctx.cluster
    unasked = not extensions.founding_guard and guard_wish(ctx) is None
    if unasked:
        extensions = updated(extensions, founding_guard=True)
        cluster = updated(cluster, spec=updated(cluster.spec, extensions=extensions))
    desired = pxc.stateful_set(cluster, ctx.get)
    if live is None or not (live["spec"]["replicas"] or ctx.pods("pxc")):
        return desired
    template, running = desired["spec"]["template"], live["spec"]["template"]["spec"]
    ours, theirs = guard_in(template["spec"]), guard_in(running)
    if ours is None or (theirs["command"] == ours["command"] if theirs else not unasked):
        return desired
    template = template | {"spec": with_guard_of(running, template["spec"])}
    kept = desired | {"spec": desired["spec"] | {"template": template}}
    changes = reconcile_object(ctx.client, kept, live, Policy(), dry=True).paths
    return desired if any(path.startswith("spec.template") for path in changes) else kept
