"""Accounts: the system passwords, the users that the spec declares, and ProxySQL's copy of both."""

from __future__ import annotations

from ..passes.context import Pass
from . import users_secrets


def reconcile(ctx: Pass) -> None:
    users_secrets.reconcile(ctx)
