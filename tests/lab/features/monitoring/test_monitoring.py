"""The exporter and the toolbox beside a real member."""

import re
from datetime import UTC, datetime, timedelta

import pytest

from lab.shell import wait_until
from tests.support.cluster import ONE_MEMBER
from tests.support.rendering import rendered

MONITORING = {
    "enabled": True,
    "exporter": {"image": "pxc-k8s/galera:0.2.0"},
    "toolbox": {"enabled": True},
}
# Debian's exporter cannot read a date whose day has one digit.
EXPIRY = (datetime.now(UTC) + timedelta(days=90)).replace(day=20)
SPEC = ONE_MEMBER | {
    "tls": {"certValidityDuration": f"{(EXPIRY - datetime.now(UTC)) // timedelta(hours=1)}h"},
    "extensions": {"monitoring": MONITORING},
}
PROMETHEUS_KINDS = ("PodMonitor", "PrometheusRule", "ServiceMonitor")


def in_toolbox(cluster, *command):
    rollout = ("rollout", "status", "deployment/demo-toolbox", "--timeout=120s")
    cluster.kubectl(*rollout, "-n", cluster.namespace)
    return cluster.kubectl(
        "exec", "deployment/demo-toolbox", "-n", cluster.namespace, "--", *command
    )


def test_the_exporter_serves_what_the_rules_ask_for(cluster):
    def scrape():
        text = in_toolbox(
            cluster, "curl", "-fsS", "--retry", "5", "http://demo-pxc-metrics:9104/metrics"
        )
        return "\nmysql_up 1" in text and dict(re.findall(r"(?m)^(mysql_\w+) (\S+)$", text))

    metrics = wait_until(scrape, "the exporter to reach its member")
    assert metrics["mysql_global_status_wsrep_cluster_status"] == "1"
    assert metrics["mysql_global_status_wsrep_cluster_size"] == "1"

    (rule,) = [obj for obj in rendered(cluster.resource) if obj["kind"] == "PrometheusRule"]
    asked = set(re.findall(r"mysql_\w+", str(rule["spec"])))
    assert len(asked) > 1
    assert asked <= metrics.keys()
    expiry = float(metrics["mysql_global_status_ssl_server_not_after"])
    assert expiry == pytest.approx(EXPIRY.timestamp(), abs=24 * 3600)


def test_the_toolbox_runs_sql_through_the_proxy(cluster):
    answer = in_toolbox(cluster, "/opt/toolbox/sql", "-Ne", "SELECT @@hostname, CURRENT_USER()")
    assert answer.split() == ["demo-pxc-0", "root@%"]


@pytest.fixture
def prometheus_crds(kubectl):
    """Stand-ins that take any spec."""
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    definitions = [
        {
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": f"{kind.lower()}s.monitoring.coreos.com"},
            "spec": {
                "group": "monitoring.coreos.com",
                "scope": "Namespaced",
                "names": {"kind": kind, "plural": f"{kind.lower()}s"},
                "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
            },
        }
        for kind in PROMETHEUS_KINDS
    ]
    kubectl.apply(*definitions)
    names = [f"crd/{crd['metadata']['name']}" for crd in definitions]
    kubectl("wait", "--for=condition=Established", "--timeout=120s", *names)
    yield
    kubectl("delete", *names)


def test_without_the_prometheus_operator_deploy_warns(cluster):
    run = cluster.deploy()
    assert run.changed == 0
    assert "no ServiceMonitor or PrometheusRule was created" in run.output


@pytest.mark.usefixtures("prometheus_crds")
def test_objects_come_and_go_without_a_restart(cluster):
    def deploy(**monitoring):
        cluster.edit({"extensions": {"monitoring": monitoring}}).deploy()
        found = cluster.get(",".join([*PROMETHEUS_KINDS, "deployments"]))
        return {obj["kind"] for obj in found}

    pods = cluster.pod_uids()
    assert deploy() == {"ServiceMonitor", "PrometheusRule", "Deployment"}
    assert deploy(monitor="PodMonitor", rules={"enabled": False}, toolbox=None) == {"PodMonitor"}
    assert "demo-toolbox" not in [obj["metadata"]["name"] for obj in cluster.get("configmaps")]
    assert cluster.pod_uids() == pods
