"""What keeps a restore from starting, and members from starting in the middle of one."""

import json
import re

import pytest
import yaml
from ansible_collections.pxc.k8s.plugins.module_utils._base import kinds
from ansible_collections.pxc.k8s.plugins.module_utils._base.objects import dig

from tests.support.backups import s3_storage
from tests.support.cluster import ROOT, LabCluster
from tests.support.podless import Podless
from tests.support.resources import resource_of

SOURCE = {"destination": "s3://backups/far/full", "storageName": "s3"}
BACKUP = {"storages": {"s3": s3_storage("far")}, "pitr": {"enabled": True, "storageName": "s3"}}


@pytest.fixture(scope="module")
def paused(kubectl, module_namespace, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    cluster = LabCluster(kubectl, module_namespace, folder, {"pause": True, "backup": BACKUP})
    cluster.deploy()
    return cluster


@pytest.mark.parametrize(
    ("playbook", "variables"),
    [
        ("restore", {"pxc_untill": "latest", "pxc_backup_source": SOURCE, "pxc_wait": False}),
        ("backup", {"pxc_delete_date": False, "pxc_backup": "b", "pxc_backup_state": "absent"}),
        ("teardown", {"pxc_namespac": "other"}),
    ],
)
def test_a_mistyped_variable_stops_a_playbook_that_deletes(paused, playbook, variables):
    output = paused.run(playbook, fails=True, **variables).output
    assert f"Unknown variable {next(iter(variables))}," in output
    assert paused.get("pxc")
    assert not paused.get("pxc-restore")


def test_every_variable_of_the_playbooks_and_roles_is_known():
    check = ROOT / "playbooks/tasks/known_variables.yml"
    files = [*ROOT.glob("playbooks/*.yml"), *ROOT.glob("roles/*/*/*.yml")]
    files.append(ROOT / "plugins/plugin_utils/inputs.py")
    used = {name for file in files for name in re.findall(r"\bpxc_\w+", file.read_text())}
    known = yaml.safe_load(check.read_text())[0]["vars"]["__known"]
    assert {name for name in used if not name.startswith("pxc_operator_")} == set(known)


@pytest.mark.parametrize(
    ("until", "why"), [("2999-01-01T00:00:00Z", "in the future"), ("-" * 36 + ":5", "not one GTID")]
)
def test_a_target_that_cannot_be_is_refused_before_anything_is_made(paused, until, why):
    request = {"pxc_backup_source": SOURCE, "pxc_until": until, "pxc_wait": False}
    assert why in paused.run("restore", fails=True, **request).output
    assert not paused.get("pxc-restore")


def test_the_plan_names_the_backup_and_the_stop_point(paused):
    request = {"pxc_backup_source": SOURCE, "pxc_until": "2020-05-06T09:30:00+02:00"}
    assert (
        "would replace all data by backup s3://backups/far/full with its binlogs "
        "until just before 2020-05-06 07:30:00 UTC"
    ) in paused.run("restore", "--check", **request).output


def left_by_the_first_release(namespace, stage, *, replay):
    """A cluster whose resource was made again, so that only the record tells of the restore."""
    db = Podless(namespace)
    request = db.put(resource_of("Restore", {"pxcCluster": "db", "backupName": "b"}, "half"))
    target = {"type": "latest", "date": "", "gtid": ""} if replay else None
    running = {
        "plan": {"name": "half", "uid": request["metadata"]["uid"], "source": {}, "target": target},
        "fingerprint": "0123",
        "cluster_uid": db.resource["metadata"]["uid"],
        "route": [not replay, False, replay],
        "progress": {"stage": stage, "mark": "", "error": ""},
        "claim": "gone",
        "made_claim": False,
        "history": None,
    }
    labels = {
        "app.kubernetes.io/name": "percona-xtradb-cluster",
        "app.kubernetes.io/instance": "db",
        "app.kubernetes.io/component": "restore",
    }
    record = {"apiVersion": "v1", "kind": "ConfigMap", "data": {"running": json.dumps(running)}}
    db.put(record | {"metadata": {"name": "db-restores", "labels": labels}})
    return db


def test_no_role_starts_members_on_half_swapped_data(namespace):
    db = left_by_the_first_release(namespace, "SWAP", replay=False)
    for role in ("users", "tls", "pxc"):
        db.run(role)
    assert db.get(kinds.STATEFUL_SET, "db-pxc")["spec"]["replicas"] == 0


def test_a_replay_that_cannot_be_checked_is_undone(namespace):
    db = left_by_the_first_release(namespace, "START_AGAIN", replay=True)
    db.run("restore")
    comments = dig(db.get(kinds.RESTORE, "half"), "status", "comments")
    assert "its replay cannot be checked" in comments
