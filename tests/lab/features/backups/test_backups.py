"""Backups of a one-member cluster to every kind of storage, their failures and their deletion."""

from base64 import b64encode

import pytest

from lab import faults, stores
from lab.shell import wait_until
from tests.support.backups import (
    DELETE,
    azure_secret,
    azure_storage,
    back_up,
    backups_of,
    release_backups,
    s3_secret,
    s3_storage,
    secret,
)
from tests.support.cluster import ONE_MEMBER, LabCluster
from tests.support.stores import stored

ENCRYPT = ["--encrypt=AES256", "--encrypt-key=not-the-key"]
FAILURES = {
    "wrong-key": "refused the credentials",
    "wrong-azure-key": "refused the credentials",
    "no-bucket": "does not exist",
    "no-secret": 'secret "absent" not found',
    "no-ca-secret": 'secret "absent" not found',
    "untrusted": "certificate is not trusted",
    "closed-port": "cannot be reached",
    "encrypted": "cannot honour containerOptions.args",
}


@pytest.fixture(scope="module")
def cluster(lab, kubectl, module_namespace, tmp_path_factory):
    prefix, tls = module_namespace, {"endpointUrl": stores.S3_TLS_ENDPOINT}
    storages = {
        "s3": s3_storage(prefix),
        "own-ca": s3_storage(prefix, caBundle={"name": "ca", "key": "root"}, **tls),
        "unverified": s3_storage(prefix, credentialsSecret="spare", **tls) | {"verifyTLS": False},
        "azure": azure_storage(prefix),
        "wrong-key": s3_storage(prefix, credentialsSecret="wrong"),
        "wrong-azure-key": azure_storage(prefix, credentialsSecret="wrong-azure"),
        "no-bucket": s3_storage(prefix, bucket="absent"),
        "no-secret": s3_storage(prefix, credentialsSecret="absent"),
        "no-ca-secret": s3_storage(prefix, caBundle={"name": "absent", "key": "root"}, **tls),
        "encrypted": s3_storage(prefix) | {"containerOptions": {"args": {"xtrabackup": ENCRYPT}}},
        "untrusted": s3_storage(prefix, **tls),
        # The cluster's own headless Service: the name resolves, and nothing listens there.
        "closed-port": s3_storage(prefix, endpointUrl="http://demo-pxc:9"),
    }
    running = LabCluster(kubectl, module_namespace, tmp_path_factory.mktemp("cluster"), ONE_MEMBER)
    running.edit({"backup": {"storages": storages}})
    running.others += [
        azure_secret("azure"),
        azure_secret("wrong-azure", b64encode(b"not-the-key").decode()),
        s3_secret("spare"),
        s3_secret("wrong", "not-the-key"),
        secret("ca", root=lab.ca_certificate.read_text()),
    ]
    try:
        running.deploy()
        yield running
    finally:
        release_backups(running)
        running.discard()


def take(cluster, name, storage):
    result = back_up(cluster, name, storage=storage)
    assert result.get("backup", {}).get("state") == "Succeeded", result
    return result["backup"]["destination"]


def delete(cluster, name, **options):
    return back_up(cluster, name, state="absent", **options)


def test_the_playbook_takes_a_backup_once(lab, cluster):
    asked = {"pxc_storage": "s3", "pxc_backup": "first"}
    assert cluster.run("backup", "--check", **asked).changed
    assert not backups_of(cluster)
    run = cluster.run("backup", **asked)
    status = backups_of(cluster)["first"]["status"]
    assert status["state"] == "Succeeded"
    assert status["destination"] in run.output
    assert stored(lab, status["destination"] + "/")
    assert not cluster.run("backup", **asked).changed
    assert "first" in cluster.run("status").output


def test_a_backup_that_is_made_again_without_its_status_takes_no_other(lab, cluster):
    before = backups_of(cluster)["first"]
    everything = stored(lab, f"s3://{stores.BUCKET}/{cluster.namespace}/")
    cluster.kubectl("delete", "pxc-backup/first", "-n", cluster.namespace, "--cascade=foreground")
    kept = ("name", "namespace", "labels", "annotations")
    metadata = {key: value for key, value in before["metadata"].items() if key in kept}
    cluster.client.create(
        {key: before[key] for key in ("apiVersion", "kind", "spec")} | {"metadata": metadata}
    )
    cluster.run("backup", pxc_backup="first")
    assert backups_of(cluster)["first"]["status"] == before["status"]
    assert stored(lab, f"s3://{stores.BUCKET}/{cluster.namespace}/") == everything


@pytest.mark.parametrize(
    ("name", "options", "said"),
    [
        ("x", {"storage": "tape"}, "storage 'tape' is not in"),
        ("x", {}, "name the storage"),
        ("first", {"storage": "pvc"}, "exists with storageName s3"),
        ("x" * 64, {"storage": "s3"}, "at most 63"),
    ],
)
def test_a_wrong_request_creates_nothing(cluster, name, options, said):
    before = backups_of(cluster).keys()
    assert said in back_up(cluster, name, **options)["msg"]
    assert backups_of(cluster).keys() == before


@pytest.mark.parametrize("storage", ["own-ca", "azure"])
def test_deleting_the_data_spares_the_other_backups(lab, cluster, storage):
    destination = take(cluster, storage, storage)
    assert stored(lab, destination + "/")
    result = delete(cluster, storage, delete_data=True)
    assert (result.get("failed"), result["warnings"]) == (None, [])
    assert not stored(lab, destination)
    assert storage not in backups_of(cluster)
    assert stored(lab, backups_of(cluster)["first"]["status"]["destination"])


