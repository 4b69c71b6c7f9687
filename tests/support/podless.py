"""A cluster on the real API server whose pods no node takes, driven one pass at a time."""

from functools import cache

from ansible_collections.pxc.k8s.plugins.module_utils._base import kinds
from ansible_collections.pxc.k8s.plugins.module_utils._base.objects import dig
from ansible_collections.pxc.k8s.plugins.module_utils._base.x509 import read_tls_files
from ansible_collections.pxc.k8s.plugins.module_utils._core.manifests.labels import component_labels
from ansible_collections.pxc.k8s.plugins.module_utils._engine.runner import dry_pass, run_pass
from ansible_collections.pxc.k8s.plugins.module_utils._kube.batch import reconcile_objects
from ansible_collections.pxc.k8s.plugins.module_utils._kube.client import Client
from ansible_collections.pxc.k8s.plugins.module_utils._spec.cluster import parse_cluster
from ansible_collections.pxc.k8s.plugins.module_utils._spec.crds import crds

from tests.support.cluster import merged

NOWHERE = {"pxc.k8s/no-such-node": "true"}


def storage(size, **claim):
    claim |= {"resources": {"requests": {"storage": size}}}
    return {"volumeSpec": {"persistentVolumeClaim": claim}}


def resource(namespace, **spec):
    pods = {"image": "example.test/pxc:8.0.36-28.1", "nodeSelector": NOWHERE}
    base = {
        "pxc": pods | {"size": 3} | storage("1Gi"),
        "haproxy": pods | {"enabled": True, "size": 2, "image": "example.test/haproxy:2.8.5"},
    }
    return {
        "apiVersion": kinds.CLUSTER.api_version,
        "kind": kinds.CLUSTER.kind,
        "metadata": {"name": "db", "namespace": namespace},
        "spec": merged(base, spec),
    }


def reasons(findings):
    return [finding.reason for finding in findings]


@cache
def _install_crds():
    reconcile_objects(Client(), crds(), dry=False)


class Podless:
    def __init__(self, namespace, **spec):
        _install_crds()
        self.client, self.namespace = Client(), namespace
        self.resource = self.client.create(resource(namespace, **spec))
        self.cluster = parse_cluster(self.resource)

    def edit(self, **spec):
        self.client.patch(self.resource, {"spec": spec})

    def run(self, role):
        return run_pass(self.client, "db", self.namespace, role=role).report

    def plan(self, role):
        return dry_pass(self.client, self.client.reread(self.resource), role=role)

    def recall(self, key):
        return dig(self.client.reread(self.resource), "status", "extensions", key)

    def remember(self, **values):
        self.client.patch(self.resource, {"status": {"extensions": values}}, subresource="status")

    def get(self, kind, name):
        return self.client.get(kind, name, self.namespace)

    def versions(self, kind):
        """The objects of a kind, each with its resource version."""
        listed = self.client.list(kind, self.namespace)
        return {obj["metadata"]["name"]: obj["metadata"]["resourceVersion"] for obj in listed}

    def put(self, obj):
        """Create or replace, as someone else would."""
        obj = obj | {"metadata": obj["metadata"] | {"namespace": self.namespace}}
        live = self.client.reread(obj)
        if live is None:
            return self.client.create(obj)
        obj["metadata"]["resourceVersion"] = live["metadata"]["resourceVersion"]
        return self.client.replace(obj)

    def credentials(self, name="db-ssl-internal"):
        return read_tls_files(self.get(kinds.SECRET, name))

    def start_members(self):
        """Pods that stay Pending, so that the cluster does not count as stopped."""
        spec = {"nodeSelector": NOWHERE, "containers": [{"name": "pxc", "image": "example.test/x"}]}
        for ordinal in range(3):
            metadata = {
                "name": f"db-pxc-{ordinal}",
                "labels": component_labels(self.cluster, "pxc"),
            }
            self.put({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec})

    def stop_members(self):
        for pod in self.client.list(kinds.POD, self.namespace):
            self.client.delete(pod, grace_seconds=0)
