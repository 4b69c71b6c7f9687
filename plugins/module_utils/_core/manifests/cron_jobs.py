"""A CronJob that runs some of the collection's own code, with no operator and no playbook."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Sequence
from typing import NamedTuple

from ..._base import kinds
from ..._base.objects import Object
from ..._spec.cluster import Cluster
from ..._spec.schedule import parse_schedule
from ..._spec.storages import Storage
from . import names
from .exit_codes import GAVE_UP
from .labels import component_labels
from .parts import compact, env, field_env, manifest, mount, unprivileged
from .rbac import binding_fields

_ARCHIVE = "program.zip"
_DIRECTORY = "/program"

# What a schedule consists of, each kind before those that it needs.
SCHEDULE_KINDS = (
    kinds.CRON_JOB,
    kinds.CONFIG_MAP,
    kinds.ROLE_BINDING,
    kinds.ROLE,
    kinds.SERVICE_ACCOUNT,
)


class Program(NamedTuple):
    entry: str
    # A zip file of its modules, in base64.
    archive: str


def program_account(cluster: Cluster, component: str, rules: Sequence[Object]) -> list[Object]:
    name, labels = names.workload(cluster, component), component_labels(cluster, component)
    binding = binding_fields(kinds.ROLE, name, name, cluster.namespace)
    return [
        manifest(cluster, kinds.SERVICE_ACCOUNT, name, labels),
        manifest(cluster, kinds.ROLE, name, labels, rules=list(rules)),
        manifest(cluster, kinds.ROLE_BINDING, name, labels, **binding),
    ]


def program_files(cluster: Cluster, component: str, program: Program, settings: Object) -> Object:
    """The program finds `settings.json` in its working directory."""
    text = {"settings.json": json.dumps(settings, indent=1, sort_keys=True) + "\n"}
    files = {"data": text, "binaryData": {_ARCHIVE: program.archive}}
    name, labels = names.workload(cluster, component), component_labels(cluster, component)
    return manifest(cluster, kinds.CONFIG_MAP, name, labels, **files)


def cron_job(
    cluster: Cluster, component: str, program: Program, name: str, cron: str, near: Storage
) -> Object:
    """Gives the program its schedule's `name` as SCHEDULE, and its Job's name as RUN."""
    labels = component_labels(cluster, component)
    times = parse_schedule(cron)
    give_up = {"action": "FailJob", "onExitCodes": {"operator": "In", "values": [GAVE_UP]}}
    job = {
        "backoffLimit": 6,
        "podFailurePolicy": {"rules": [give_up]},
        "template": {
            "metadata": compact({"labels": labels, "annotations": near.annotations}),
            "spec": _pod(cluster, component, program, name, near),
        },
    }
    spec = {
        "schedule": times.expression,
        "timeZone": times.time_zone or "Etc/UTC",
        # There is no starting deadline, so a run that was missed is made up for, also on resuming.
        "suspend": cluster.spec.pause,
        # A pod that is stuck must not cost every later run.
        "concurrencyPolicy": "Replace",
        "successfulJobsHistoryLimit": 1,
        "failedJobsHistoryLimit": 1,
        "jobTemplate": {"metadata": {"labels": labels}, "spec": job},
    }
    return manifest(
        cluster, kinds.CRON_JOB, cron_job_name(cluster, component, name), labels, spec=spec
    )


def cron_job_name(cluster: Cluster, component: str, schedule: str) -> str:
    """At most 52 characters, and distinct however the schedule's name had to be cut."""
    readable = re.sub("[^a-z0-9]+", "-", f"{cluster.name}-{schedule.lower()}")[:45].rstrip("-")
    digest = hashlib.sha256(f"{cluster.name}/{component}/{schedule}".encode()).hexdigest()
    return f"{readable}-{digest[:6]}"


def _pod(cluster: Cluster, component: str, program: Program, name: str, near: Storage) -> Object:
    settings = cluster.spec.extensions.scheduler
    container = {
        "name": "scheduler",
        "image": settings.image,
        "imagePullPolicy": settings.image_pull_policy,
        "command": ["python3", "-uc", f"from {program.entry} import main; main()"],
        "workingDir": _DIRECTORY,
        "env": env(SCHEDULE=name, PYTHONPATH=_ARCHIVE)
        + field_env(RUN="metadata.labels['job-name']"),
        "resources": settings.resources,
        "terminationMessagePolicy": "FallbackToLogsOnError",
        "securityContext": unprivileged(cluster),
        "volumeMounts": [mount("program", _DIRECTORY)],
    }
    owned = names.workload(cluster, component)
    pod = {
        "restartPolicy": "Never",
        "serviceAccountName": owned,
        # As process 1, Python ignores the signal to stop, and it has nothing to save.
        "terminationGracePeriodSeconds": 1,
        "imagePullSecrets": cluster.spec.backup.image_pull_secrets,
        "nodeSelector": near.node_selector,
        "tolerations": near.tolerations,
        "priorityClassName": near.priority_class_name,
        "containers": [compact(container)],
        "volumes": [{"name": "program", "configMap": {"name": owned}}],
    }
    return compact(pod)
