"""Accounts: the system passwords, the users that the spec declares, and ProxySQL's copy of both."""

from __future__ import annotations

from ..manifests import names
from ..passes.context import Pass
from ..passes.secrets import write_secret
from ..procedures.rotation import NEXT, PREVIOUS, Ledger
from . import passwords, users_declared, users_grant_option, users_proxysql, users_secrets


def reconcile(ctx: Pass) -> None:
    users_secrets.reconcile(ctx)
    if not ctx.create_only:
        passwords.reconcile(ctx)
        users_declared.reconcile(ctx)
        users_proxysql.reconcile(ctx)
        users_grant_option.reconcile(ctx)


def forget_applied(ctx: Pass) -> None:
    """Prepare stopped members for data whose accounts are from another time or cluster."""
    users_secrets.reconcile(ctx)
    applied = users_secrets.read_ledger(ctx).applied
    users_secrets.write_init_file(ctx, Ledger.read(applied))
    unfinished = dict.fromkeys(user + suffix for user in applied for suffix in (NEXT, PREVIOUS))
    write_secret(ctx, names.internal_secret(ctx.cluster), unfinished)
    users_declared.forget_applied(ctx)
    users_grant_option.forget_applied(ctx)
