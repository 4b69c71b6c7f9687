"""Accounts: the system passwords, the users that the spec declares, and ProxySQL's copy of both."""

from __future__ import annotations

from ..._core.context import Pass
from ..._core.decisions.system_passwords import NEXT, PREVIOUS, SystemPasswords
from ..._core.manifests import names
from ..._core.secrets import write_secret
from . import declared_users, grant_option, proxysql_sync, rotation, system_secrets


def reconcile(ctx: Pass) -> None:
    system_secrets.reconcile(ctx)
    if not ctx.create_only:
        rotation.reconcile(ctx)
        declared_users.reconcile(ctx)
        proxysql_sync.reconcile(ctx)
        grant_option.reconcile(ctx)


def forget_applied(ctx: Pass) -> None:
    """Prepare stopped members for data whose accounts are from another time or cluster."""
    system_secrets.reconcile(ctx)
    applied = system_secrets.read_system_passwords(ctx).applied
    system_secrets.write_init_file(ctx, SystemPasswords.read(applied))
    unfinished = dict.fromkeys(user + suffix for user in applied for suffix in (NEXT, PREVIOUS))
    write_secret(ctx, names.internal_secret(ctx.cluster), unfinished)
    declared_users.forget_applied(ctx)
    grant_option.forget_applied(ctx)
