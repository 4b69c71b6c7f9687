import os
import subprocess

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._features.backups.script_texts import (
    DELETE_STORED,
)

from tests.support.backup_world import World

DELETE = ["percona.com/delete-backup"]
BACKUP = "PerconaXtraDBClusterBackup"


def deleted(storage="s3", finalizers=DELETE, outcome="Complete", **status):
    world = World()
    world.ask(storage=storage, finalizers=finalizers)
    world.advance()
    if outcome:
        world.end_job("xb-b", outcome)
    world.advance()
    world.patch(world.backup, {"status": status})
    world.delete(world.backup)
    return world


def removal(world):
    world.advance()
    (name,) = [name for name in world.names("Job") if name.startswith("xb-delete-")]
    return name


def fail(world, log):
    world.log = log
    world.add_pod(removal(world), "Failed")
    world.advance()


@pytest.mark.parametrize("finalizer", ["percona.com/delete-backup", "delete-s3-backup"])
def test_the_finalizer_goes_when_the_data_has_and_those_of_others_stay(finalizer):
    world = deleted(finalizers=["example.com/audit", finalizer])
    job = removal(world)
    assert finalizer in world.backup["metadata"]["finalizers"]
    world.end_job(job)
    world.advance()
    assert world.backup["metadata"]["finalizers"] == ["example.com/audit"]
    assert not world.step.warning


@pytest.mark.parametrize(
    ("finalizers", "claims_left"), [(DELETE, 0), (["internal.percona.com/release-lock"], 1)]
)
def test_a_claim_goes_only_if_the_finalizer_asks(finalizers, claims_left):
    world = deleted("pvc", finalizers)
    world.advance()
    assert world.backup is None
    assert len(world.names("PersistentVolumeClaim")) == claims_left


def test_a_claim_that_the_backup_did_not_make_stays():
    world = deleted("pvc", destination="pvc/datadir-demo-pxc-0")
    world.create({"kind": "PersistentVolumeClaim", "metadata": {"name": "datadir-demo-pxc-0"}})
    world.advance()
    assert "not made for this backup" in world.step.warning
    assert "datadir-demo-pxc-0" in world.names("PersistentVolumeClaim")


@pytest.mark.parametrize("destination", ["s3://backups", "s3://backups/", "s3://backups/x/..", "?"])
def test_a_whole_bucket_is_never_a_backup(destination):
    world = deleted(destination=destination)
    world.advance()
    assert world.backup is None
    assert "was left" in world.step.warning
    assert world.names("Job") == ["xb-b"]


def test_data_that_another_backup_refers_to_stays():
    world = deleted()
    world.ask("copy")
    world.objects[BACKUP, "copy"]["status"] = world.backup["status"]
    world.advance()
    assert "another Backup refers to it" in world.step.warning
    assert world.names("Job") == ["xb-b"]


def test_a_running_job_is_stopped_before_its_data_is_deleted():
    world = deleted(outcome=None)
    world.objects["Job", "xb-b"]["metadata"]["finalizers"] = ["foregroundDeletion"]
    world.advance()
    assert (world.step.waiting, world.names("Job")) == ("its Job is stopping", ["xb-b"])
    del world.objects["Job", "xb-b"]
    assert removal(world)


def test_the_status_alone_is_enough_when_the_cluster_and_the_job_are_gone():
    world = deleted()
    world.cluster = world.setup = None
    del world.objects["Job", "xb-b"]
    (container,) = world.objects["Job", removal(world)]["spec"]["template"]["spec"]["containers"]
    assert container["image"] == "pxc-k8s/galera:0.2.0"
    assert {
        "name": "S3_BUCKET_PATH",
        "value": "demo-2027-01-02-03:04:05-996ad860-full",
    } in container["env"]


def test_a_deletion_that_fails_keeps_the_backup_and_makes_room_for_another_attempt():
    world = deleted()
    fail(world, "InvalidAccessKeyId")
    assert "stays" in world.step.warning and "refused the credentials" in world.step.warning
    assert world.objects["Job", removal(world)]["spec"]["ttlSecondsAfterFinished"] == 30


def test_it_is_given_up_when_nobody_is_left_to_mend_it():
    world = deleted()
    world.cluster = world.setup = None
    fail(world, "InvalidAccessKeyId")
    assert world.backup is None
    assert "s3://backups/demo-2027-01-02-03:04:05-996ad860-full was left" in world.step.warning


def test_a_failed_backup_is_not_held_by_the_settings_that_failed_it():
    world = deleted(outcome="Failed")
    fail(world, "InvalidAccessKeyId")
    assert world.backup is None


@pytest.mark.parametrize(
    ("refusal", "stays"),
    [("in namespace demo because it is being terminated", False), ("quota", True)],
)
def test_a_namespace_that_takes_no_job(refusal, stays):
    world = deleted()
    world.refusals["Job"] = refusal
    world.advance()
    assert (world.backup is not None) == stays
    assert refusal in world.step.warning


def run_script(folder, xbcloud, **variables):
    """With tools that only note their arguments, as Percona's image cannot be had."""
    calls = folder / "calls"
    for tool, ending in (("xbcloud", xbcloud), ("aws", "")):
        (folder / tool).write_text(
            f'#!/bin/sh\nprintf "%s|" {tool} "$@" >>{calls}\necho >>{calls}\n{ending}'
        )
        (folder / tool).chmod(0o755)
    environment = {"PATH": f"{folder}:{os.defpath}"} | variables
    result = subprocess.run(
        ["bash", "-c", DELETE_STORED], env=environment, capture_output=True, check=False
    )
    return result.returncode, calls.read_text().splitlines()


def test_the_script_removes_both_parts_with_their_checksums_and_takes_names_as_text(tmp_path):
    path, gone = "a b/$(id)*", 'echo "error: backup named x doesn\'t exists!"; exit 1'
    code, calls = run_script(
        tmp_path, gone, S3_BUCKET="b", S3_BUCKET_PATH=path, VERIFY_TLS="false", ENDPOINT="https://s"
    )
    assert code == 0
    assert calls == [
        call
        for name in (path, f"{path}.sst_info")
        for call in (
            f"xbcloud|delete|--storage=s3|--s3-bucket=b|--insecure|{name}|",
            f"aws|--endpoint-url=https://s|--no-verify-ssl|s3|rm|s3://b/{name}.md5|",
        )
    ]


def test_the_script_fails_with_xbcloud(tmp_path):
    code, calls = run_script(tmp_path, "exit 1", BACKUP_PATH="p")
    assert (code, calls) == (1, ["xbcloud|delete|--storage=azure|p|"])
