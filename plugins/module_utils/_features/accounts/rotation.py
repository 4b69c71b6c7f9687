"""Rotating the system passwords to what the users Secret says."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

from ..._base.objects import Object, name_of
from ..._base.reasons import Reason
from ..._core.context import Pass
from ..._core.decisions.system_passwords import SystemPasswords
from ..._core.maintenance import closed_until
from ..._core.manifests import names
from ..._core.secrets import read_secret, write_secret
from ..._core.sessions import accepts, running_pods, session, synced_member
from ..._sql import proxysql
from ..._sql.errors import ACCESS_DENIED, SqlError
from . import mounted_files, system_sql
from .decisions.rotation import Observed, RotationAction, RotationStep, next_step, recorded
from .restarts import awaiting_restart, restarts_for
from .system_secrets import is_held, objections, read_system_passwords, write_init_file

# The cluster cannot run without these logins. The other accounts may have been locked down.
_VERIFIED = ("operator", "monitor", "xtrabackup")
_RECHECK_SECONDS = 2


def reconcile(ctx: Pass) -> None:
    ledger = read_system_passwords(ctx)
    given = read_secret(ctx, ctx.cluster.spec.secrets_name)
    edited = {user: given[user] for user in ledger.applied if given[user] != ledger.applied[user]}
    for user, message in objections(ctx, edited).items():
        ctx.blocked(Reason.PASSWORD_REFUSED, message)
        del edited[user]
    wanted = {**ledger.applied, **edited}
    if not (due := ledger.due(wanted)):
        return
    if is_held(ctx):
        ctx.warning(Reason.ROTATION_HELD, f"{_passwords_of(due)} will change when the cluster runs")
        return
    ctx.forecast(f"rotate {_passwords_of(due)}, then retire what was replaced")
    _Rotation(ctx, wanted).advance()


class _Rotation:
    def __init__(self, ctx: Pass, wanted: dict[str, str]) -> None:
        self.ctx = ctx
        self.wanted = wanted
        self.introduced: set[str] = set()
        self.refused: set[str] = set()

    def advance(self) -> None:
        """Take steps until one has to wait. A dry run has no results to go on, so it takes one."""
        going = True
        while going:
            ledger = read_system_passwords(self.ctx)
            write_init_file(self.ctx, ledger)
            observed = self._observe(ledger)
            step = next_step(self.wanted, ledger, observed)
            going = step is not None and self._take(step, ledger, observed) and not self.ctx.dry

    def _observe(self, ledger: SystemPasswords) -> Observed:
        ctx = self.ctx
        accepted = {
            user
            for user, password in ledger.staged.items()
            if user in self.introduced or self._logs_in(user, password)
        }
        stale: list[Object] = []
        if ledger.staged.keys() - accepted:
            current = system_sql.init_file(ledger.at_rest)
            members = running_pods(ctx, "pxc")
            stale = mounted_files.lagging(ctx, members, mounted_files.INIT_FILE, current, "")
        holders = {user: awaiting_restart(ctx, user) for user in ledger.retiring}
        unaware: list[Object] = []
        if "monitor" in holders:
            probed = running_pods(ctx, "pxc") + running_pods(ctx, "haproxy")
            path = f"{mounted_files.PASSWORDS}/monitor"
            unaware = mounted_files.lagging(ctx, probed, path, ledger.applied["monitor"])
            holders["monitor"] += unaware
        mounted_files.hasten(ctx, {name_of(pod): pod for pod in stale + unaware}.values())
        return Observed(
            accepted=accepted,
            refused=self.refused,
            stale_init=_names(stale),
            holders={user: _names(pods) for user, pods in holders.items()},
        )

    def _take(self, step: RotationStep, ledger: SystemPasswords, observed: Observed) -> bool:
        """Whether another step may follow at once."""
        ctx, subject = self.ctx, _passwords_of(step.users)
        match step.action:
            case RotationAction.AWAIT_INIT_FILE:
                self._wait(f"{', '.join(observed.stale_init)} must reload the init file first")
                return False
            case RotationAction.AWAIT_HOLDERS:
                self._await_holders(step, observed)
                return False
            case RotationAction.INTRODUCE:
                for user in step.users:
                    self._introduce(user, ledger)
            case RotationAction.RETIRE:
                for user in step.users:
                    drop = partial(self._drop_old, user, ledger.applied[user])
                    ctx.act(f"retired the old password of {user}", drop)
                ctx.event(Reason.PASSWORDS_ROTATED, f"Rotated {subject} at {ctx.now:%F %T} UTC")
        if changes := recorded(step, self.wanted, ledger):
            restarts = restarts_for(ctx, step.users) if step.action == RotationAction.COMMIT else {}
            write_secret(ctx, names.internal_secret(ctx.cluster), changes, annotations=restarts)
        return True

    def _logs_in(self, user: str, password: str) -> bool:
        ctx = self.ctx
        pods = running_pods(ctx, "proxysql") if user == "proxyadmin" else [synced_member(ctx)]
        return all(accepts(ctx, pod, user, password) for pod in pods)

    def _introduce(self, user: str, ledger: SystemPasswords) -> None:
        add = partial(self._add, user, ledger.applied[user], ledger.staged[user])
        try:
            self.ctx.act(f"set the new password of {user}", add)
        except SqlError as error:
            if not error.is_refusal:
                raise
            self.refused.add(user)
            self.ctx.blocked(
                Reason.PASSWORD_REFUSED, f"the new password of {user} failed on {error}"
            )

    def _add(self, user: str, old: str, new: str) -> None:
        ctx = self.ctx
        if user != "proxyadmin":
            system_sql.add_password(session(ctx, synced_member(ctx)), user, old, new)
        if user in _VERIFIED and not self._logs_in(user, new):
            where = name_of(synced_member(ctx))
            raise SqlError(f"{where}: '{user}'@'%' does not log in with it", ACCESS_DENIED)
        if user in proxysql.PASSWORD_SETTERS:
            for pod in running_pods(ctx, "proxysql"):
                proxysql.PASSWORD_SETTERS[user](session(ctx, pod, proxysql.ADMIN_USER), new)
        self.introduced.add(user)

    def _drop_old(self, user: str, password: str) -> None:
        if user != "proxyadmin":
            member = session(self.ctx, synced_member(self.ctx))
            system_sql.drop_old_password(member, user, password)

    def _await_holders(self, step: RotationStep, observed: Observed) -> None:
        ctx = self.ctx
        pods = sorted({pod for user in step.users for pod in observed.holders[user]})
        message = f"{', '.join(pods)} may still use what {_passwords_of(step.users)} used to be"
        restarts = _names(pod for user in step.users for pod in awaiting_restart(ctx, user))
        by_hand = ctx.cluster.spec.update_strategy == "OnDelete"
        if set(pods) <= set(restarts) and (by_hand or closed_until(ctx)):
            ctx.warning(Reason.ROTATION_HELD, f"{message}, which stays valid until they restart")
        else:
            self._wait(message)

    def _wait(self, message: str) -> None:
        self.ctx.waiting(Reason.ROTATING_PASSWORDS, message)
        self.ctx.wake_in(_RECHECK_SECONDS)


def _names(pods: Iterable[Object]) -> list[str]:
    return [name_of(pod) for pod in pods]


def _passwords_of(users: list[str]) -> str:
    return f"the password{'s' * (len(users) > 1)} of {', '.join(users)}"
