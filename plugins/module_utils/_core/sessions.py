"""SQL sessions with a cluster's members and proxies."""

from __future__ import annotations

from contextlib import closing, suppress

from .._base import kinds, state_keys
from .._base.errors import PxcError
from .._base.objects import Object, dig, is_ready, is_terminating, name_of
from .._base.x509 import read_tls_files
from .._kube.api_error import raise_if_forbidden
from .._kube.streams import open_socket
from .._sql import proxysql
from .._sql.connection import connect
from .._sql.errors import ACCESS_DENIED, SqlError
from .._sql.server_identity import Identity
from .._sql.session import Session
from .context import Pass
from .decisions.system_passwords import SystemPasswords
from .manifests import names
from .manifests.fence import FENCED_PORT, is_fenced
from .manifests.mysql_config import has_option
from .secrets import read_secret

_PORT = 3306
_ADMIN_PORT = 33062


def session(ctx: Pass, pod: Object, user: str = "operator") -> Session:
    """A session that lasts for the pass. So does a failure: a frozen pod is awaited once."""

    def log_in() -> Session | SqlError:
        try:
            return ctx.cleanup.enter_context(closing(_log_in(ctx, pod, user)))
        except SqlError as error:
            return error

    found = ctx.once(("sql", pod["metadata"]["uid"], user), log_in)
    if isinstance(found, SqlError):
        raise found
    return found


def accepts(ctx: Pass, pod: Object, user: str, password: str) -> bool:
    try:
        _connect(ctx, pod, user, password).close()
    except SqlError as error:
        if error.code != ACCESS_DENIED:
            raise
        return False
    return True


def synced_member(ctx: Pass) -> Object:
    """A member that can change accounts for the whole cluster."""
    problem = "none is running"
    for pod in sorted(running_pods(ctx, "pxc"), key=is_ready, reverse=True):
        try:
            galera = session(ctx, pod).galera_status()
        except SqlError as error:
            problem = str(error)
            continue
        if galera.primary and galera.state == "Synced":
            return pod
        problem = f"{name_of(pod)} is {galera.state if galera.primary else 'not primary'}"
    raise SqlError(f"accounts can only be changed on a synced member, but {problem}")


def running_pods(ctx: Pass, component: str) -> list[Object]:
    """The pods whose main container runs, Ready or not."""
    return [
        pod
        for pod in ctx.pods(component)
        for container in dig(pod, "status", "containerStatuses", default=[])
        if container["name"] == component
        and "running" in container["state"]
        and not is_terminating(pod)
    ]


def writer(ctx: Pass) -> str | None:
    """The member that the proxies send writes to now; with no proxy, the first that is Ready."""
    proxies = [*ctx.pods("haproxy"), *ctx.pods("proxysql")]
    if not proxies:
        return next((name_of(pod) for pod in ctx.pods("pxc") if is_ready(pod)), None)
    for proxy in filter(is_ready, proxies):
        with suppress(SqlError):
            if name := writer_behind(ctx, proxy):
                return name
    return None


def writer_behind(ctx: Pass, proxy: Object) -> str | None:
    """The member that this proxy sends writes to now. Raises SqlError if it cannot be asked."""
    host = (_ask_haproxy if proxy in ctx.pods("haproxy") else _ask_proxysql)(ctx, proxy) or ""
    for pod in ctx.pods("pxc"):
        if host == dig(pod, "status", "podIP") or host.partition(".")[0] == name_of(pod):
            return name_of(pod)
    return None


def _ask_haproxy(ctx: Pass, pod: Object) -> str | None:
    # HAProxy picks a member when a connection opens, so a kept session would give an old answer.
    with closing(_log_in(ctx, pod, "monitor")) as through:
        return str(through.value("SELECT @@hostname"))


def _ask_proxysql(ctx: Pass, pod: Object) -> str | None:
    return proxysql.writer_host(session(ctx, pod, proxysql.ADMIN_USER))


def _log_in(ctx: Pass, pod: Object, user: str) -> Session:
    """Try each password that a rotation, or a change made by hand, may have left in force."""
    known = SystemPasswords.read(read_secret(ctx, names.internal_secret(ctx.cluster))).candidates(
        user
    )
    wanted = read_secret(ctx, ctx.cluster.spec.secrets_name).get(user)
    failure = SqlError(f"{name_of(pod)}: no Secret holds a password for {user}")
    for password in dict.fromkeys(filter(None, [*known, wanted])):
        try:
            return _connect(ctx, pod, user, password)
        except SqlError as error:
            if error.code != ACCESS_DENIED:
                raise
            failure = error
    raise failure


def _connect(ctx: Pass, pod: Object, user: str, password: str) -> Session:
    admin = user == proxysql.ADMIN_USER
    proxied = pod in ctx.pods("pxc") and has_option(ctx.cluster, "proxy_protocol_networks")
    # The admin port never wants a PROXY header, but a port-forward cannot reach it.
    direct = (proxied or is_fenced(pod)) and ctx.client.in_cluster
    usual = FENCED_PORT if is_fenced(pod) else _PORT
    port = proxysql.ADMIN_PORT if admin else _ADMIN_PORT if direct else usual
    identity = _identity(ctx)
    try:
        sock = open_socket(ctx.client, pod, port)
    except (PxcError, OSError) as error:
        raise_if_forbidden(error)
        raise SqlError(f"{name_of(pod)}: {error}") from None
    return connect(
        sock,
        name_of(pod),
        user,
        password,
        identity=identity,
        proxy_protocol=proxied and not direct,
        proxysql_admin=admin,
    )


def _identity(ctx: Pass) -> Identity | None:
    """HAProxy passes a member's certificate through, and ProxySQL shows that of its own Secret."""
    if not ctx.cluster.spec.tls.enabled:
        return None
    spec, stored = ctx.cluster.spec, []
    for name in dict.fromkeys((spec.ssl_secret_name, spec.ssl_internal_secret_name)):
        if secret := ctx.get(kinds.SECRET, name):
            with suppress(PxcError):
                stored.append(read_tls_files(secret))
    return Identity(stored, ctx.recall(state_keys.CERTIFICATES_SERVED))
