"""A drill's steps, from its request to the clean-up."""

from datetime import UTC, datetime

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base.objects import condition_of
from ansible_collections.pxc.k8s.plugins.module_utils._core.decisions.job_outcome import JobView
from ansible_collections.pxc.k8s.plugins.module_utils._features.backups.decisions.terms import (
    newest_backup,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.drills import decisions as drill
from ansible_collections.pxc.k8s.plugins.module_utils._features.drills.manifests.job import (
    drill_job,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.drills.manifests.setup import (
    drill_setup,
)

from tests.support.cluster import merged
from tests.support.resources import cluster_with, resource_of

SETUP = drill_setup(cluster_with({"extensions.drills.query": "SELECT 1"}), lambda *_: None)
STARTED, ENDED = "2027-01-01T10:00:00Z", "2027-01-01T10:01:30Z"
MUCH_LATER = datetime(2027, 2, 1, tzinfo=UTC)


def backup(name="nightly", storage="pvc", **status):
    made = resource_of("Backup", {"pxcCluster": "db", "storageName": storage}, name)
    made["metadata"] |= {"uid": "01234567-89", "resourceVersion": "1"}
    return made | {"status": {"state": "Succeeded", "destination": "pvc/xb"} | status}


def asked(subject, token="1", query=None):
    return merged(subject, drill.request(subject, token, query).body)


def job(*ended):
    conditions = [{"type": end, "status": "True", "lastTransitionTime": ENDED} for end in ended]
    metadata = {"name": "drill", "creationTimestamp": STARTED}
    return JobView(
        {"kind": "Job", "metadata": metadata, "spec": {}, "status": {"conditions": conditions}}
    )


def step(subject, view, **facts):
    """The kind of the step's one write, and the Backup afterwards."""
    [write] = drill.next_step(subject, SETUP, view, MUCH_LATER, **facts).writes
    return write.verb, merged(subject, write.body or {})


@pytest.mark.parametrize(
    ("end", "result", "verified", "seconds"),
    [
        (job("Complete"), "Passed", "True", 90),
        (job("Failed"), "Failed", "False", 90),
        (None, "Failed", "False", 30 * 86400 + 14 * 3600),
    ],
)
def test_a_request_runs_once_is_recorded_and_is_cleaned_up(end, result, verified, seconds):
    subject = asked(backup())
    assert step(subject, None)[0] == "create"
    _, subject = step(subject, job())
    assert condition_of(subject, "Verified")["status"] == "Unknown"
    assert not drill.next_step(subject, SETUP, job(), MUCH_LATER).writes

    _, subject = step(subject, end, summary="sound")
    assert (drill.drill_of(subject)["result"], drill.drill_of(subject)["seconds"]) == (
        result,
        seconds,
    )
    assert condition_of(subject, "Verified")["status"] == verified
    assert drill.is_due(subject)
    assert step(subject, job("Complete"))[0] == "delete"

    _, subject = step(subject, None)
    assert not drill.is_due(subject)
    assert drill.is_due(asked(subject, "2"))


def test_a_job_that_is_refused_fails_the_drill():
    _, subject = step(asked(backup()), None, refusal="exceeded quota")
    assert condition_of(subject, "Verified")["message"] == "exceeded quota"
    assert not drill.is_due(step(subject, None)[1])


def test_only_successful_backups_that_were_asked_for_are_due():
    assert not drill.is_due(backup())
    assert not drill.is_due(asked(backup(state="Running")))


def test_a_schedule_takes_the_newest_successful_backup_of_its_storage():
    found = [
        backup("old", "s3", completed="1"),
        backup("new", completed="2"),
        backup("failed", completed="3", state="Failed"),
    ]
    chosen = [newest_backup(found, "db", storage) for storage in ("", "s3", "other")]
    assert chosen == [found[1], found[0], None]
    assert newest_backup(found, "another") is None


@pytest.mark.parametrize(
    ("query", "value"), [(None, "SELECT 1"), ("SELECT '$(RUN)'", "SELECT '$$(RUN)'")]
)
def test_the_query_is_a_variable_that_the_kubelet_leaves_alone(query, value):
    [check] = drill_job(asked(backup(), query=query), SETUP)["spec"]["template"]["spec"][
        "containers"
    ]
    assert {"name": "QUERY", "value": value} in check["env"]
