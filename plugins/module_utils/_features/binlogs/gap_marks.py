"""Putting the news of a gap in the binlogs beside the stored backups that it cuts off."""

from __future__ import annotations

from ..._base import kinds
from ..._base.objects import describe, name_of
from ..._base.reasons import Reason
from ..._core.context import Pass
from ..._core.decisions.job_outcome import has_completed, trouble_with
from ..._core.decisions.writes import create
from ..._core.secrets import without_secrets
from ..backups.steps import backups
from .decisions.gaps import to_mark
from .manifests.gap_marks import marking_job


def mark_gaps(ctx: Pass) -> None:
    """Never waited for: the Job needs no pass, and stays with its Backup as the record."""
    for group in to_mark(backups(ctx)):
        desired = marking_job(ctx.cluster, group)
        live, why = ctx.get(kinds.JOB, name_of(desired)), ""
        if live is None:
            why = ctx.jobs.perform([create(desired, group[-1])])
        elif not has_completed(live):
            view = ctx.jobs.view(name_of(live))
            if view and (cause := trouble_with(view, ctx.now)) and cause.final:
                why = f"{cause.message}. Delete {describe(live)} to try again"
        if why:
            ctx.warning(
                Reason.GAP_NOT_MARKED,
                f"the gap after backup {name_of(group[-1])} is not marked in its storage, so a "
                f"restore elsewhere would miss it: {without_secrets(ctx, why)}",
            )
