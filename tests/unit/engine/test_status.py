from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._core.decisions.findings import Finding
from ansible_collections.pxc.k8s.plugins.module_utils._core.decisions.ownership import (
    NameClashError,
    check_ownership,
)
from ansible_collections.pxc.k8s.plugins.module_utils._core.decisions.pod_trouble import trouble_of
from ansible_collections.pxc.k8s.plugins.module_utils._engine.decisions.status import (
    Outlook,
    Workload,
    write_conditions,
    write_counts,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.health.decisions.verdict import (
    Fault,
    Health,
)

START = datetime(2027, 1, 1, tzinfo=UTC)
WELL = Workload(
    size=3, pods=3, serving=3, current=3, selector="a=b", image="x", running_images=["x"]
)
SHORT = replace(WELL, serving=2, current=2)


def observe(status, workload, minute=0, **outlook):
    workloads, now = {"pxc": workload}, START + timedelta(minutes=minute)
    write_counts(status, workloads, Outlook(**outlook))
    write_conditions(status, workloads, Outlook(**outlook), now=now, generation=4)
    true = {c["type"] for c in status["conditions"] if c["status"] == "True"}
    assert ("Available" in true) == (not outlook.keys() & {"health", "stopping"})
    return true - {"Available"}


def test_a_settled_cluster_keeps_the_same_status():
    status, later = {}, {}
    assert observe(status, WELL) == {"Ready", "Upgradeable"}
    observe(later, WELL)
    observe(later, WELL, minute=5)
    assert later == status
    assert (status["state"], status["ready"], status["observedGeneration"]) == ("ready", 3, 4)


def test_a_member_that_fails_degrades_the_cluster_but_one_that_starts_does_not():
    status, starting = {}, [Finding("Starting", "db-2 is starting")]
    assert observe(status, SHORT, waiting=starting) == {"Progressing"}
    observe(status, WELL)
    for _ in range(2):
        assert observe(status, SHORT, waiting=starting) == {"Progressing", "Degraded"}


def test_an_upgrade_shows_the_mismatch_and_is_no_fault():
    status, rolling = {}, [Finding("RollingUpdate", "2 to go")]
    observe(status, WELL)
    mixed = replace(SHORT, image="y", running_images=["x", "y"])
    assert observe(status, mixed, waiting=rolling) == {"Progressing", "VersionMismatch"}


def test_members_that_serve_are_counted_also_if_they_are_still_to_restart():
    status = {}
    observe(status, replace(SHORT, current=0), blocked=[Finding("CrashLoop", "db-2")])
    assert (status["pxc"]["ready"], status["ready"]) == (2, 2)
    observe(status, replace(WELL, current=1))
    assert (status["pxc"]["ready"], status["state"]) == (3, "initializing")


def test_ready_pods_that_take_no_writes_are_not_ready_even_in_a_rolling_update():
    status, stalled = {}, Health(outage=Fault("Stalled", "db-1 commits nothing", "look"))
    observe(status, WELL)
    assert observe(status, WELL, health=stalled) == {"Degraded", "Upgradeable"}
    assert status["state"] != "ready"
    rolling = [Finding("RollingUpdate", "2 to go")]
    assert observe(status, WELL, health=stalled, waiting=rolling) == {"Degraded", "Progressing"}


def test_a_member_stays_down_after_an_error_is_cleared():
    status = {}
    observe(status, WELL)
    observe(status, SHORT, blocked=[Finding("Oops", "fix it")])
    assert "Degraded" in observe(status, SHORT)


def test_an_error_is_cleared_with_its_cause():
    status = {}
    assert "Degraded" in observe(status, WELL, blocked=[Finding("Oops", "fix it")])
    assert (status["state"], status["message"]) == ("error", ["fix it"])
    observe(status, WELL)
    assert (status["state"], status.get("message")) == ("ready", None)


@pytest.mark.parametrize(("pods", "state"), [(1, "stopping"), (0, "paused")])
def test_pause(pods, state):
    status = {}
    observe(status, replace(WELL, size=0, pods=pods, serving=0, current=0), stopping=True)
    assert status["state"] == state


def test_perconas_log_of_states_gives_way_but_its_tls_condition_stays():
    status = {"conditions": [{"type": "ready", "status": "True"}, {"type": "tls", "status": "on"}]}
    observe(status, SHORT)
    types = [condition["type"] for condition in status["conditions"]]
    assert "ready" not in types
    assert "tls" in types


def pod_with(container):
    status = {"name": "pxc", "image": "x", "restartCount": 3} | container
    return {
        "metadata": {"creationTimestamp": START.isoformat()},
        "status": {"conditions": [{"type": "PodScheduled"}], "containerStatuses": [status]},
    }


def lasting(seconds):
    end = START + timedelta(seconds=seconds)
    return {"startedAt": START.isoformat(), "finishedAt": end.isoformat()}


def backing_off(**ended):
    return {
        "state": {"waiting": {"reason": "CrashLoopBackOff"}},
        "lastState": {"terminated": ended},
    }


@pytest.mark.parametrize(
    ("container", "expected"),
    [
        ({"state": {"running": {}}}, None),
        ({"state": {"waiting": {"reason": "ErrImagePull"}}}, ("ImagePull", False)),
        ({"state": {"waiting": {"reason": "ImagePullBackOff"}}}, ("ImagePull", True)),
        (backing_off(exitCode=1), ("CrashLoop", True)),
        (backing_off(exitCode=1) | {"restartCount": 1}, ("CrashLoop", False)),
        (backing_off(exitCode=137, reason="OOMKilled"), ("CrashLoop", True)),
        (backing_off(exitCode=137), ("BackOff", False)),
        (backing_off(exitCode=0, **lasting(20)), ("BackOff", False)),
        (backing_off(exitCode=0, **lasting(1)), ("CrashLoop", True)),
        (backing_off(exitCode=0, **lasting(20)) | {"name": "sidecar"}, ("CrashLoop", True)),
        (
            {state: {"terminated": {"exitCode": 0}} for state in ("state", "lastState")},
            ("CrashLoop", True),
        ),
    ],
)
def test_trouble(container, expected):
    trouble = trouble_of(pod_with(container), START + timedelta(minutes=1))
    assert (trouble and (trouble.reason, trouble.plain)) == expected


CLUSTER = {"kind": "PerconaXtraDBCluster", "metadata": {"name": "db"}}
INSTANCE = {"app.kubernetes.io/instance": "db"}


def owned_by(kind, name):
    return {"ownerReferences": [{"kind": kind, "name": name, "controller": True}]}


@pytest.mark.parametrize(
    "metadata",
    [
        {},
        {"labels": INSTANCE | {"app.kubernetes.io/name": "a-helm-chart"}},
        {"labels": {"app.kubernetes.io/instance": "other"}},
        {"labels": INSTANCE} | owned_by("PerconaXtraDBCluster", "other"),
    ],
)
def test_a_strangers_object_is_a_clash(metadata):
    live = {"kind": "Service", "metadata": {"name": "db-pxc"} | metadata}
    with pytest.raises(NameClashError, match="Service db-pxc"):
        check_ownership(live, CLUSTER, CLUSTER)
