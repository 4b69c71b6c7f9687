"""The operator's manifests for `kubectl apply -k`, from the source that the installer uses."""

from __future__ import annotations

from ansible_collections.pxc.k8s.plugins.module_utils._core.manifests.pruning import SPARED
from ansible_collections.pxc.k8s.plugins.module_utils._engine.yaml_stream import yaml_stream
from ansible_collections.pxc.k8s.plugins.module_utils._operator.manifests.deployment import (
    Installation,
    operator_objects,
)
from ansible_collections.pxc.k8s.plugins.module_utils._spec.crds import REVISION_ANNOTATION, crds

HEADER = "# Written by `make generate`: do not edit.\n"


def files(crd_revision: int) -> dict[str, str]:
    """The revision is given, since this process has imported the one from before the change."""
    definitions = crds()
    for crd in definitions:
        crd["metadata"]["annotations"][REVISION_ANNOTATION] = str(crd_revision)
        crd["metadata"]["annotations"] |= SPARED
    # An operator's folder has no CRD or namespace: `kubectl delete -k` would take clusters along.
    folders = {
        "crds": definitions,
        "all-namespaces": operator_objects(Installation()),
        "one-namespace": operator_objects(Installation(watch=["pxc"])),
    }
    index = {
        "apiVersion": "kustomize.config.k8s.io/v1beta1",
        "kind": "Kustomization",
        "resources": ["objects.yaml"],
    }
    written = {}
    for folder, objects in folders.items():
        written[f"deploy/{folder}/kustomization.yaml"] = HEADER + yaml_stream([index])
        written[f"deploy/{folder}/objects.yaml"] = HEADER + yaml_stream(objects)
    return written
