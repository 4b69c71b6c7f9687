"""Alert rules, on metrics of mysqld_exporter, the kubelet and kube-state-metrics."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import islice, pairwise

from ...._base import kinds
from ...._base.objects import Object
from ...._core.manifests import names
from ...._core.manifests.cron_jobs import cron_job_name
from ...._core.manifests.parts import manifest
from ...._spec.cluster import Cluster
from ...._spec.schedule import CronTimes, parse_schedule
from ...backups.manifests.schedules import COMPONENT as SCHEDULES

EXPORTER = "mysqld-exporter"
_STATUS = "mysql_global_status"
_TIME_FOR_A_BACKUP = timedelta(hours=2)

# Name, severity, how long it must last, expression, summary.
_Alert = tuple[str, str, str, str, str]


def prometheus_rule(cluster: Cluster, labels: dict[str, str]) -> Object:
    alerts = [*_members(cluster), *_disks(cluster), *_backups(cluster)]
    rules = [
        {
            "alert": name,
            "expr": expression,
            "for": lasting,
            "labels": {
                "severity": severity,
                "namespace": cluster.namespace,
                "pxc_cluster": cluster.name,
            },
            "annotations": {"summary": summary},
        }
        for name, severity, lasting, expression, summary in alerts
    ]
    name = names.workload(cluster, "pxc")
    # A cluster that was stopped on purpose has no metrics and takes no backups.
    spec = {"groups": [{"name": name, "rules": rules}] if cluster.spec.pxc.size else []}
    return manifest(cluster, kinds.PROMETHEUS_RULE, name, labels, spec=spec)


def _members(cluster: Cluster) -> Iterator[_Alert]:
    pods = f"{names.workload(cluster, 'pxc')}-[0-9]+"
    ours = f'{{namespace="{cluster.namespace}",pod=~"{pods}",container="{EXPORTER}"}}'
    size = cluster.spec.pxc.size
    yield (
        "PXCQuorumLost",
        "critical",
        "1m",
        f"absent({_STATUS}_wsrep_cluster_status{ours} == 1)",
        "No member reports a primary component, so the cluster takes no writes.",
    )
    yield (
        "PXCMemberMissing",
        "warning",
        "10m",
        f"count(max by (pod) ({_STATUS}_wsrep_ready{ours}) == 1) < {size}",
        f"Only {{{{ $value }}}} of {size} members take queries.",
    )
    yield (
        "PXCFlowControl",
        "warning",
        "5m",
        f"max(rate({_STATUS}_wsrep_flow_control_paused_ns{ours}[5m])) / 1e9 > 0.1",
        "A slow member pauses writes {{ $value | humanizePercentage }} of the time.",
    )
    if cluster.spec.tls.enabled:
        # Well after the renewal that is due when a third of a short lifetime is left.
        lead = min(timedelta(days=7), cluster.spec.tls.cert_validity_duration / 6)
        left = f"min by (pod) ({_STATUS}_ssl_server_not_after{ours}) - time()"
        yield (
            "PXCCertificateExpiring",
            "warning",
            "1m",
            f"{left} < {lead.total_seconds():.0f}",
            "The certificate of {{ $labels.pod }} expires in {{ $value | humanizeDuration }}.",
        )


def _disks(cluster: Cluster) -> Iterator[_Alert]:
    if cluster.spec.pxc.volume_spec.persistent_volume_claim is None:
        return
    claims = names.data_claim(cluster, 0).removesuffix("0") + "[0-9]+"
    ours = f'{{namespace="{cluster.namespace}",persistentvolumeclaim=~"{claims}"}}'
    share = (
        f"kubelet_volume_stats_available_bytes{ours} / kubelet_volume_stats_capacity_bytes{ours}"
    )
    summary = "{{ $labels.persistentvolumeclaim }} has {{ $value | humanizePercentage }} free."
    for name, severity, lasting, threshold in (
        ("PXCDiskFillingUp", "warning", "10m", 0.15),
        ("PXCDiskAlmostFull", "critical", "1m", 0.05),
    ):
        expression = f"min by (persistentvolumeclaim) ({share}) < {threshold}"
        yield name, severity, lasting, expression, summary


def _backups(cluster: Cluster) -> Iterator[_Alert]:
    schedules = cluster.spec.backup.schedule
    if not schedules:
        return
    limit = cluster.spec.extensions.monitoring.rules.max_backup_age or (
        min(_longest_pause(schedule.schedule) for schedule in schedules) + _TIME_FOR_A_BACKUP
    )
    jobs = "|".join(cron_job_name(cluster, SCHEDULES, schedule.name) for schedule in schedules)
    ours = f'{{namespace="{cluster.namespace}",cronjob=~"{jobs}"}}'
    # Until the first success, age counts from when the schedule was made.
    newest = (
        f"max(kube_cronjob_status_last_successful_time{ours}) or min(kube_cronjob_created{ours})"
    )
    yield (
        "PXCBackupTooOld",
        "warning",
        "5m",
        f"time() - ({newest}) > {limit.total_seconds():.0f}",
        "No scheduled backup has succeeded for {{ $value | humanizeDuration }}.",
    )


def _longest_pause(cron: str) -> timedelta:
    """In whole days, and counted from a fixed date so that the rule never changes by itself."""
    days = parse_schedule(cron).expression.split()[2:]
    midnights = CronTimes(" ".join(["0", "0", *days]), "").after(datetime(2024, 1, 1, tzinfo=UTC))
    return max(later - earlier for earlier, later in pairwise(islice(midnights, 60)))
