"""What can happen to a member's volume."""

from contextlib import contextmanager

from lab import faults
from lab.shell import wait_until


def directory(lab, cluster, pod):
    return faults.claim_directory(lab, cluster.namespace, f"datadir-{pod}")


def lose(cluster, *pods):
    """Delete these members' claims, and their pods with no time to stop."""
    claims = {f"datadir-{pod}": cluster.get("pvc", f"datadir-{pod}") for pod in pods}
    cluster.kubectl("delete", "pvc", *claims, "-n", cluster.namespace, "--wait=false")
    lost = {claim["metadata"]["uid"] for claim in claims.values()}
    cluster.kubectl("delete", "pod", *pods, "-n", cluster.namespace, "--now", "--ignore-not-found")
    wait_until(
        lambda: lost.isdisjoint(claim["metadata"]["uid"] for claim in cluster.get("pvc")),
        "the claims to go",
    )


def hold_down(lab, cluster, pod):
    """Stop this member's server, and keep it stopped until the returned file is removed."""
    marker = directory(lab, cluster, pod) / "sleep-forever"
    marker.touch()
    cluster.kubectl("delete", "pod", pod, "-n", cluster.namespace)
    return marker


@contextmanager
def late(cluster, *pods):
    """For a `with` block, these stopped members' claims are Pending. Then their data is back."""
    kubectl, returning = cluster.kubectl, []
    for pod in pods:
        old = cluster.get("pvc", f"datadir-{pod}")
        volume = kubectl.json("get", "pv", old["spec"].pop("volumeName"))
        cluster.client.patch(volume, {"spec": {"persistentVolumeReclaimPolicy": "Retain"}})
        kubectl("delete", "pvc", f"datadir-{pod}", "-n", cluster.namespace)
        metadata = {key: old["metadata"][key] for key in ("name", "namespace", "labels")}
        new = old | {"metadata": metadata, "spec": old["spec"] | {"storageClassName": ""}}
        returning.append((volume, cluster.client.create(new)["metadata"]))
    try:
        yield
    finally:
        for volume, claim in returning:
            reference = {key: claim[key] for key in ("name", "namespace", "uid")}
            cluster.client.patch(volume, {"spec": {"claimRef": reference, "storageClassName": ""}})
        for volume, claim in returning:
            bound = "--for=jsonpath={.status.phase}=Bound"
            kubectl("wait", "pvc", claim["name"], bound, "-n", cluster.namespace, "--timeout=120s")
            kept = ("storageClassName", "persistentVolumeReclaimPolicy")
            cluster.client.patch(volume, {"spec": {key: volume["spec"][key] for key in kept}})
