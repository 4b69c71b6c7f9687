"""Passes over a cluster whose pods no scheduler places, so that only the objects are at stake."""

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base import kinds
from ansible_collections.pxc.k8s.plugins.module_utils._base.objects import is_terminating, name_of
from ansible_collections.pxc.k8s.plugins.module_utils._engine.crds import due_crds
from ansible_collections.pxc.k8s.plugins.module_utils._engine.runner import dry_pass, run_pass
from ansible_collections.pxc.k8s.plugins.module_utils._kube.batch import reconcile_objects
from ansible_collections.pxc.k8s.plugins.module_utils._kube.client import Client

from lab.shell import wait_until
from tests.support.rendering import PROXYSQL
from tests.support.resources import cluster_resource, with_fields

UNPLACED = {f"{part}.schedulerName": "nobody" for part in ("pxc", "haproxy", "proxysql")}
DATA = "pxc.volumeSpec.persistentVolumeClaim"


class Cluster:
    def __init__(self, client, namespace):
        self.client, self.namespace = client, namespace

    def apply(self, fields):
        """One pass over the small cluster with these fields; returns its report."""
        resource = with_fields(cluster_resource(fields), UNPLACED)
        resource["metadata"]["namespace"] = self.namespace
        reconcile_objects(self.client, [resource], dry=False)
        return run_pass(self.client, "db", self.namespace).report

    def plan(self):
        report = dry_pass(self.client, self.get(kinds.CLUSTER, "db")).report
        # The StatefulSets' controller makes these in its own time.
        theirs = {"Pod", "PersistentVolumeClaim"}
        return [change.text for change in report.changes if theirs.isdisjoint(change.text.split())]

    def get(self, kind, name):
        return self.client.get(kind, name, self.namespace)

    def names(self, kind):
        found = self.client.list(kind, self.namespace)
        return {name_of(obj) for obj in found if not is_terminating(obj)}


@pytest.fixture
def cluster(kubeconfig, namespace):
    client = Client()
    reconcile_objects(client, due_crds(client), dry=False)
    yield Cluster(client, namespace)
    client.close()


@pytest.mark.parametrize("proxy", [{}, PROXYSQL], ids=["haproxy", "proxysql"])
@pytest.mark.parametrize("version", ["1.14.0", "1.19.0"])
def test_one_pass_creates_everything_and_the_next_has_nothing_to_do(cluster, version, proxy):
    fields = {
        "crVersion": version,
        "updateStrategy": "SmartUpdate",
        "pxc.configuration": "[mysqld]\n",
        "pxc.resources": {"limits": {"memory": "1024Mi", "cpu": 0.5}},
        "pxc.expose": {"enabled": True, "type": "NodePort"},
        "logcollector.enabled": True,
    }
    assert cluster.apply(fields | proxy).blocked == []
    workloads = {"db-pxc", "db-proxysql" if proxy else "db-haproxy"}
    assert cluster.names(kinds.STATEFUL_SET) == workloads
    assert cluster.names(kinds.DISRUPTION_BUDGET) == workloads
    assert cluster.plan() == []


def test_what_leaves_the_spec_leaves_the_cluster(cluster):
    cluster.apply(
        {
            "pxc.expose.enabled": True,
            "pxc.hookScript": "true",
            "haproxy.labels": {"team": "a"},
            "haproxy.nodeSelector": {"disk": "ssd"},
        }
    )
    assert {"db-pxc-0", "db-pxc-2", "db-haproxy-replicas"} < cluster.names(kinds.SERVICE)
    assert "db-pxc-hookscript" in cluster.names(kinds.CONFIG_MAP)

    cluster.apply({"haproxy.exposeReplicas.enabled": False, "updateStrategy": "OnDelete"})

    assert cluster.names(kinds.SERVICE) == {"db-pxc", "db-pxc-unready", "db-haproxy"}
    assert "db-pxc-hookscript" not in cluster.names(kinds.CONFIG_MAP)
    spec = cluster.get(kinds.STATEFUL_SET, "db-haproxy")["spec"]
    assert "team" not in spec["template"]["metadata"]["labels"]
    assert "nodeSelector" not in spec["template"]["spec"]
    assert spec["updateStrategy"] == {"type": "OnDelete"}


def test_a_config_map_of_the_users_own_is_used_and_kept(cluster):
    metadata = {"name": "db-haproxy", "namespace": cluster.namespace}
    own = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {"a": "1"}}
    own = cluster.client.create(own)
    cluster.apply({})
    cluster.client.patch(own, {"data": {"a": "2"}})
    assert cluster.plan() == ["updated StatefulSet db-haproxy"]


