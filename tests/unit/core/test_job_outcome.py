from datetime import timedelta

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base.objects import timestamp
from ansible_collections.pxc.k8s.plugins.module_utils._core.decisions.job_outcome import (
    JobView,
    failure_of,
)

from tests.support.backup_world import START

LATER = START + timedelta(minutes=30)
SCHEDULED = {"type": "PodScheduled", "status": "True"}


def job_with(download, event):
    status = {
        "phase": "Pending",
        "conditions": [SCHEDULED],
        "initContainerStatuses": [{"name": "download", "state": download}],
        "containerStatuses": [
            {"name": "check", "state": {"waiting": {"reason": "PodInitializing"}}}
        ],
    }
    metadata = {"name": "drill", "creationTimestamp": timestamp(START)}
    pod = {"metadata": metadata, "spec": {}, "status": status}
    return JobView({"spec": {}}, (pod,), warnings=(event,))


@pytest.mark.parametrize("event", ["waiting for ephemeral volume", 'secret "keys" not found'])
@pytest.mark.parametrize(
    ("download", "fails"),
    [
        ({"running": {"startedAt": timestamp(START)}}, False),
        ({"terminated": {"exitCode": 0, "finishedAt": timestamp(LATER)}}, False),
        ({"waiting": {"reason": "PodInitializing"}}, True),
    ],
)
def test_an_old_event_is_no_cause_once_a_container_has_started(download, fails, event):
    cause = failure_of(job_with(download, event), LATER)
    assert bool(cause and cause.final) == fails
