from contextlib import suppress

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base.objects import timestamp
from hypothesis import given
from hypothesis import strategies as st

from tests.support.backup_world import KilledError, World

ONE_AT_A_TIME = {"backup": {"allowParallel": False}}


def error(world):
    assert world.backup["status"]["state"] == "Failed"
    return world.backup["status"]["error"]


def started(spec=None, **backup):
    world = World(spec)
    world.ask(**backup)
    assert world.advance() == "Starting"
    return world


def test_a_backup_goes_through_perconas_states_and_records_how_to_restore_it():
    world = started()
    world.add_pod("xb-b", "Running")
    assert world.advance() == "Running"
    world.end_job("xb-b")
    assert world.advance() == "Succeeded"
    status, uid = world.backup["status"], world.backup["metadata"]["uid"][:8]
    assert status["destination"] == f"s3://backups/demo-2027-01-02-03:04:05-{uid}-full"
    assert (status["storageName"], status["storage_type"]) == ("s3", "s3")
    assert status["s3"]["credentialsSecret"] == "demo-s3"
    assert status["completed"] == timestamp(world.now)


def test_a_claim_has_no_owner_and_the_job_has_its_backup():
    world = started(storage="pvc")
    (claim,) = world.names("PersistentVolumeClaim")
    assert world.backup["status"]["destination"] == f"pvc/{claim}"
    assert "ownerReferences" not in world.objects["PersistentVolumeClaim", claim]["metadata"]
    assert world.objects["Job", "xb-b"]["metadata"]["ownerReferences"][0]["name"] == "b"


def test_the_claim_of_an_earlier_backup_of_the_same_name_is_not_overwritten():
    world = started({"crVersion": "1.18.0"}, storage="pvc")
    del world.objects["Job", "xb-b"], world.objects["PerconaXtraDBClusterBackup", "b"]
    world.ask(storage="pvc")
    world.advance()
    assert "PersistentVolumeClaim xb-b exists" in error(world)
    assert not world.names("Job")


def test_a_job_of_another_backup_is_neither_followed_nor_stopped():
    world = World({"crVersion": "1.14.0"})
    for name in ("x" * 29 + "-one", "x" * 29 + "-two"):
        world.ask(name)
        world.advance(name)
    assert "is not this backup's" in error(world)
    assert world.names("Job") == ["xb-" + "x" * 29]


@pytest.mark.parametrize(
    ("spec", "ready", "status", "obstacle"),
    [
        ({}, 2, {}, "2 of 3 members are ready"),
        ({"unsafeFlags": {"backupIfUnhealthy": True}}, 0, {}, "no member is ready"),
        ({"pause": True}, 3, {}, "paused"),
        (
            {"unsafeFlags": {"backupIfUnhealthy": True}},
            3,
            {"extensions": {"holds": {"restore r": {"members": 1}}}},
            "held by restore r",
        ),
    ],
)
def test_a_backup_waits_for_its_cluster_until_the_starting_deadline(spec, ready, status, obstacle):
    world = World(spec)
    world.members(ready)
    world.cluster["status"] = status
    world.ask(spec={"startingDeadlineSeconds": 60})
    world.wait(59)
    assert world.advance() == ""
    assert obstacle in world.step.waiting
    world.wait(1)
    world.advance()
    assert "startingDeadlineSeconds (60)" in error(world)
    assert obstacle in error(world)
    assert not world.names("Job")


def test_the_unsafe_flag_lets_a_degraded_cluster_be_backed_up():
    world = World({"unsafeFlags": {"backupIfUnhealthy": True}})
    world.members(1)
    world.ask()
    assert world.advance() == "Starting"


def test_a_backup_is_suspended_while_a_member_is_down_and_then_resumed():
    world = started()
    world.members(2)
    assert world.advance() == "Suspended"
    assert world.objects["Job", "xb-b"]["spec"]["suspend"] is True
    world.members(3)
    assert world.advance() == "Starting"
    assert world.objects["Job", "xb-b"]["spec"]["suspend"] is False


def test_the_suspended_deadline_counts_from_the_suspension():
    world = started({"backup": {"suspendedDeadlineSeconds": 30}})
    world.wait(100)
    world.members(2)
    assert world.advance() == "Suspended"
    world.end_job("xb-b", "Suspended")
    world.wait(29)
    assert world.advance() == "Suspended"
    world.wait(1)
    world.advance()
    assert "suspendedDeadlineSeconds (30)" in error(world)
    assert not world.names("Job")


def test_the_running_deadline_names_what_kept_the_pod():
    world = started()
    unplaced = {"type": "PodScheduled", "reason": "Unschedulable", "message": "0/3 nodes fit"}
    world.add_pod("xb-b", "Pending", conditions=[unplaced])
    world.wait(1199)
    assert world.advance() == "Starting"
    world.wait(1)
    world.advance()
    assert error(world) == "runningDeadlineSeconds (1200) ran out: 0/3 nodes fit"


