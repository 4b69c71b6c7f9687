"""Putting the news of a gap in the binlogs beside the stored backups that it cuts off."""

from __future__ import annotations

from ..._base import kinds
from ..._base.objects import describe, name_of
from ..._core.context import Pass
from ..._core.decisions.job_outcome import has_completed, trouble_with
from ..._core.jobs import CannotCreateError, create
from ..._core.secrets import without_secrets
from ..backups.steps import backups, driver_of
from .decisions.gaps import to_mark
from .manifests.gap_marks import marking_job


def mark_gaps(ctx: Pass) -> None:
    """Never waited for: the Job needs no pass, and stays with its Backup as the record."""
    for group in to_mark(backups(ctx)):
        desired = marking_job(ctx.cluster, group)
        live, why = ctx.get(kinds.JOB, name_of(desired)), ""
        if live is None:
            try:
                create(ctx, desired, group[-1])
            except CannotCreateError as error:
                why = str(error)
        elif not has_completed(live):
            view = driver_of(ctx).job_view(name_of(live))
            if view and (cause := trouble_with(view, ctx.now)) and cause.final:
                why = f"{cause.message}. Delete {describe(live)} to try again"
        if why:
            ctx.warning(
                "GapNotMarked",
                f"the gap after backup {name_of(group[-1])} is not marked in its storage, so a "
                f"restore elsewhere would miss it: {without_secrets(ctx, why)}",
            )
