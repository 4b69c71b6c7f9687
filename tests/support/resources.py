"""Small valid resources, and a way to set their fields by path."""

import copy
from pathlib import Path

from ansible_collections.pxc.k8s.plugins.module_utils._spec.cluster import parse_cluster

ROOT = Path(__file__).parents[2]
CONFORMANCE = ROOT.parent / "shared" / "conformance"
CLAIM = {"persistentVolumeClaim": {"resources": {"requests": {"storage": "1Gi"}}}}


def with_fields(resource, fields):
    """A copy with fields of the spec set by dotted path; a number is an index into a list."""
    resource = copy.deepcopy(resource)
    for path, value in fields.items():
        *parents, last = (int(step) if step.isdigit() else step for step in path.split("."))
        node = resource["spec"]
        for step in parents:
            node = node[step] if isinstance(step, int) else node.setdefault(step, {})
        node[last] = copy.deepcopy(value)
    return resource


def resource_of(kind, spec, name="db"):
    return {
        "apiVersion": "pxc.percona.com/v1",
        "kind": f"PerconaXtraDBCluster{kind}",
        "metadata": {"name": name, "namespace": "shop"},
        "spec": spec,
    }


def cluster_resource(fields=None):
    spec = {"pxc": {"size": 3, "volumeSpec": CLAIM}, "haproxy": {"enabled": True, "size": 2}}
    return with_fields(resource_of("", spec), fields or {})


def cluster_with(fields=None):
    return parse_cluster(cluster_resource(fields))
