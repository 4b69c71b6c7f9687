"""GRANT OPTION for xtrabackup, which data from before crVersion 1.15 lacks.

A recovery to a point in time replays the binary logs as this account, GRANT statements included.
"""

from __future__ import annotations

from ..._base import state_keys
from ..._base.reasons import Reason
from ..._core.context import Pass
from ..._core.sessions import session, synced_member
from ..._core.workloads import is_serving
from ..._spec.versions import Feature
from ..._sql.errors import SqlError
from .system_secrets import is_held
from .system_sql import give_grant_option, lacks_grant_option

_USER = "xtrabackup"


def reconcile(ctx: Pass) -> None:
    due = ctx.cluster.has(Feature.XTRABACKUP_GRANTS) and not ctx.recall(
        state_keys.GRANT_OPTION_CHECKED
    )
    if not due or is_held(ctx) or not is_serving(ctx):
        return
    member = session(ctx, synced_member(ctx))
    try:
        if lacks_grant_option(member, _USER):
            ctx.act(f"gave {_USER} GRANT OPTION", lambda: give_grant_option(member, _USER))
    except SqlError as error:
        if not error.is_refusal:
            raise
        ctx.warning(Reason.GRANT_REFUSED, f"{_USER} cannot replay grants from binary logs: {error}")
    ctx.remember(state_keys.GRANT_OPTION_CHECKED, True)


def forget_applied(ctx: Pass) -> None:
    ctx.remember(state_keys.GRANT_OPTION_CHECKED, False)
