import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._core.decisions.claim_templates import (
    kept_templates,
)

from tests.support.rendering import objects_with
from tests.support.resources import CLAIM

DATA = "pxc.volumeSpec.persistentVolumeClaim"
SIDECAR = {
    "pxc.sidecarPVCs": [{"metadata": {"name": "logs"}, "spec": CLAIM["persistentVolumeClaim"]}]
}


def desired(fields):
    return objects_with(fields)["StatefulSet db-pxc"]


def stored(fields):
    live = desired(fields)
    for template in live["spec"].get("volumeClaimTemplates", []):
        template["spec"] = {"volumeMode": "Filesystem"} | template["spec"]
        template["status"] = {"phase": "Pending"}
    return live


def test_server_defaults_and_another_spelling_are_no_change():
    wanted = desired({f"{DATA}.resources.requests.storage": "1024Mi"})
    kept = kept_templates("pxc", wanted, stored({}))
    assert kept == (wanted["spec"]["volumeClaimTemplates"], [], [])


@pytest.mark.parametrize(
    ("before", "change", "unapplied"),
    [
        ({"crVersion": "1.15.0"}, {"crVersion": "1.16.0"}, []),
        ({}, {f"{DATA}.resources.requests.storage": "2Gi"}, []),
        ({}, {f"{DATA}.storageClassName": "ssd"}, [f"spec.{DATA}.storageClassName"]),
        ({}, {f"{DATA}.accessModes": ["ReadWriteMany"]}, [f"spec.{DATA}.accessModes"]),
        (
            SIDECAR,
            {"pxc.sidecarPVCs.0.spec.resources.requests.storage": "2Gi"},
            ["spec.pxc.sidecarPVCs[logs].spec.resources.requests.storage"],
        ),
    ],
)
def test_the_live_templates_stay(before, change, unapplied):
    live = stored(before)
    kept = kept_templates("pxc", desired(before | change), live)
    assert kept == (live["spec"]["volumeClaimTemplates"], unapplied, [])


@pytest.mark.parametrize(
    ("before", "after", "path", "verb"),
    [
        ({}, {"pxc.volumeSpec": {"emptyDir": {}}}, f"spec.{DATA}", "removed"),
        ({"pxc.volumeSpec": {"emptyDir": {}}}, {}, f"spec.{DATA}", "added"),
        ({}, SIDECAR, "spec.pxc.sidecarPVCs[logs]", "added"),
    ],
)
def test_a_template_can_neither_come_nor_go(before, after, path, verb):
    [problem] = kept_templates("pxc", desired(after), stored(before)).refused
    assert problem.path == path
    assert f"cannot be {verb}" in problem.message
