"""The guard when only the server's container restarts, so that no init container runs."""

import shutil

from lab.shell import wait_until
from tests.support import scenarios, volumes
from tests.support.cluster import ONE_MEMBER

SPEC = ONE_MEMBER
MEMBER = "demo-pxc-0"


def test_a_member_whose_files_went_under_it_founds_no_cluster(lab, cluster):
    # The first pod still sees the permit to found the cluster.
    cluster.kubectl("delete", "pod", MEMBER, "-n", cluster.namespace)
    cluster.deploy()
    pods, folder = cluster.pod_uids(), volumes.directory(lab, cluster, MEMBER)
    shutil.rmtree(folder / "mysql")
    for name in ("grastate.dat", "gvwstate.dat"):
        (folder / name).unlink()
    scenarios.kill(lab, cluster, [MEMBER])

    def log():
        return cluster.kubectl("logs", MEMBER, "-c", "pxc", "-n", cluster.namespace)

    wait_until(lambda: "holding back" in log(), "the guard", timeout=60)
    cluster.deploy(fails=True)
    assert cluster.condition("Degraded")["reason"] == "NoData"
    assert not (folder / "mysql").exists()
    assert cluster.pod_uids()[MEMBER] == pods[MEMBER]
