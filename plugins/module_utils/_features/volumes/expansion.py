"""Expands the claims of members and of ProxySQL while their pods run."""

from __future__ import annotations

from http import HTTPStatus

from ..._base import kinds
from ..._base.errors import PxcError
from ..._base.objects import Object, describe, dig, is_terminating, name_of
from ..._base.reasons import Reason
from ..._core.context import Pass
from ..._core.manifests.parts import DATA_VOLUME
from ..._core.manifests.volumes import PROXYSQL_VOLUME
from ..._core.workloads import live_workload
from ..._kube.client import ApiError
from ..._spec.problems import Problem, SpecError, invalid_cluster
from .claim_templates import finish_recreation, recreate_with_size
from .decisions import (
    Claim,
    as_quantity,
    is_shrink,
    read_claim,
    requested_size,
    too_small,
    wanted_size,
)
from .growth import grow_if_full, growth_settings

_DATA_VOLUMES = {"pxc": DATA_VOLUME, "proxysql": PROXYSQL_VOLUME}
_POLL_SECONDS = 10


def reconcile(ctx: Pass) -> None:
    if not finish_recreation(ctx) or ctx.create_only:
        return
    for component, volume in _DATA_VOLUMES.items():
        live = live_workload(ctx, component)
        declared = getattr(ctx.declared.spec, component).volume_spec.persistent_volume_claim
        templates = dig(live, "spec", "volumeClaimTemplates", default=[])
        template = next((entry for entry in templates if name_of(entry) == volume), None)
        if live and template and declared and ctx.owns(live) and not is_terminating(live):
            _resize(ctx, component, live, template, requested_size(declared))


def finalize(ctx: Pass) -> None:
    """Pods that no StatefulSet owns would outlive the cluster."""
    finish_recreation(ctx)


def _resize(ctx: Pass, component: str, live: Object, template: Object, declared: int) -> None:
    # Claims that a scale-down left behind are expanded if their pods ever return.
    count = getattr(ctx.declared.spec, component).size
    pods = {
        f"{name_of(template)}-{name_of(live)}-{n}": f"{name_of(live)}-{n}" for n in range(count)
    }
    bound = {
        name: claim
        for name in pods
        if (claim := ctx.get(kinds.CLAIM, name)) and dig(claim, "status", "phase") == "Bound"
    }
    claims = [read_claim(claim) for claim in bound.values()]
    growth = growth_settings(ctx) if component == "pxc" else None
    present, wanted = requested_size(template["spec"]), wanted_size(declared, claims, growth)
    if is_shrink(wanted, present, claims):
        raise _refusal(
            ctx,
            component,
            f"volumes cannot shrink from {as_quantity(present)} to {as_quantity(declared)}; "
            "keep the size, or restore a backup into a new cluster",
        )
    if growth and wanted == present and not too_small(claims, wanted):
        wanted = max(wanted, grow_if_full(ctx, {pods[c.name]: c for c in claims}, growth))
    lacking = too_small(claims, wanted)
    unasked = [bound[claim.name] for claim in lacking if claim.requested < wanted]
    if obstacle := _obstacle(ctx, unasked, by_growth=wanted > declared):
        message = f"cannot grow {name_of(unasked[0])} to {as_quantity(wanted)}: {obstacle}"
        if wanted == declared > present:
            raise _refusal(ctx, component, message)
        ctx.warning(Reason.VOLUME_TOO_SMALL, message)
        return
    for claim in unasked:
        _request(ctx, claim, wanted)
    running = {name_of(pod) for pod in ctx.pods(component)}
    growing = [c for c in lacking if pods[c.name] in running or not c.awaits_mount]
    if growing:
        _report_progress(ctx, growing, wanted)
    if wanted != present and growing:
        ctx.forecast(f"recreate StatefulSet {name_of(live)}, restarting no pod")
    elif wanted != present:
        recreate_with_size(ctx, live, name_of(template), as_quantity(wanted))


def _obstacle(ctx: Pass, claims: list[Object], *, by_growth: bool) -> str:
    if claims and not (by_growth or ctx.declared.spec.enable_volume_expansion):
        return "spec.enableVolumeExpansion is not true"
    for name in sorted({dig(claim, "spec", "storageClassName", default="") for claim in claims}):
        if not name:
            return "a claim without a StorageClass cannot be expanded"
        try:
            storage_class = ctx.client.get(kinds.STORAGE_CLASS, name)
        except ApiError as error:
            # Rights within one namespace do not reach it; the API server still checks the request.
            if error.status == HTTPStatus.FORBIDDEN:
                continue
            raise
        if not dig(storage_class, "allowVolumeExpansion"):
            return f"StorageClass {name} does not have allowVolumeExpansion"
    return ""


def _request(ctx: Pass, claim: Object, size: int) -> None:
    patch = {
        "metadata": {"uid": claim["metadata"]["uid"]},
        "spec": {"resources": {"requests": {"storage": as_quantity(size)}}},
    }
    try:
        ctx.patch(claim, patch, f"asked for {as_quantity(size)} in {describe(claim)}")
    except ApiError as error:
        # A quota refuses with this too, and that must not end the pass like missing rights do.
        if error.status == HTTPStatus.FORBIDDEN:
            raise PxcError(f"cannot grow {name_of(claim)}: {error}") from error
        raise


def _report_progress(ctx: Pass, claims: list[Claim], wanted: int) -> None:
    for claim in claims:
        sizes = f"from {as_quantity(claim.capacity)} to {as_quantity(wanted)}"
        detail = f": {claim.detail}" if claim.detail else ""
        if claim.failed and claim.requested >= wanted:
            ctx.blocked(Reason.VOLUME_EXPANSION_FAILED, f"{claim.name} cannot grow {sizes}{detail}")
        else:
            ctx.waiting(Reason.EXPANDING_VOLUMES, f"{claim.name} is growing {sizes}{detail}")
    ctx.wake_in(_POLL_SECONDS)


def _refusal(ctx: Pass, component: str, message: str) -> SpecError:
    path = f"spec.{component}.volumeSpec.persistentVolumeClaim.resources.requests.storage"
    return invalid_cluster(ctx.name, Problem(path, message))
