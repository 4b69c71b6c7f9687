"""Rotating every system password of three members that take writes."""

import pytest

from tests.support.accounts import assert_rotated, set_passwords, settle_killed_after_each_step
from tests.support.load import Load

pytestmark = pytest.mark.slow


@pytest.mark.timeout(1200)
def test_a_rotation_that_is_killed_after_each_step_loses_no_write(lab, cluster):
    old = cluster.secret("demo-secrets")
    new = {user: f"new-{user}" for user in old}
    with Load(lab, cluster) as load:
        set_passwords(cluster, new)
        settle_killed_after_each_step(cluster)
    print(f"longest write gap: {load.longest_gap():.2f} s")
    assert_rotated(cluster, old, new)
    assert not load.lost()
