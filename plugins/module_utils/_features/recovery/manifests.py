"""A member's pod as its StatefulSet's controller would make it."""

from __future__ import annotations

from ..._base.objects import Object, name_of, owner_reference


def member_pod(stateful_set: Object, ordinal: int) -> Object:
    spec, template = stateful_set["spec"], stateful_set["spec"]["template"]
    name = f"{name_of(stateful_set)}-{ordinal}"
    claims = [
        {"name": name_of(claim), "persistentVolumeClaim": {"claimName": f"{name_of(claim)}-{name}"}}
        for claim in spec.get("volumeClaimTemplates", [])
    ]
    identity = {
        "controller-revision-hash": stateful_set["status"]["updateRevision"],
        "statefulset.kubernetes.io/pod-name": name,
        "apps.kubernetes.io/pod-index": str(ordinal),
    }
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {
            "name": name,
            "namespace": stateful_set["metadata"]["namespace"],
            "labels": template["metadata"]["labels"] | identity,
            "annotations": template["metadata"].get("annotations", {}),
            "ownerReferences": [owner_reference(stateful_set)],
        },
        "spec": template["spec"]
        | {
            "hostname": name,
            "subdomain": spec["serviceName"],
            "volumes": [*claims, *template["spec"].get("volumes", [])],
        },
    }