@pytest.mark.parametrize(
    ("line", "attempts", "cause"),
    [
        ("An error occurred (InvalidAccessKeyId) when calling", 1, "refused the credentials"),
        ("An error occurred (NoSuchBucket) when calling", 1, "does not exist"),
        ("ErrorCode:ContainerNotFound", 1, "does not exist"),
        ("socat[9] E write(1, 0x5, 8192): No space left on device", 1, "volume is full"),
        ("SSL validation failed [SSL: CERTIFICATE_VERIFY_FAILED]", 1, "not trusted"),
        ("Could not connect to the endpoint URL: https://s3", 2, "cannot be reached"),
        ("xbcloud: Probe failed. Please check your credentials", 2, "or refused"),
    ],
)
def test_a_plain_cause_ends_the_retries_and_keeps_the_pods_log(line, attempts, cause):
    world = started()
    world.log = f"+ xbcloud put\n{line}\n"
    for _ in range(attempts):
        assert world.advance() != "Failed"
        world.add_pod("xb-b", "Failed")
    world.advance()
    assert cause in error(world)
    assert world.objects["Job", "xb-b"]["spec"]["backoffLimit"] == 0


def test_other_failures_are_left_to_the_job_and_traced_commands_are_never_quoted():
    world = started()
    world.log = "[ERROR] Cannot find node for backup\n+ mysql -pERROR-AccessDenied-secret\n"
    for _ in range(5):
        world.add_pod("xb-b", "Failed")
    assert world.advance() != "Failed"
    world.end_job("xb-b", "Failed", reason="BackoffLimitExceeded")
    world.advance()
    assert error(world).endswith("failed: [ERROR] Cannot find node for backup")


def test_a_deleted_job_is_a_failure():
    world = started()
    del world.objects["Job", "xb-b"]
    world.advance()
    assert "Job was deleted" in error(world)


def test_an_unknown_storage_and_a_refused_job_are_named():
    world = World()
    world.ask(storage="tape")
    world.advance()
    assert "'tape'" in error(world) and "pvc, s3" in error(world)
    world.refusals["Job"] = "exceeded quota"
    world.ask("c")
    world.advance("c")
    assert error(world) == "exceeded quota"


def test_the_job_cannot_expire_before_its_outcome_is_recorded():
    world = started({"backup": {"ttlSecondsAfterFinished": 0}})
    assert "ttlSecondsAfterFinished" not in world.objects["Job", "xb-b"]["spec"]
    world.end_job("xb-b")
    assert world.advance() == "Succeeded"
    assert world.objects["Job", "xb-b"]["spec"]["ttlSecondsAfterFinished"] == 0


def test_the_lock_passes_on_although_nobody_watches_its_holder():
    world = started(ONE_AT_A_TIME)
    world.ask("c")
    assert world.advance("c") == ""
    assert "backup b comes first" in world.step.waiting
    world.end_job("xb-b")
    assert world.advance("c") == "Starting"
    assert world.advance("b") == "Succeeded"


def test_the_lock_of_a_deleted_backup_is_taken_over():
    world = started(ONE_AT_A_TIME)
    del world.objects["PerconaXtraDBClusterBackup", "b"]
    world.ask("c")
    assert world.advance("c") == "Starting"


@given(
    parallel=st.booleans(),
    storages=st.lists(st.sampled_from(["s3", "pvc"]), min_size=3, max_size=3),
    moves=st.lists(st.tuples(st.integers(0, 2), st.integers(0, 5), st.booleans()), max_size=25),
)
def test_runs_killed_at_any_write_end_each_backup_once_and_apart(parallel, storages, moves):
    world = World({"backup": {"allowParallel": parallel, "ttlSecondsAfterFinished": 0}})
    names = ["a", "b", "c"]
    for name, storage in zip(names, storages, strict=True):
        world.ask(name, storage)
    for index, writes, ends in moves + [(index, None, True) for index in range(3)] * 4:
        world.writes_left = writes
        with suppress(KilledError):
            world.advance(names[index])
        jobs = {name: world.objects["Job", name] for name in world.names("Job")}
        running = [name for name, job in jobs.items() if "status" not in job]
        assert parallel or len(running) <= 1
        if ends and running:
            world.end_job(running[0])
        for name, job in jobs.items():
            if "ttlSecondsAfterFinished" in job["spec"]:
                del world.objects["Job", name]
    statuses = [world.objects["PerconaXtraDBClusterBackup", name]["status"] for name in names]
    assert [status["state"] for status in statuses] == ["Succeeded"] * 3
    assert len({status["destination"] for status in statuses}) == 3
    assert sum(done.startswith("created Job") for done in world.done) == 3
    assert not world.names("Lease")
