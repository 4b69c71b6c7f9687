"""Editing a lab cluster's passwords, and trying them."""

from contextlib import suppress

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._core.context import Pass
from ansible_collections.pxc.k8s.plugins.module_utils._engine.runner import run_pass
from ansible_collections.pxc.k8s.plugins.module_utils._sql.errors import ACCESS_DENIED, SqlError

from lab.shell import wait_until


class _Killed(BaseException):
    pass


def one_pass(cluster):
    return run_pass(cluster.client, cluster.name, cluster.namespace).report


def settle(cluster):
    wait_until(lambda: one_pass(cluster).settled, "the cluster to settle", timeout=500)


def settle_killed_after_each_step(cluster):
    """End a pass right after each step that it takes for the first time. Returns those steps."""
    steps, act = [], Pass.act

    def act_and_die(ctx, done, action):
        act(ctx, done, action)
        if not ctx.dry and ctx.component == "users" and done not in steps:
            steps.append(done)
            raise _Killed

    def settled():
        while True:
            with suppress(_Killed):
                return one_pass(cluster).settled

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Pass, "act", act_and_die)
        wait_until(settled, "the cluster to settle", timeout=900)
    return steps


def set_passwords(cluster, passwords):
    secret = cluster.get("secret", f"{cluster.name}-secrets")
    cluster.client.patch(secret, {"stringData": passwords})


def logs_in(cluster, user, password, pod=None):
    try:
        with cluster.session(pod or f"{cluster.name}-pxc-0", user, password):
            return True
    except SqlError as error:
        if error.code != ACCESS_DENIED:
            raise
        return False


def assert_rotated(cluster, old, new):
    """Only the new passwords work, on every member, and no trace of the rotation is left."""
    assert cluster.secret(f"internal-{cluster.name}") == old | new
    for pod in cluster.members():
        for user in new.keys() - {"proxyadmin"}:
            assert logs_in(cluster, user, new[user], pod), (pod, user)
            assert not logs_in(cluster, user, old[user], pod), (pod, user)
