"""Makes, grows and removes the volumes of the lab's two storage classes.

Runs inside the lab as `python -m lab.provisioner`.
"""

import json
import os
import shutil
import subprocess
import threading
import time
import traceback
from pathlib import Path
from typing import Any

from kubernetes.utils.quantity import parse_quantity

from .pki import KUBECONFIG
from .shell import run
from .state import INSIDE, Kubectl
from .storage import CLASSES, SIZED, VOLUMES

Object = dict[str, Any]

SELECTED_NODE = "volume.kubernetes.io/selected-node"
SMALLEST_XFS = "300Mi"

kubectl = Kubectl(INSIDE, KUBECONFIG)


def serve_claim(claim: Object, volumes: dict[str, Object]) -> None:
    volume = volumes.get(claim["spec"].get("volumeName") or _volume_name(claim))
    if volume is None:
        if claim["status"]["phase"] == "Pending" and _selected_node(claim):
            provision(claim)
    elif claim["status"]["phase"] == "Bound":
        wanted = claim["spec"]["resources"]["requests"]["storage"]
        if parse_quantity(wanted) > parse_quantity(claim["status"]["capacity"]["storage"]):
            expand(claim, volume, wanted)


def provision(claim: Object) -> None:
    metadata, spec = claim["metadata"], claim["spec"]
    directory = VOLUMES / _volume_name(claim)
    directory.mkdir(parents=True, exist_ok=True)
    size = spec["resources"]["requests"]["storage"]
    if spec["storageClassName"] == SIZED:
        size = max(size, SMALLEST_XFS, key=parse_quantity)
        if not directory.is_mount():
            run("truncate", f"--size={int(parse_quantity(size))}", _disk(directory))
            run("mkfs.xfs", "-f", _disk(directory))
            run("mount", "-o", "loop", _disk(directory), directory)
    directory.chmod(0o777)
    node = {"key": "kubernetes.io/hostname", "operator": "In", "values": [_selected_node(claim)]}
    # The annotation leaves a released volume for us to delete.
    provisioned_by = {"pv.kubernetes.io/provisioned-by": CLASSES[spec["storageClassName"]]}
    kubectl.apply(
        {
            "apiVersion": "v1",
            "kind": "PersistentVolume",
            "metadata": {"name": directory.name, "annotations": provisioned_by},
            "spec": {
                "capacity": {"storage": size},
                "accessModes": spec["accessModes"],
                "storageClassName": spec["storageClassName"],
                "persistentVolumeReclaimPolicy": "Delete",
                "claimRef": {key: metadata[key] for key in ("namespace", "name", "uid")},
                "local": {"path": str(directory)},
                "nodeAffinity": {"required": {"nodeSelectorTerms": [{"matchExpressions": [node]}]}},
            },
        }
    )


def expand(claim: Object, volume: Object, size: str) -> None:
    directory = VOLUMES / volume["metadata"]["name"]
    if directory.is_mount():
        os.truncate(_disk(directory), int(parse_quantity(size)))
        device = run("findmnt", "--noheadings", "--output=SOURCE", directory).strip()
        run("losetup", "--set-capacity", device)
        run("xfs_growfs", directory)
    capacity = {"capacity": {"storage": size}}
    kubectl("patch", "pv", directory.name, "--patch", json.dumps({"spec": capacity}))
    metadata = claim["metadata"]
    target = ("pvc", metadata["name"], "--namespace", metadata["namespace"], "--subresource=status")
    kubectl("patch", *target, "--patch", json.dumps({"status": capacity}))


def reclaim(volume: Object) -> None:
    released = volume["status"].get("phase") == "Released"
    if not released or volume["spec"]["persistentVolumeReclaimPolicy"] != "Delete":
        return
    directory = VOLUMES / volume["metadata"]["name"]
    if directory.is_mount():
        run("umount", "--lazy", directory)
    _disk(directory).unlink(missing_ok=True)
    if directory.exists():
        shutil.rmtree(directory)
    kubectl("delete", "pv", directory.name, "--wait=false", "--ignore-not-found")


def reconcile() -> None:
    listed = kubectl.json("get", "pv,pvc", "--all-namespaces")["items"]
    ours = [item for item in listed if item["spec"].get("storageClassName") in CLASSES]
    volumes = {v["metadata"]["name"]: v for v in ours if v["kind"] == "PersistentVolume"}
    for item in ours:
        try:
            if item["kind"] == "PersistentVolume":
                reclaim(item)
            else:
                serve_claim(item, volumes)
        except Exception:  # One bad claim must not hold up the others.
            traceback.print_exc()


def watch(kind: str, changed: threading.Event) -> None:
    command = kubectl.argv("get", kind, "--all-namespaces", "--watch", "--output=name")
    while True:
        with subprocess.Popen(command, stdout=subprocess.PIPE) as watcher:
            for _ in watcher.stdout or ():
                changed.set()
        time.sleep(1)


def main() -> None:
    changed = threading.Event()
    for kind in ("pv", "pvc"):
        threading.Thread(target=watch, args=(kind, changed)).start()
    while True:
        changed.wait(timeout=30)
        changed.clear()
        try:
            reconcile()
        except Exception:  # The API server may be away for a moment.
            traceback.print_exc()


def _volume_name(claim: Object) -> str:
    return f"pvc-{claim['metadata']['uid']}"


def _selected_node(claim: Object) -> str:
    return str(claim["metadata"].get("annotations", {}).get(SELECTED_NODE, ""))


def _disk(directory: Path) -> Path:
    return directory.with_suffix(".xfs")


if __name__ == "__main__":
    main()
