"""Backups and Restores in the file of a paused cluster, which has no pods to wait for."""

import pytest

from tests.support.cluster import LabCluster
from tests.support.resources import resource_of
from tests.support.restores import ask_for_restore, outcome


@pytest.fixture
def paused(kubectl, namespace, tmp_path):
    return LabCluster(kubectl, namespace, tmp_path, {"pause": True})


def said(run):
    return " ".join(run.output.split())


def test_a_failure_fails_every_deploy_of_its_document_which_still_does_the_rest(paused):
    paused.others += [
        resource_of("Restore", {"pxcCluster": "demo", "backupName": "absent"}, "fill"),
        resource_of("Backup", {"pxcCluster": "demo", "storageName": "nowhere"}, "save"),
    ]

    first = said(paused.deploy(fails=True))

    assert "restore fill failed: spec.backupName: there is no backup absent" in first
    assert "backup save failed:" in first
    assert "nowhere" in first
    assert paused.status()["state"] == "paused"

    for options in ((), ("--check",)):
        again = said(paused.deploy(*options, fails=True))
        assert "restore fill failed: spec.backupName" in again
        assert "backup save failed:" in again

    del paused.others[-2:]
    later = paused.deploy()
    assert later.changed == 0
    assert "restore fill failed (delete it once seen)" in said(later)


def test_a_run_that_does_not_wait_leaves_it_to_the_next_and_others_requests_fail_none(paused):
    paused.deploy()
    ask_for_restore(paused, "by-hand", backupName="absent")
    paused.others.append(
        resource_of("Restore", {"pxcCluster": "demo", "backupName": "absent"}, "fill")
    )
    paused.deploy(pxc_wait=False)
    assert outcome(paused, "fill")[0] == outcome(paused, "by-hand")[0] == "Failed"

    second = said(paused.deploy(fails=True))

    assert "restore fill failed:" in second
    assert "by-hand failed:" not in second
