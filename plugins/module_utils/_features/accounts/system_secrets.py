"""The users Secret, which says what the system passwords should be, and the internal one."""

from __future__ import annotations

from ..._base import kinds
from ..._base.objects import name_of
from ..._base.reasons import Reason
from ..._core.context import Pass
from ..._core.decisions.effective_spec import member_limit
from ..._core.decisions.ownership import is_labelled_for
from ..._core.decisions.system_passwords import (
    DATABASE_USERS,
    NEXT,
    PREVIOUS,
    SYSTEM_USERS,
    SystemPasswords,
)
from ..._core.manifests import names
from ..._core.manifests.secrets import is_generated
from ..._core.members import data_claims
from ..._core.secrets import read_secret, write_secret
from ..._core.sessions import running_pods
from ..._kube.client import ApiError
from ..._spec.problems import Problem, invalid_cluster
from . import mounted_files
from .decisions.passwords import generate_password, objection
from .restarts import restarts_for
from .system_sql import init_file


def reconcile(ctx: Pass) -> None:
    users_name, internal_name = ctx.cluster.spec.secrets_name, names.internal_secret(ctx.cluster)
    given = read_secret(ctx, users_name)
    known = read_secret(ctx, internal_name) or _from_a_running_member(ctx)
    if not known:
        _check_first_passwords(ctx, given)
    # A deleted Secret or key is no request for a new password, so the known one comes back.
    restored = {key: value for key, value in known.items() if not _is_rotation_key(key)}
    missing = {
        user: restored.get(user) or new_password(ctx, user)
        for user in SYSTEM_USERS
        if user not in given
    }
    write_secret(ctx, users_name, missing if given else restored | missing)
    applied = {user: (missing | given | known)[user] for user in SYSTEM_USERS}
    if not known and (data_claims(ctx) or _is_on_a_host_path(ctx)):
        # Nothing says that the data has these passwords, so the members set them as they start.
        write_init_file(ctx, SystemPasswords.read(applied))
    # Keys that are no account, such as PMM's token, need no SQL and take effect at once.
    others = {
        key: value
        for key, value in given.items()
        if key not in SYSTEM_USERS and not _is_rotation_key(key) and value != known.get(key)
    }
    restarts = restarts_for(ctx, others.keys() & known.keys())
    write_secret(ctx, internal_name, known | others | applied, annotations=restarts, internal=True)
    init_secret = ctx.get(kinds.SECRET, names.mysql_init_secret(ctx.cluster))
    if is_generated(init_secret):
        write_init_file(ctx, read_system_passwords(ctx))


def read_system_passwords(ctx: Pass) -> SystemPasswords:
    return SystemPasswords.read(read_secret(ctx, names.internal_secret(ctx.cluster)))


def is_held(ctx: Pass) -> bool:
    """Whether the cluster is paused, or a restore has it, so that accounts have to wait."""
    return member_limit(ctx.declared, ctx.status) is not None


def new_password(ctx: Pass, user: str) -> str:
    options = ctx.cluster.spec.password_generation_options
    return generate_password(user, options.symbols, options.min_length, options.max_length)


def objections(ctx: Pass, passwords: dict[str, str]) -> dict[str, str]:
    """By account, why its password in the users Secret cannot be used."""
    spec = ctx.cluster.spec
    return {
        user: f"Secret {spec.secrets_name}: the password of {user} {reason}"
        for user in SYSTEM_USERS
        if (reason := objection(user, passwords.get(user, ""), proxysql=spec.proxysql.enabled))
    }


def write_init_file(ctx: Pass, ledger: SystemPasswords) -> None:
    name = names.mysql_init_secret(ctx.cluster)
    write_secret(ctx, name, {"init.sql": init_file(ledger.at_rest)}, internal=True)


def _is_on_a_host_path(ctx: Pass) -> bool:
    volume = ctx.cluster.spec.pxc.volume_spec
    return volume.persistent_volume_claim is None and volume.host_path is not None


def _is_rotation_key(key: str) -> bool:
    return key.removesuffix(NEXT).removesuffix(PREVIOUS) in set(SYSTEM_USERS) - {key}


def _from_a_running_member(ctx: Pass) -> dict[str, str]:
    """The kubelet leaves the files of a deleted Secret in place."""
    silent = []
    for pod in running_pods(ctx, "pxc"):
        files = mounted_files.read_passwords(ctx, pod)
        if files is None:
            silent.append(name_of(pod))
        elif files.keys() >= set(DATABASE_USERS):
            ctx.event(
                Reason.PASSWORDS_RECOVERED, f"Took the passwords in force from {name_of(pod)}"
            )
            return files
    if silent:
        # Any other passwords would fail the probes of members that are running well.
        raise ApiError(f"Cannot read the passwords in force from {', '.join(silent)}", passing=True)
    return {}


def _check_first_passwords(ctx: Pass, given: dict[str, str]) -> None:
    problems = list(objections(ctx, given).values())
    # A claim without our labels was made by hand, as often as not for a new cluster.
    claims = ", ".join(name_of(c) for c in data_claims(ctx) if is_labelled_for(c, ctx.name))
    unknown = ", ".join(user for user in DATABASE_USERS if user not in given)
    if claims and unknown:
        problems.append(
            f"the volumes {claims} hold data, but no Secret has the passwords of {unknown}. Put "
            f"them in Secret {ctx.cluster.spec.secrets_name}, where new ones will replace those in "
            "the data, or delete the claims to start empty"
        )
    if problems:
        raise invalid_cluster(ctx.name, *(Problem("spec.secretsName", text) for text in problems))
