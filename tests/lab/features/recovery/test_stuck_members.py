"""Members that would wait for a long time, or keep another one waiting."""

import pytest

from lab.shell import wait_until
from tests.support import scenarios, volumes
from tests.support.cluster import ONE_MEMBER
from tests.support.load import Load

pytestmark = pytest.mark.slow


def test_a_joiner_that_has_given_up_is_restarted_and_an_empty_member_gives_way(lab, new_cluster):
    cluster = new_cluster()
    cluster.deploy()
    with Load(lab, cluster) as load:
        load.await_write()

    # Galera fails like this only by chance, so the line is written for it and the server cut off.
    joiner, line = "demo-pxc-2", "[ERROR] WSREP: Receiving IST failed, node restart required"
    in_joiner = ("exec", joiner, "-n", cluster.namespace, "-c", "pxc", "--", "sh", "-c")
    cluster.kubectl(*in_joiner, f"echo '{line}' >/proc/1/fd/2")
    cluster.sql("SET GLOBAL wsrep_provider_options = 'gmcast.isolate=1'", pod=joiner)
    unready = ("wait", "pod", joiner, "--for=condition=Ready=false", "--timeout=120s")
    cluster.kubectl(*unready, "-n", cluster.namespace)
    assert "its state transfer has failed" in cluster.deploy(pxc_timeout=200).output

    node = cluster.get("pod", "demo-pxc-1")["spec"]["nodeName"]
    claim = cluster.get("pvc", "datadir-demo-pxc-0")
    cluster.edit({"pause": True}).deploy()
    volumes.lose(cluster, "demo-pxc-0")
    del claim["spec"]["volumeName"]
    claim["metadata"] = {key: claim["metadata"][key] for key in ("name", "namespace", "labels")}
    claim["metadata"]["annotations"] = {"volume.kubernetes.io/selected-node": node}
    cluster.client.create(claim)
    wait_until(lambda: all(c["spec"].get("volumeName") for c in cluster.get("pvc")), "the volume")
    output = " ".join(cluster.edit({"pause": False}).deploy(fails=True).output.split())
    assert "restarted the cluster from demo-pxc-1" in output
    assert "delete claim datadir-demo-pxc-0" in output
    assert "acceptDataLoss" not in output
    volumes.lose(cluster, "demo-pxc-0")
    cluster.deploy()
    assert not load.lost()


def test_the_run_that_expands_a_full_volume_after_a_crash_finishes(lab, new_cluster):
    claim = {"storageClassName": "sized"}
    cluster = new_cluster(ONE_MEMBER).edit(
        {"pxc": {"volumeSpec": {"persistentVolumeClaim": claim}}}
    )
    cluster.deploy()
    data = volumes.directory(lab, cluster, "demo-pxc-0")
    with Load(lab, cluster) as load:
        load.await_write()
    marker = volumes.hold_down(lab, cluster, "demo-pxc-0")
    with pytest.raises(OSError, match="No space"), (data / "ballast").open("wb", 0) as ballast:
        while True:
            ballast.write(bytes(1 << 20))
    marker.unlink()
    cluster.deploy(fails=True)
    scenarios.grow_volumes(cluster)
    cluster.deploy()
    assert not load.lost()


def test_the_guard_holds_although_no_run_has_seen_the_cluster_serve(new_cluster):
    cluster = new_cluster(ONE_MEMBER)
    cluster.deploy(pxc_wait=False)
    ready = ("wait", "statefulset/demo-pxc", "--for=jsonpath={.status.readyReplicas}=1")
    cluster.kubectl(*ready, "-n", cluster.namespace, "--timeout=300s")
    volumes.lose(cluster, "demo-pxc-0")
    log = ("logs", "demo-pxc-0", "-c", "founding-guard", "-n", cluster.namespace)
    wait_until(lambda: "holding back" in cluster.kubectl(*log), "the guard to hold", timeout=120)
    cluster.deploy(fails=True)
    assert cluster.condition("Degraded")["reason"] == "NoData"
