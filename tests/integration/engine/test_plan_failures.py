"""What `deploy --check` fails for. Nothing is created, so no pod runs."""

import pytest

from tests.support.cluster import LabCluster
from tests.support.podless import storage

MARBLE = {"pxc": storage("1Gi", storageClassName="marble")}
SIDECAR = {"name": "agent", "image": "agent:1", "envFrom": [{"secretRef": {"name": "licence"}}]}
NO_KEYS = {"storages": {"s3": {"s3": {"credentialsSecret": "keys"}}}}


@pytest.fixture
def cluster(kubectl, namespace, tmp_path):
    return LabCluster(kubectl, namespace, tmp_path)


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        (MARBLE, "StorageClass marble"),
        ({"pxc": {"sidecars": [SIDECAR]}}, "Secret licence"),
        ({"backup": NO_KEYS | {"pitr": {"enabled": True, "storageName": "s3"}}}, "Secret keys"),
        ({"users": [{"name": "app", "passwordSecretRef": {"name": "app"}}]}, "Secret app"),
        ({"pxc": {"configuration": "[mysqld]\n" + "#" * 2**20}}, "spec.pxc.configuration"),
    ],
    ids=["class", "a sidecar's Secret", "a store's Secret", "a user's Secret", "configuration"],
)
def test_a_plan_that_cannot_succeed_fails(cluster, spec, cause):
    output = cluster.edit(spec).deploy("--check", fails=True).output
    assert cause in " ".join(output.rpartition("fatal:")[2].split())
    assert not cluster.get("secrets,services")


def test_what_the_files_bring_is_not_missing_and_an_idle_store_only_warns(cluster):
    cluster.others += [
        {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "licence"}},
        {"apiVersion": "storage.k8s.io/v1", "kind": "StorageClass", "metadata": {"name": "marble"}}
        | {"provisioner": "example.test/none"},
    ]
    cluster.edit(MARBLE).edit({"pxc": {"sidecars": [SIDECAR]}, "backup": NO_KEYS})
    assert "warning: storage s3 needs Secret keys" in cluster.deploy("--check").output
