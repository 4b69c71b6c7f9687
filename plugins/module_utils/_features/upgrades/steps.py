"""`upgradeOptions`: takes images from a version service, and keeps them in status."""

from __future__ import annotations

from datetime import datetime, timedelta

from ..._base import state_keys
from ..._base.errors import PxcError
from ..._base.objects import Object, dig, timestamp
from ..._base.reasons import Reason
from ..._core.context import Pass
from ..._core.members import data_claims
from ..._core.workloads import is_rolled_out, is_serving, live_workload
from ..._spec.cluster import Cluster
from ..._spec.image_tags import version_in
from ..._spec.schedule import parse_schedule
from ..pmm.manifests import TOKEN, pmm_credential
from . import server_images
from .decisions.image_choice import choose_images, is_enabled, still_overriding
from .version_service import fetch_matrix

_PARTS = ("pxc", "haproxy", "proxysql", "backup", "pmm", "logcollector")
_RETRY_AFTER = timedelta(minutes=15)


def reconcile(ctx: Pass) -> None:
    _follow_service(ctx)
    server_images.fit(ctx)
    server_images.report(ctx)


def wait_for_schedule(ctx: Pass) -> None:
    """For a running cluster that lost its status, which is no reason to upgrade it now."""
    if is_enabled(ctx.declared.spec.upgrade_options.apply):
        _note_check(ctx, [], failed=False)


def _follow_service(ctx: Pass) -> None:
    enabled = is_enabled(ctx.declared.spec.upgrade_options.apply)
    _keep(
        ctx,
        ctx.recall(state_keys.IMAGES),
        ctx.recall(state_keys.IMAGES_CHOSEN_OVER),
        enabled=enabled,
    )
    if not enabled:
        ctx.remember(state_keys.VERSION_CHECK, None)
        for part, image in ctx.recall(state_keys.IMAGES).items():
            ctx.warning(
                Reason.IMAGE_NOT_IN_SPEC,
                f"{image} came from the version service and stays until spec.{part}.image changes",
            )
        return
    if _is_due(ctx) and _can_upgrade(ctx):
        _check(ctx)
    for problem in dig(ctx.recall(state_keys.VERSION_CHECK), "problems", default=[]):
        ctx.warning(Reason.VERSION_SERVICE, f"version service: {problem}")
    if (following := _next_check(ctx)) and following > ctx.now:
        ctx.wake_at(following)


def _keep(ctx: Pass, chosen: dict[str, str], over: dict[str, str], *, enabled: bool) -> None:
    declared = _images(ctx.declared)
    kept = still_overriding(chosen, over, declared, enabled=enabled)
    # In this order, a run that dies in between neither revives an image nor loses one.
    if kept.keys() < ctx.recall(state_keys.IMAGES).keys():
        ctx.remember(state_keys.IMAGES, kept)
    ctx.remember(state_keys.IMAGES_CHOSEN_OVER, {part: declared[part] for part in kept})
    ctx.remember(state_keys.IMAGES, kept)


def _question(ctx: Pass) -> Object:
    apply = ctx.declared.spec.upgrade_options.apply
    return {"apply": apply, "crVersion": str(ctx.declared.version)}


def _is_due(ctx: Pass) -> bool:
    last, following = ctx.recall(state_keys.VERSION_CHECK), _next_check(ctx)
    if last is None or last["asked"] != _question(ctx):
        return True
    edited = last["failed"] and last["generation"] != dig(ctx.resource, "metadata", "generation")
    return bool(edited or (following and following <= ctx.now))


def _next_check(ctx: Pass) -> datetime | None:
    last, schedule = (
        ctx.recall(state_keys.VERSION_CHECK),
        ctx.declared.spec.upgrade_options.schedule,
    )
    if last is None:
        return None
    then = datetime.fromisoformat(last["time"])
    times = [then + _RETRY_AFTER] if last["failed"] else []
    if schedule:
        times.append(next(parse_schedule(schedule).after(then)))
    return min(times, default=None)


def _can_upgrade(ctx: Pass) -> bool:
    """Before the first start, or when nothing else is going on."""
    return not _has_started(ctx) or (is_serving(ctx) and is_rolled_out(ctx, "pxc"))


def _has_started(ctx: Pass) -> bool:
    return bool(live_workload(ctx, "pxc") or ctx.pods("pxc"))


def _check(ctx: Pass) -> None:
    spec, failed = ctx.cluster.spec, False
    data = server_images.written_by(ctx)
    server = (data and data.server) or version_in(spec.pxc.image)
    has_data = _has_started(ctx) or bool(data_claims(ctx))
    try:
        matrix = fetch_matrix(
            spec.upgrade_options.version_service_endpoint,
            cr_version=str(ctx.cluster.version),
            apply=spec.upgrade_options.apply,
            database_version=server,
        )
    except PxcError as error:
        problems, failed = [str(error)], True
    else:
        current = {part: image for part, image in _images(ctx.cluster).items() if _uses(ctx, part)}
        images, problems = choose_images(
            matrix,
            current,
            apply=spec.upgrade_options.apply,
            server=server if has_data else None,
            pmm_major=3 if pmm_credential(ctx.cluster, ctx.get) == TOKEN else 2,
        )
        _keep(ctx, ctx.recall(state_keys.IMAGES) | images, _images(ctx.declared), enabled=True)
        for part, image in images.items():
            if image != current[part]:
                ctx.event(Reason.IMAGE_CHOSEN, f"the version service chose {image} for {part}")
    _note_check(ctx, problems, failed=failed)


def _note_check(ctx: Pass, problems: list[str], *, failed: bool) -> None:
    record = state_keys.VersionCheck(
        time=timestamp(ctx.now),
        asked=_question(ctx),
        failed=failed,
        generation=dig(ctx.resource, "metadata", "generation", default=0),
        problems=problems,
    )
    ctx.remember(state_keys.VERSION_CHECK, record)


def _images(cluster: Cluster) -> dict[str, str]:
    return {part: getattr(cluster.spec, part).image for part in _PARTS}


def _uses(ctx: Pass, part: str) -> bool:
    return part in ("pxc", "backup") or bool(getattr(ctx.cluster.spec, part).enabled)
