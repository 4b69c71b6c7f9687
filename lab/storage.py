"""The lab's storage classes."""

import sys

from .processes import start_server
from .state import CHECKOUT, INSIDE, Lab

VOLUMES = INSIDE / "volumes"
STANDARD = "standard"
SIZED = "sized"
CLASSES = {STANDARD: "lab.local/directory", SIZED: "lab.local/loop-device"}


def start(lab: Lab) -> None:
    python = ("env", f"--chdir={CHECKOUT}", sys.executable, "-B")
    start_server(lab, "provisioner", *python, "-m", "lab.provisioner")
    is_default = "storageclass.kubernetes.io/is-default-class"
    lab.kubectl.apply(
        *(
            {
                "apiVersion": "storage.k8s.io/v1",
                "kind": "StorageClass",
                "metadata": {
                    "name": name,
                    "annotations": {is_default: str(name == STANDARD).lower()},
                },
                "provisioner": provisioner,
                "volumeBindingMode": "WaitForFirstConsumer",
                "allowVolumeExpansion": True,
            }
            for name, provisioner in CLASSES.items()
        )
    )
