"""What the pod of a scheduled backup is given. A test checks that this list is exact."""

from __future__ import annotations

from ..._core.manifests.cron_jobs import Program
from ..._core.programs import pack
from . import scheduled_run

MODULES = (
    "_base.errors",
    "_base.kinds",
    "_base.objects",
    "_base.requests",
    "_core.decisions.job_outcome",
    "_core.decisions.members",
    "_core.decisions.pod_trouble",
    "_core.decisions.writes",
    "_core.jobs",
    "_core.manifests.exit_codes",
    "_core.manifests.parts",
    "_core.manifests.pruning",
    "_features.backups.decisions.deletion",
    "_features.backups.decisions.history",
    "_features.backups.decisions.record",
    "_features.backups.decisions.retention",
    "_features.backups.decisions.taking",
    "_features.backups.decisions.terms",
    "_features.backups.driver",
    "_features.backups.manifests.binlog_folder",
    "_features.backups.manifests.removal",
    "_features.backups.manifests.setup",
    "_features.backups.manifests.storage",
    "_features.backups.script_texts",
    "_features.lineage.decisions.histories",
    "_features.lineage.decisions.record_format",
    "_kube.api",
    "_kube.api_error",
    "_kube.events",
    "_kube.paths",
    "_kube.pod_client",
)


def backup_program() -> Program:
    return pack(scheduled_run, MODULES)
