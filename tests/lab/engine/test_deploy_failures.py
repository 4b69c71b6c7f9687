"""When a cluster cannot come up, deploy says why."""

import pytest

from tests.support.cluster import ONE_MEMBER

NO_PROXY = {"updateStrategy": "RollingUpdate", "haproxy": {"enabled": False}}
MISSING_CLASS = {"persistentVolumeClaim": {"storageClassName": "marble"}}


@pytest.mark.parametrize(
    ("pxc", "reason", "cause"),
    [
        ({"nodeSelector": {"disk": "marble"}}, "Unschedulable", "didn't match Pod's node affinity"),
        ({"volumeSpec": MISSING_CLASS}, "UnboundClaim", '"marble" not found'),
        (
            {"image": "absent:1", "imagePullPolicy": "Never"},
            "ImagePull",
            "absent:1 cannot be pulled",
        ),
        ({"configuration": "[mysqld]\nno_such_option=1\n"}, "CrashLoop", "no_such_option"),
        pytest.param({"hookScript": "exit 0"}, "CrashLoop", "code 0", marks=pytest.mark.slow),
    ],
    ids=["unschedulable", "unbound claim", "failed pull", "crash loop", "exit 0 in a loop"],
)
def test_the_cause_is_named(new_cluster, pxc, reason, cause):
    cluster = new_cluster(ONE_MEMBER).edit(NO_PROXY).edit({"pxc": pxc})
    message = cluster.deploy(fails=True).output.rpartition("cannot go on")[2]
    assert "demo-pxc-0" in message
    assert cause.replace('"', "") in message.replace("\\", "").replace('"', "")
    assert cluster.status()["state"] == "error"
    assert cluster.condition("Degraded")["reason"] == reason
