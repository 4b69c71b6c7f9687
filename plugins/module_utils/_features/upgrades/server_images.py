"""Keeps the members on the image that wrote their data where the spec's would harm it."""

from __future__ import annotations

from ..._base import state_keys
from ..._base.objects import dig
from ..._base.reasons import Reason
from ..._core.context import Pass
from ..._core.members import data_claims
from ..._core.workloads import live_workload
from ..._spec.image_tags import release_of, server_in
from ..._spec.problems import Problem, invalid_cluster
from ..._spec.versions import default_backup_image, default_server
from ..lineage.decisions.histories import Cause
from ..lineage.record import read_lineage
from .decisions.image_choice import is_enabled
from .decisions.server_fit import Data, is_too_old, suits_as_default


def fit(ctx: Pass) -> None:
    """Before any role, since a restore starts servers too."""
    spec, chosen, data = ctx.declared.spec, ctx.recall(state_keys.IMAGES), written_by(ctx)
    wanted, fitted = _wanted(ctx), {}
    if data is None:
        _require_known_data(ctx)
    elif is_too_old(wanted, data) or (
        _is_default(ctx)
        and not suits_as_default(wanted, default_server(ctx.declared.version), data)
    ):
        fitted["pxc"] = data.image
    if not spec.backup.is_given("image") and ("pxc" in fitted or "backup" not in chosen):
        image = fitted.get("pxc", wanted)
        server = data.server if data and (image == data.image or not server_in(image)) else ""
        backup = default_backup_image(ctx.declared.version, image, server)
        if backup != chosen.get("backup", spec.backup.image):
            fitted["backup"] = backup
    ctx.remember(state_keys.IMAGES_FOR_DATA, fitted)


def report(ctx: Pass) -> None:
    data, wanted = written_by(ctx), _wanted(ctx)
    if data is None or "pxc" not in ctx.recall(state_keys.IMAGES_FOR_DATA):
        return
    if _is_default(ctx):
        ctx.warning(
            Reason.SERVER_KEPT,
            f"the members stay on {data.image}, which wrote their data. To move on to the "
            f"default, {wanted}, or to end this warning, set spec.pxc.image",
        )
    # With a version service, the spec's image is only where the cluster began.
    elif not is_enabled(ctx.declared.spec.upgrade_options.apply):
        ctx.blocked(
            Reason.SERVER_OLDER_THAN_DATA,
            f"spec.pxc.image is {wanted}, but server {release_of(data.server)} has written the "
            f"data, so the members stay on {data.image}. Name that image or a newer one",
        )


def written_by(ctx: Pass) -> Data | None:
    """From the record beside the volumes or, until that has it, from the running cluster."""
    lineage = read_lineage(ctx)
    for history in reversed(lineage.histories if lineage else ()):
        if history.server:
            return Data(history.server, history.image)
    if image := members_image(ctx):
        return Data(dig(ctx.status, "pxc", "version", default=""), image)
    return None


def members_image(ctx: Pass) -> str:
    """The image that their StatefulSet names, if there is one."""
    template = dig(live_workload(ctx, "pxc"), "spec", "template", "spec", "containers", default=[])
    return str(next((entry["image"] for entry in template if entry["name"] == "pxc"), ""))


def _wanted(ctx: Pass) -> str:
    return str(ctx.recall(state_keys.IMAGES).get("pxc", ctx.declared.spec.pxc.image))


def _is_default(ctx: Pass) -> bool:
    return not ctx.declared.spec.pxc.is_given("image") and "pxc" not in ctx.recall(
        state_keys.IMAGES
    )


def _require_known_data(ctx: Pass) -> None:
    lineage = read_lineage(ctx)
    is_new = lineage and lineage.opening and lineage.opening.cause == Cause.FOUNDING
    if _is_default(ctx) and not is_new and data_claims(ctx):
        reason = (
            "must be set, because volumes exist and nothing says which server wrote them. "
            f"The default, {_wanted(ctx)}, could upgrade them for good"
        )
        raise invalid_cluster(ctx.name, Problem("spec.pxc.image", reason))
