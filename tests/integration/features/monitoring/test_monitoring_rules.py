"""The alert rules under Prometheus' own promtool."""

import json
import subprocess

import pytest

from lab.programs import promtool
from tests.support.rendering import rendered
from tests.support.resources import cluster_resource

HOUR, DAY = 3600, 86400


def objects(cron="0 3 * * *", **fields):
    monitored = {
        "extensions.monitoring.enabled": True,
        "backup.storages.s3": {"type": "s3", "s3": {"bucket": "b"}},
        "backup.schedule": [{"name": "nightly", "schedule": cron, "storageName": "s3"}],
    }
    return {obj["kind"]: obj for obj in rendered(cluster_resource(monitored | fields))}


def status(name, *values, cluster="db"):
    labels = 'namespace="shop",container="mysqld-exporter"'
    return {
        f'mysql_global_status_{name}{{{labels},pod="{cluster}-pxc-{ordinal}"}}': value
        for ordinal, value in enumerate(values)
    }


def disk(percent_free):
    claim = '{namespace="shop",persistentvolumeclaim="datadir-db-pxc-1"}'
    return {
        f"kubelet_volume_stats_available_bytes{claim}": percent_free,
        f"kubelet_volume_stats_capacity_bytes{claim}": 100,
    }


def cron_job(metric, seconds_ago):
    name = objects()["CronJob"]["metadata"]["name"]
    return {f'kube_cronjob_{metric}{{namespace="shop",cronjob="{name}"}}': -seconds_ago}


HEALTHY = (
    status("wsrep_cluster_status", 1, 1, 1)
    | status("wsrep_ready", 1, 1, 1)
    | status("wsrep_flow_control_paused_ns", "0+1e9", 0, 0)
    | status("ssl_server_not_after", 30 * DAY)
    | disk(50)
    | cron_job("created", 100 * DAY)
)
BACKED_UP = cron_job("status_last_successful_time", 25 * HOUR)
NO_PRIMARY = status("wsrep_cluster_status", 0, 0, 0)


@pytest.fixture
def assert_firing(tmp_path):
    def check(series, alerts, **settings):
        """The series hold for 20 minutes from time 0: a constant, or `start+step` a minute."""
        inputs = [
            {"series": name, "values": f"{value}x20" if "+" in str(value) else f"{value}+0x20"}
            for name, value in series.items()
        ]
        firing = {
            "expr": 'count by (alertname) (ALERTS{alertstate="firing"})',
            "eval_time": "20m",
            "exp_samples": [{"labels": f'{{alertname="{name}"}}', "value": 1} for name in alerts],
        }
        case = {"interval": "1m", "input_series": inputs, "promql_expr_test": [firing]}
        rules = objects(**settings)["PrometheusRule"]["spec"]
        (tmp_path / "rules.yml").write_text(json.dumps(rules))
        (tmp_path / "test.yml").write_text(
            json.dumps({"rule_files": ["rules.yml"], "tests": [case]})
        )
        for command in (["check", "rules", "rules.yml"], ["test", "rules", "test.yml"]):
            subprocess.run([promtool(), *command], cwd=tmp_path, check=True)

    return check


@pytest.mark.parametrize(
    ("trouble", "alerts"),
    [
        ({}, []),
        (status("wsrep_cluster_status", 0, 1, 1), []),
        (NO_PRIMARY, ["PXCQuorumLost"]),
        (NO_PRIMARY | status("wsrep_cluster_status", 1, cluster="db2"), ["PXCQuorumLost"]),
        (status("wsrep_ready", 1, 0, 1), ["PXCMemberMissing"]),
        (status("wsrep_flow_control_paused_ns", "0+12e9"), ["PXCFlowControl"]),
        (status("ssl_server_not_after", 6 * DAY), ["PXCCertificateExpiring"]),
        (disk(10), ["PXCDiskFillingUp"]),
        (disk(4), ["PXCDiskFillingUp", "PXCDiskAlmostFull"]),
        (cron_job("status_last_successful_time", 26 * HOUR), ["PXCBackupTooOld"]),
    ],
)
def test_each_trouble_fires_its_alert_alone(assert_firing, trouble, alerts):
    assert_firing(HEALTHY | BACKED_UP | trouble, alerts)


def test_silence_counts_as_lost_quorum(assert_firing):
    assert_firing({}, ["PXCQuorumLost"])


def test_a_paused_cluster_fires_nothing(assert_firing):
    assert_firing({}, [], pause=True)


def test_a_schedule_that_never_succeeded(assert_firing):
    assert_firing(HEALTHY, ["PXCBackupTooOld"])


@pytest.mark.parametrize(("days", "alerts"), [(7, []), (8, ["PXCBackupTooOld"])])
def test_a_weekly_schedule_gets_a_week(assert_firing, days, alerts):
    series = HEALTHY | cron_job("status_last_successful_time", days * DAY)
    assert_firing(series, alerts, cron="@weekly")
