from datetime import timedelta

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base.objects import timestamp
from ansible_collections.pxc.k8s.plugins.module_utils._features.binlogs.decisions.gaps import (
    exits_in_a_loop,
)

from tests.support.backup_world import START


def at(seconds):
    return START + timedelta(seconds=seconds)


@pytest.mark.parametrize(
    ("restarts", "lived", "running", "loops"),
    [(3, 5, 5, True), (1, 5, 5, False), (3, 9000, 5, False), (3, 5, 300, False)],
)
def test_a_collector_that_keeps_exiting_is_seen_during_its_attempts(
    restarts, lived, running, loops
):
    ended = {"exitCode": 1, "startedAt": timestamp(at(-lived)), "finishedAt": timestamp(START)}
    status = {
        "restartCount": restarts,
        "lastState": {"terminated": ended},
        "state": {"running": {"startedAt": timestamp(START)}},
    }
    assert exits_in_a_loop({"status": {"containerStatuses": [status]}}, at(running)) == loops
