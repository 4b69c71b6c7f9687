"""The users in `spec.users`."""

from __future__ import annotations

import re
from functools import partial

from ..._base.reasons import Reason
from ..._core.context import Pass
from ..._core.manifests.secrets import applied_users_secret, custom_user_secret
from ..._core.secrets import read_secret, write_secret
from ..._core.sessions import session, synced_member
from ..._core.workloads import is_serving
from ..._spec.security import User
from ..._sql.errors import SqlError
from .connections import keep_connections
from .decisions import declared_users as procedure
from .decisions.declared_users import Entry, Wish
from .system_secrets import is_held, new_password
from .user_sql import UserAccounts

_RECORD = "users.json"
_MOST_NAMED = 5
# What `read_secret` makes of bytes that are not UTF-8. No statement can carry them.
_UNDECODED = re.compile("[\udc80-\udcff]")


def reconcile(ctx: Pass) -> None:
    declared, record = ctx.cluster.spec.users, _read_record(ctx)
    passwords = _passwords(ctx, declared)
    wishes = dict.fromkeys(record.keys() - {user.name for user in declared}, Wish()) | {
        user.name: procedure.wish_of(user, passwords[user.name], ctx.cluster.uid)
        for user in declared
        if user.name in passwords
    }
    due = {
        name: wish
        for name, wish in sorted(wishes.items())
        if record.get(name, Entry()).fulfilled != wish.digest
    }
    if due and not is_held(ctx):
        _apply(ctx, due, record, passwords)
    applied = (
        name for name in passwords if record.get(name, Entry()).fulfilled == wishes[name].digest
    )
    keep_connections(ctx, {name: passwords[name] for name in applied})


def forget_applied(ctx: Pass) -> None:
    if record := _read_record(ctx):
        _write_record(ctx, {name: procedure.forgotten(entry) for name, entry in record.items()})


def _apply(
    ctx: Pass, due: dict[str, Wish], record: dict[str, Entry], passwords: dict[str, str]
) -> None:
    if not is_serving(ctx):
        ctx.forecast(f"apply {_named(list(due))} once the members serve")
        ctx.waiting(Reason.USERS_PENDING, f"{_named(list(due))}: waiting for the members to serve")
        return
    accounts = UserAccounts(session(ctx, synced_member(ctx)))
    for name, wish in due.items():
        record[name] = procedure.begun(record.get(name, Entry()), wish, accounts.hosts[name])
    _write_record(ctx, record)
    for name, wish in due.items():
        work = procedure.work_for(record[name], wish, accounts.hosts[name])
        apply = partial(accounts.apply, name, passwords.get(name, ""), wish.databases, work)
        try:
            ctx.act(f"applied user {name}" if wish.hosts else f"revoked {name}'s grants", apply)
        except SqlError as error:
            if not error.is_refusal:
                raise
            ctx.blocked(Reason.USER_REFUSED, f"spec.users: {name} was refused by {error}")
        else:
            record[name] = procedure.finished(record[name], wish)
    _write_record(ctx, record)


def _passwords(ctx: Pass, declared: list[User]) -> dict[str, str]:
    """By user. One whose password is missing or unusable is reported, and left as it is."""
    own = custom_user_secret(ctx.cluster)
    places = {
        user.name: (ref.name, ref.key) if (ref := user.password_secret_ref) else (own, user.name)
        for user in declared
    }
    known = read_secret(ctx, own)
    if unset := {key for secret, key in places.values() if secret == own and key not in known}:
        write_secret(ctx, own, {key: new_password(ctx, key) for key in unset})
    secrets = {secret: read_secret(ctx, secret) for secret in {s for s, _key in places.values()}}
    passwords = {}
    for name, (secret, key) in places.items():
        password = secrets[secret].get(key, "")
        where = f"spec.users: the password of {name} should be in key {key} of Secret {secret}"
        if not password:
            ctx.blocked(Reason.USER_PASSWORD_MISSING, f"{where}, which is missing or empty")
        elif _UNDECODED.search(password):
            ctx.blocked(Reason.USER_REFUSED, f"{where}, which is not UTF-8 text")
        else:
            passwords[name] = password
    return passwords


def _read_record(ctx: Pass) -> dict[str, Entry]:
    stored = read_secret(ctx, applied_users_secret(ctx.cluster))
    return procedure.load_record(stored.get(_RECORD, "{}"))


def _write_record(ctx: Pass, record: dict[str, Entry]) -> None:
    values = {_RECORD: procedure.dump_record(record)}
    write_secret(ctx, applied_users_secret(ctx.cluster), values, internal=True)


def _named(users: list[str]) -> str:
    if len(users) > _MOST_NAMED:
        return f"{len(users)} users"
    return f"user{'s' * (len(users) > 1)} {', '.join(users)}"
