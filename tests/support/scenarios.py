"""Changes and faults for a running cluster, shared by the short tests and the chaos run."""

import secrets
import time

from lab import faults
from lab.shell import wait_until

SYSTEM_ACCOUNTS = ("root", "operator", "monitor", "xtrabackup", "replication", "proxyadmin")
# The lab has three nodes, so five members have to share.
ANYWHERE = {"pxc": {"affinity": {"antiAffinityTopologyKey": "none"}}}


def change_memory(cluster):
    memory = int(cluster.resource["spec"]["pxc"]["resources"]["requests"]["memory"][:-2])
    cluster.edit({"pxc": {"resources": {"requests": {"memory": f"{memory + 1}Mi"}}}})


def change_passwords(cluster):
    fresh = {account: secrets.token_hex(12) for account in SYSTEM_ACCOUNTS}
    secret = cluster.get("secret", f"{cluster.name}-secrets")
    cluster.client.patch(secret, {"stringData": fresh})


def ask_for_a_new_authority(cluster):
    cluster.edit({"extensions": {"caRotation": secrets.token_hex(4)}})


def grow_volumes(cluster):
    claim = cluster.resource["spec"]["pxc"]["volumeSpec"]["persistentVolumeClaim"]
    requests = claim["resources"]["requests"]
    requests["storage"] = f"{int(requests['storage'][:-2]) + 1}Gi"
    cluster.edit({"enableVolumeExpansion": True})


def kill(lab, cluster, pods):
    """SIGKILL these members at one moment, and return it once Kubernetes has noticed."""

    def runs():
        statuses = [cluster.get("pod", pod)["status"]["containerStatuses"][0] for pod in pods]
        return {status["containerID"] for status in statuses if "running" in status["state"]}

    before = runs()
    faults.kill_containers(lab, cluster.namespace, pods, "pxc")
    moment = time.monotonic()
    wait_until(lambda: not runs() & before, "the kubelets to report the deaths")
    return moment


def kill_all(lab, cluster):
    return kill(lab, cluster, cluster.members())


def kill_all_with_the_writer_behind(lab, cluster):
    """Member 0 stops applying, so that the others go on to acknowledge rows that it lacks."""
    first, second = cluster.members()[:2]
    count = "SELECT COUNT(*) FROM loadtest.numbers"
    with cluster.session(first) as frozen:
        frozen.query("SET GLOBAL wsrep_desync = ON")
        frozen.query("FLUSH TABLES WITH READ LOCK")
        behind = frozen.value(count)
        wait_until(lambda: cluster.sql(count, pod=second)[0][0] > behind + 10, "rows elsewhere")
        return kill_all(lab, cluster)


def kill_all_during_a_state_transfer(lab, cluster):
    joiner = cluster.members()[-1]
    volume = faults.claim_directory(lab, cluster.namespace, f"datadir-{joiner}")
    cluster.sql(
        "CREATE TABLE IF NOT EXISTS loadtest.ballast (n INT PRIMARY KEY, filler TEXT)"
        " SELECT seq n, REPEAT('x', 4000) filler FROM loadtest.seq_1_to_5000"
    )
    (volume / "grastate.dat").unlink()
    cluster.kubectl("delete", "pod", joiner, "-n", cluster.namespace, "--wait=false")
    wait_until((volume / "sst_in_progress").exists, "the state transfer", timeout=180)
    return kill_all(lab, cluster)
