"""ProxySQL's copy of the accounts, which it checks logins against itself."""

from __future__ import annotations

import hashlib
from functools import partial

from ..._base.objects import Object, is_ready, name_of
from ..._core.context import Pass
from ..._core.decisions.pod_trouble import container_statuses
from ..._core.manifests.secrets import applied_users_secret
from ..._core.secrets import read_secret, without_secrets, write_secret
from ..._core.sessions import session, synced_member
from ..._core.workloads import is_serving
from ..._kube.streams import execute
from ..._sql.errors import SqlError

_RECORD = "proxysql"
_SYNC_SECONDS = 120
_SCHEDULER_ADMIN = ["percona-scheduler-admin", "--config-file=/tmp/scheduler-config.toml"]


def reconcile(ctx: Pass) -> None:
    proxies = list(filter(is_ready, ctx.pods("proxysql")))
    if not proxies or not is_serving(ctx):
        return
    # The server is asked, not the spec, so that accounts made by hand reach ProxySQL too.
    accounts = session(ctx, synced_member(ctx)).query(
        "SELECT User, Host, HEX(authentication_string) FROM mysql.user ORDER BY User, Host"
    )
    runs = [status.get("containerID") for pod in proxies for status in container_statuses(pod)]
    digest = hashlib.sha256(repr((accounts, runs)).encode()).hexdigest()
    record = applied_users_secret(ctx.cluster)
    if read_secret(ctx, record).get(_RECORD) != digest:
        for pod in proxies:
            ctx.act(f"copied the accounts to {name_of(pod)}", partial(_sync, ctx, pod))
        write_secret(ctx, record, {_RECORD: digest}, internal=True)


def _sync(ctx: Pass, pod: Object) -> None:
    admin = _SCHEDULER_ADMIN if ctx.cluster.spec.proxysql.scheduler.enabled else ["proxysql-admin"]
    argv = [*admin, "--syncusers", "--add-query-rule"]
    result = execute(ctx.client, pod, "proxysql", argv, timeout=_SYNC_SECONDS)
    if result.code:
        cause = without_secrets(ctx, result.stderr or result.stdout).strip().rpartition("\n")[2]
        # ProxySQL has no probes, so its pods are Ready before they know the members.
        raise SqlError(f"{name_of(pod)}: {admin[0]} could not copy the accounts yet: {cause}")