def test_switching_proxies_removes_the_old_one_but_no_claim(cluster):
    cluster.apply(PROXYSQL)
    wait_until(lambda: "proxydata-db-proxysql-0" in cluster.names(kinds.CLAIM), "ProxySQL's claim")
    cluster.apply({})
    wait_until(
        lambda: cluster.names(kinds.DISRUPTION_BUDGET) == {"db-pxc", "db-haproxy"}, "its budget"
    )
    assert cluster.names(kinds.STATEFUL_SET) == {"db-pxc", "db-haproxy"}
    assert not [name for name in cluster.names(kinds.SERVICE) if "proxysql" in name]
    assert "proxydata-db-proxysql-0" in cluster.names(kinds.CLAIM)


def test_proxysql_replaces_haproxy_only_from_1_19(cluster):
    cluster.apply({"crVersion": "1.18.0"})
    refused = dict(cluster.apply(PROXYSQL | {"crVersion": "1.18.0"}).blocked)
    assert "spec.proxysql.enabled: cannot replace HAProxy" in refused["InvalidSpec"]
    assert cluster.names(kinds.STATEFUL_SET) == {"db-pxc", "db-haproxy"}
    cluster.apply(PROXYSQL | {"crVersion": "1.19.0"})
    assert cluster.names(kinds.STATEFUL_SET) == {"db-pxc", "db-proxysql"}


def test_claim_templates_stay_as_they_are(cluster):
    cluster.apply({"crVersion": "1.15.0"})
    before = cluster.get(kinds.STATEFUL_SET, "db-pxc")["spec"]

    report = cluster.apply({f"{DATA}.storageClassName": "sized"})

    after = cluster.get(kinds.STATEFUL_SET, "db-pxc")["spec"]
    assert after["volumeClaimTemplates"] == before["volumeClaimTemplates"]
    assert after["template"] != before["template"]
    assert (
        f"spec.{DATA}.storageClassName: not applied" in dict(report.warnings)["ClaimTemplateKept"]
    )
    assert cluster.plan() == []
    assert cluster.apply({}).blocked == []
    refused = dict(cluster.apply({"pxc.volumeSpec": {"emptyDir": {}}}).blocked)
    assert "cannot be removed" in refused["InvalidSpec"]


def test_ignored_annotations_keep_what_others_set(cluster):
    ours = {"ignored": "spec", "managed": "spec"}
    fields = {"haproxy.exposePrimary.annotations": ours, "ignoreAnnotations": ["ignored"]}
    cluster.apply(fields)
    theirs = {"ignored": "live", "managed": "live", "foreign": "live"}
    service = cluster.get(kinds.SERVICE, "db-haproxy")
    cluster.client.patch(service, {"metadata": {"annotations": theirs}})
    cluster.apply(fields)
    annotations = cluster.get(kinds.SERVICE, "db-haproxy")["metadata"]["annotations"]
    assert (theirs | {"managed": "spec"}).items() <= annotations.items()


def test_a_service_changes_its_type_but_is_never_replaced_unasked(cluster):
    def expose(settings):
        report = cluster.apply({"haproxy.exposePrimary": settings})
        assert report.blocked == []
        spec = cluster.get(kinds.SERVICE, "db-haproxy")["spec"]
        return spec["type"], spec["clusterIP"], "ServiceKept" in dict(report.warnings)

    balancer = {"type": "LoadBalancer", "loadBalancerSourceRanges": ["10.0.0.0/8"]}
    headless = {"annotations": {"percona.com/headless-service": "true"}}
    _, address, _ = expose(balancer)
    assert expose(balancer | {"loadBalancerClass": "a.test/b"}) == ("LoadBalancer", address, True)
    assert expose({}) == ("ClusterIP", address, False)
    assert expose(headless) == ("ClusterIP", address, True)
    cluster.client.delete(cluster.get(kinds.SERVICE, "db-haproxy"))
    assert expose(headless) == ("ClusterIP", "None", False)


def test_a_closed_maintenance_window_holds_rolling_updates_back(cluster):
    def partition():
        strategy = cluster.get(kinds.STATEFUL_SET, "db-haproxy")["spec"]["updateStrategy"]
        return strategy["rollingUpdate"]["partition"]

    cluster.apply({})
    # It never turns Ready, so it stays the only pod to hold back.
    wait_until(lambda: cluster.get(kinds.POD, "db-haproxy-0"), "the first proxy")
    cluster.apply({"extensions.maintenanceWindows": [{"schedule": "7 3 29 2 *", "duration": "1m"}]})
    assert partition() == 1
    cluster.apply({})
    assert partition() == 0