def test_failures_name_their_cause_long_before_the_job_would_give_up(lab, cluster):
    for storage in FAILURES:
        back_up(cluster, storage, storage=storage, wait=False)
    for storage in FAILURES:
        message = back_up(cluster, storage)["msg"]
        assert FAILURES[storage] in message
        assert "not-the-key" not in message
        assert backups_of(cluster)[storage]["status"]["state"] == "Failed"
    assert not stored(lab, backups_of(cluster)["encrypted"]["status"]["destination"])
    wait_until(
        lambda: not any(job["status"].get("active") for job in cluster.get("jobs")), "idle Jobs"
    )
    assert not delete(cluster, "wrong-key", delete_data=True).get("failed")
    assert "wrong-key" not in backups_of(cluster)


def test_a_backup_whose_secret_is_gone_goes_and_names_what_it_leaves(lab, cluster):
    destination = take(cluster, "orphan", "unverified")
    cluster.kubectl("delete", "secret", "spare", "-n", cluster.namespace)
    (warning,) = delete(cluster, "orphan", delete_data=True)["warnings"]
    assert f"{destination} was left" in warning
    assert "orphan" not in backups_of(cluster)
    assert stored(lab, destination)


def test_a_hold_suspends_a_backup_which_then_starts_over(lab, cluster):
    def hold(holds):
        status = {"status": {"extensions": {"holds": holds}}}
        cluster.client.patch(cluster.get("pxc", "demo"), status, subresource="status")

    back_up(cluster, "held", storage="s3", wait=False)
    hold({"a restore": {"members": 1}})
    try:
        assert back_up(cluster, "held", wait=False)["backup"]["state"] == "Suspended"
        wait_until(lambda: cluster.get("job", "xb-held")["status"].get("conditions"), "suspension")
    finally:
        hold(None)
    assert stored(lab, take(cluster, "held", "s3") + "/")


@pytest.mark.slow
def test_a_full_volume_is_named(cluster):
    small = {"storageClassName": "sized", "resources": {"requests": {"storage": "300Mi"}}}
    storage = {"type": "filesystem", "volume": {"persistentVolumeClaim": small}}
    cluster.edit({"backup": {"storages": {"small": storage}}}).deploy()
    cluster.sql(
        "CREATE DATABASE bulk",
        "CREATE TABLE bulk.rows_ (id INT PRIMARY KEY AUTO_INCREMENT, filling MEDIUMBLOB)",
        *["INSERT INTO bulk.rows_ (filling) VALUES (REPEAT(RANDOM_BYTES(1000), 8000))"] * 40,
    )
    assert "the volume is full" in back_up(cluster, "full", storage="small")["msg"]
    cluster.sql("DROP DATABASE bulk")
    delete(cluster, "full", delete_data=True)
    wait_until(lambda: not backup_claims(cluster), "the claim to go")


def test_resources_take_turns_and_deploy_does_not_wait_for_them(cluster):
    cluster.edit({"backup": {"allowParallel": False}})
    requests = [
        {
            "apiVersion": "pxc.percona.com/v1",
            "kind": "PerconaXtraDBClusterBackup",
            "metadata": {"name": name, "finalizers": ["delete-s3-backup"]},
            "spec": {"pxcCluster": "demo", "storageName": "pvc"},
        }
        for name in ("one", "two")
    ]
    # No node has this label, so the first holds the lock for as long as the test likes.
    cluster.edit({"backup": {"storages": {"pvc": {"nodeSelector": {"backups": "here"}}}}})
    cluster.others += requests
    cluster.deploy()
    del cluster.others[-2:]
    states = {name: backups_of(cluster)[name].get("status", {}) for name in ("one", "two")}
    assert (states["one"]["state"], states["two"]) == ("Starting", {})

    cluster.edit({"backup": {"storages": {"pvc": {"nodeSelector": None}}}})
    cluster.kubectl("delete", "pxc-backup", "one", "-n", cluster.namespace, "--wait=false")
    cluster.deploy()
    assert back_up(cluster, "two")["backup"]["state"] == "Succeeded"
    assert not delete(cluster, "one").get("failed")
    wait_until(lambda: len(backup_claims(cluster)) == 1, "the first claim to go")


def backup_claims(cluster):
    names = (claim["metadata"]["name"] for claim in cluster.get("pvc"))
    return [name for name in names if name.startswith("xb-")]


def test_backups_outlive_the_cluster_and_can_still_be_deleted(lab, cluster):
    (claim,) = backup_claims(cluster)
    cluster.run("teardown", pxc_delete_data=True)
    assert (faults.claim_directory(lab, cluster.namespace, claim) / "md5sum.txt").read_text()

    destination = backups_of(cluster)["first"]["status"]["destination"]
    patch = f'{{"metadata": {{"finalizers": ["{DELETE}"]}}}}'
    cluster.kubectl(
        "patch", "pxc-backup/first", "-n", cluster.namespace, "--type=merge", "-p", patch
    )
    cluster.run("backup", pxc_backup="first", pxc_backup_state="absent")
    assert not stored(lab, destination)

    delete(cluster, "two", delete_data=False)
    assert "two" not in backups_of(cluster)
    assert "deletionTimestamp" not in cluster.get("pvc", claim)["metadata"]
