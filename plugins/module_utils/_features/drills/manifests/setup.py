"""What restore drills take from the cluster's spec, and the CronJob of scheduled ones."""

from __future__ import annotations

from dataclasses import asdict

from ...._base import kinds
from ...._base.kinds import Lookup
from ...._base.objects import Object
from ...._core.manifests import volumes
from ...._core.manifests.cron_jobs import Program, cron_job, program_account, program_files
from ...._core.manifests.job_pods import server_container
from ...._core.manifests.labels import component_labels
from ...._core.manifests.parts import DATA_VOLUME, compact, empty_dir, env, literal, manifest, mount
from ...._core.manifests.rbac import rule
from ...._core.manifests.volumes import CONFIG_MOUNT
from ...._spec.cluster import Cluster
from ...._spec.shapes import to_json
from ...._spec.storages import Storage
from ...backups.manifests.scratch import scratch_claim_spec, staging_setup
from ..script_texts import CHECK
from .job import CONTAINER, DrillSetup

SCHEDULE_COMPONENT = "drill-schedule"
_COMPONENT = "drill"
# No Secrets, no exec, and no change to the cluster.
_RULES = (
    rule(kinds.BACKUP, "get list patch"),
    rule(kinds.BACKUP, "patch", subresource="status"),
    rule(kinds.JOB, "get create delete"),
    rule(kinds.POD, "list"),
    rule(kinds.POD, "get", subresource="log"),
    rule(kinds.EVENT, "get list create"),
)


def drill_setup(cluster: Cluster, lookup: Lookup) -> DrillSetup:
    settings, labels = cluster.spec.extensions.drills, component_labels(cluster, _COMPONENT)
    check = server_container(cluster) | compact({"resources": settings.resources})
    check |= {
        "name": CONTAINER,
        "command": ["bash", "-c", literal(CHECK)],
        "env": env(DATA=volumes.DATA_PATH, RUN="/tmp"),
        "volumeMounts": [
            volumes.DATA_MOUNT,
            CONFIG_MOUNT,
            volumes.VAULT_MOUNT,
            mount("tmp", "/tmp"),
        ],
    }
    claim = {"metadata": {"labels": labels}, "spec": scratch_claim_spec(cluster, lookup, copies=1)}
    own_volumes = [
        {"name": DATA_VOLUME, "ephemeral": {"volumeClaimTemplate": claim}},
        volumes.configuration_volume(cluster, "pxc", CONFIG_MOUNT["name"], lookup),
        empty_dir("tmp"),
    ]
    spec = {
        "backoffLimit": 0,
        "activeDeadlineSeconds": max(1, int(settings.timeout.total_seconds())),
        "template": {
            "metadata": compact({"labels": labels, "annotations": cluster.spec.pxc.annotations}),
            "spec": {"containers": [check], "volumes": own_volumes},
        },
    }
    storages = cluster.spec.backup.storages
    return DrillSetup(
        job=manifest(cluster, kinds.JOB, "", labels, spec=spec),
        staging=asdict(staging_setup(cluster, settings.resources)),
        options={name: to_json(storage.container_options) for name, storage in storages.items()},
        query=settings.query,
    )


def drill_schedule_objects(cluster: Cluster, lookup: Lookup, program: Program) -> list[Object]:
    drills, members = cluster.spec.extensions.drills, cluster.spec.pxc
    if not drills.schedule:
        return []
    settings = {
        "cluster": cluster.name,
        "storage": drills.storage_name,
        "setup": asdict(drill_setup(cluster, lookup)),
    }
    near = Storage(
        type="filesystem",
        annotations=members.annotations,
        node_selector=members.node_selector,
        tolerations=members.tolerations,
    )
    return [
        *program_account(cluster, SCHEDULE_COMPONENT, _RULES),
        program_files(cluster, SCHEDULE_COMPONENT, program, settings),
        cron_job(cluster, SCHEDULE_COMPONENT, program, "drill", drills.schedule, near),
    ]
