"""The exporter and the toolbox beside a real member."""

import re
from datetime import datetime

from lab.shell import wait_until
from tests.support.cluster import ONE_MEMBER
from tests.support.rendering import rendered

MONITORING = {
    "enabled": True,
    "exporter": {"image": "pxc-k8s/galera:0.1.0"},
    "toolbox": {"enabled": True},
}
SPEC = ONE_MEMBER | {"extensions": {"monitoring": MONITORING}}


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
    expiry = "mysql_global_status_ssl_server_not_after"
    assert len(asked) > 1
    assert asked - {expiry} <= metrics.keys()
    # Debian's exporter cannot read a date whose day has one digit.
    certificates = cluster.status()["extensions"]["certificates"]
    expiries = [
        datetime.fromisoformat(moment) for name, moment in certificates.items() if "-ssl" in name
    ]
    if all(moment.day >= 10 for moment in expiries):
        assert float(metrics[expiry]) in [moment.timestamp() for moment in expiries]


def test_the_toolbox_runs_sql_through_the_proxy(cluster):
    answer = in_toolbox(cluster, "/opt/toolbox/sql", "-Ne", "SELECT @@hostname, CURRENT_USER()")
    assert answer.split() == ["demo-pxc-0", "root@%"]


def test_the_toolbox_goes_without_a_restart(cluster):
    pods = cluster.pod_uids()
    assert cluster.deploy().changed == 0
    cluster.edit({"extensions": {"monitoring": {"toolbox": None}}}).deploy()
    left = [obj["metadata"]["name"] for obj in cluster.get("deployments,configmaps,services")]
    assert "demo-toolbox" not in left
    assert "demo-pxc-metrics" in left
    assert cluster.pod_uids() == pods
