"""What a cluster's first pass decides once: its timings and platform, and who wrote its state."""

from __future__ import annotations

import re

from ..kinds import Kind
from ..kube.desired import HASH_ANNOTATION
from ..objects import Object, annotations_of, dig
from ..passes.context import Pass
from ..passes.health import live_workload
from ..procedures.effective_spec import effective_cluster
from ..release import RELEASE
from ..spec.cluster import parse_cluster

_ONLY_ON_OPENSHIFT = Kind(
    "security.openshift.io/v1", "SecurityContextConstraints", "securitycontextconstraints", False
)


def reconcile(ctx: Pass) -> None:
    if ctx.recall("timings") is None:
        live = live_workload(ctx, "pxc")
        # Percona's operator stores the whole spec in this annotation, where we store a digest.
        ours = re.fullmatch("[0-9a-f]{64}", annotations_of(live).get(HASH_ANNOTATION, ""))
        if ctx.client.serves(_ONLY_ON_OPENSHIFT):
            ctx.remember("platform", "openshift")
        if live and not ours:
            _keep_init_image(ctx, live)
        ctx.remember("timings", "fast" if live is None or ours else "percona")
        ctx.declared = parse_cluster(ctx.resource | {"status": ctx.status})
        ctx.cluster = effective_cluster(ctx.declared, ctx.status)
    ctx.remember("release", RELEASE)


def _keep_init_image(ctx: Pass, live: Object) -> None:
    """Percona's default is its operator's own image, which may be a mirror's or a digest."""
    for container in dig(live, "spec", "template", "spec", "initContainers", default=[]):
        if container["name"] == "pxc-init":
            adopted = {"image": container["image"], "crVersion": str(ctx.declared.version)}
            ctx.remember("initImage", adopted)
