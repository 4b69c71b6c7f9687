"""What a cluster's first pass decides once, and finds again if its status is lost."""

from __future__ import annotations

from contextlib import suppress

from .._base import kinds, state_keys
from .._base.kinds import Kind
from .._base.objects import Object
from .._base.release import RELEASE
from .._core.context import Pass
from .._core.decisions.effective_spec import effective_cluster
from .._core.decisions.ownership import is_labelled_for
from .._core.manifests import names
from .._core.workloads import WORKLOADS, live_workload
from .._features.upgrades.steps import wait_for_schedule
from .._kube.desired import was_applied_here
from .._spec.cluster import Cluster, parse_cluster
from .._spec.extensions import Timings
from .._spec.problems import SpecError
from .decisions import rediscovery
from .last_good_spec import read_last_good
from .render import STATEFUL_SETS

_ONLY_ON_OPENSHIFT = Kind(
    "security.openshift.io/v1", "SecurityContextConstraints", "securitycontextconstraints", False
)


def reconcile(ctx: Pass) -> None:
    # The timings are noted last, so a run that dies here leaves all of it to the next.
    if ctx.recall(state_keys.TIMINGS) is None:
        if ctx.client.serves(_ONLY_ON_OPENSHIFT):
            ctx.remember(state_keys.PLATFORM, "openshift")
        live = live_workload(ctx, "pxc")
        ctx.remember(state_keys.TIMINGS, _keep_what_runs(ctx, live) if live else "fast")
        ctx.declared = parse_cluster(ctx.resource | {"status": ctx.status})
        ctx.cluster = effective_cluster(ctx.declared, ctx.status)
    ctx.remember(state_keys.RELEASE, RELEASE)


def _keep_what_runs(ctx: Pass, live: Object) -> Timings:
    workloads = [live_workload(ctx, component) for component in WORKLOADS]
    workloads.append(ctx.get(kinds.DEPLOYMENT, names.workload(ctx.declared, "pitr")))
    ours = [obj for obj in workloads if obj and is_labelled_for(obj, ctx.name)]
    running = rediscovery.containers_of(list(map(_pod_spec, ours)))
    declared, former = ctx.declared, _former_cluster(ctx)
    ctx.remember(state_keys.INIT_IMAGE, rediscovery.init_image(running, declared, former))
    if not was_applied_here(live):
        return "percona"
    if mode := rediscovery.tls_mode(_pod_spec(live), declared):
        ctx.remember(state_keys.TLS_MODE, mode.value)
    if rediscovery.has_forced_guard(_pod_spec(live), declared, former):
        ctx.remember(state_keys.FOUNDING_GUARD, True)
    if chosen := rediscovery.chosen_images(running, declared, former):
        named = {part: getattr(declared.spec, part).image for part in chosen}
        ctx.remember(state_keys.IMAGES_CHOSEN_OVER, named)
        ctx.remember(state_keys.IMAGES, chosen)
    wait_for_schedule(ctx)
    choices: tuple[Timings, ...] = ("fast", "percona")
    return rediscovery.closest_timings(running, {t: _containers_with(ctx, t) for t in choices})


def _former_cluster(ctx: Pass) -> Cluster | None:
    if good := read_last_good(ctx.get, ctx.resource):
        with suppress(SpecError):
            return parse_cluster(ctx.resource | {"spec": good.spec})
    return None


def _containers_with(ctx: Pass, timings: Timings) -> dict[str, Object]:
    cluster = parse_cluster(ctx.resource | {"status": {"extensions": {"timings": timings}}})
    components = filter(None, ("pxc", cluster.proxy))
    rendered = [STATEFUL_SETS[component](cluster, ctx.get) for component in components]
    return rediscovery.containers_of(list(map(_pod_spec, rendered)))


def _pod_spec(workload: Object) -> Object:
    spec: Object = workload["spec"]["template"]["spec"]
    return spec
