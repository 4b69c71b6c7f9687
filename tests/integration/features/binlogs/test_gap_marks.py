"""The mark of a binlog gap: its scripts against the lab's stores, and the Jobs that write it."""

import os
import subprocess
from base64 import b64encode

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base import kinds
from ansible_collections.pxc.k8s.plugins.module_utils._features.binlogs.manifests.gap_marks import (
    READ,
    WRITE,
    mark_path,
)

from lab import stores
from tests.support.backups import azure_storage, s3_storage
from tests.support.podless import Podless, reasons
from tests.support.stores import stored


def ask(lab, script, *destinations, **changes):
    """The exit code, and what was said."""
    if destinations[0].startswith("s3"):
        variables = {
            "S3_BUCKET": stores.BUCKET,
            "ENDPOINT": lab.url("s3"),
            "ACCESS_KEY_ID": stores.S3_ACCESS_KEY,
            "SECRET_ACCESS_KEY": stores.S3_SECRET_KEY,
        }
    else:
        variables = {
            "AZURE_ENDPOINT": f"{lab.url('azurite')}/{stores.AZURE_ACCOUNT}/",
            "AZURE_STORAGE_ACCOUNT": stores.AZURE_ACCOUNT,
            "AZURE_ACCESS_KEY": stores.AZURE_KEY,
        }
    result = subprocess.run(
        ["bash", "-c", script, "gap-mark", *map(mark_path, destinations)],
        env={"PATH": os.defpath} | variables | changes,
        capture_output=True,
        text=True,
        check=False,
    )
    return result.returncode, result.stdout + result.stderr


@pytest.mark.parametrize("scheme", ["s3", "azure"])
def test_a_mark_has_perconas_name_and_stops_only_its_own_backup(lab, namespace, scheme):
    folder = f"{scheme}://{stores.BUCKET}/{namespace}/"
    marked = ["a b$(id)/db-full", "db-2027-01-02-03:00:00-full"]

    assert ask(lab, WRITE, *(folder + name for name in marked)) == (0, "")

    assert stored(lab, folder) == [f"{namespace}/{name}.pitr-not-ready" for name in marked]
    for name in marked:
        code, said = ask(lab, READ, folder + name)
        assert code == 1
        assert "have a gap" in said
    assert ask(lab, READ, f"{folder}db-2027-01-03-03:00:00-full") == (0, "")


@pytest.mark.parametrize("script", [READ, WRITE], ids=["read", "write"])
@pytest.mark.parametrize("scheme", ["s3", "azure"])
def test_a_store_that_refuses_is_not_taken_to_have_no_mark(lab, scheme, script):
    wrong = {"SECRET_ACCESS_KEY": "wrong", "AZURE_ACCESS_KEY": b64encode(b"wrong").decode()}
    code, said = ask(lab, script, f"{scheme}://{stores.BUCKET}/full", **wrong)
    assert code == 1
    assert "HTTP 403" in said


def test_the_stores_certificate_is_checked_unless_that_is_turned_off(lab):
    destination, tls = f"s3://{stores.BUCKET}/unmarked", lab.url("s3-tls")
    code, said = ask(lab, READ, destination, ENDPOINT=tls)
    assert code == 1
    assert "certificate" in said
    assert ask(lab, READ, destination, ENDPOINT=tls, VERIFY_TLS="false") == (0, "")


def test_one_job_for_each_store_marks_the_backups_that_a_gap_follows(namespace):
    storages = {"s3": s3_storage("p"), "azure": azure_storage("p")}
    db = Podless(namespace, backup={"storages": storages})
    db.run("backups")
    for name, kind, ready in (
        ("a", "s3", "False"),
        ("b", "s3", "False"),
        ("c", "azure", "False"),
        ("d", "s3", "True"),
    ):
        backup = {
            "apiVersion": kinds.BACKUP.api_version,
            "kind": kinds.BACKUP.kind,
            "metadata": {"name": name},
            "spec": {"pxcCluster": "db", "storageName": kind},
        }
        condition = {"type": "PITRReady", "status": ready, "reason": "Test", "message": ""}
        status = {
            "state": "Succeeded",
            "destination": f"{kind}://backups/p/{name}",
            kind: storages[kind][kind] | {"credentialsSecret": "absent"},
            "conditions": [condition | {"lastTransitionTime": "2027-01-01T00:00:00Z"}],
        }
        db.client.patch(db.put(backup), {"status": status}, subresource="status")

    report = db.run("backups")

    marked = {
        job["metadata"]["ownerReferences"][0]["name"]: container["command"][4:]
        for job in db.client.list(kinds.JOB, namespace)
        for container in job["spec"]["template"]["spec"]["containers"]
    }
    assert marked == {
        "b": ["/backups/p/a.pitr-not-ready", "/backups/p/b.pitr-not-ready"],
        "c": ["/backups/p/c.pitr-not-ready"],
    }
    assert reasons(report.waiting) == []
    assert not db.plan("backups").report.due
