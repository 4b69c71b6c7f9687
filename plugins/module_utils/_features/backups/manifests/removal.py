"""The Job that deletes a backup from its object store, which a playbook often cannot reach."""

from __future__ import annotations

from ...._base import kinds
from ...._base.objects import Object, dig, uid_of
from ...._core.manifests.parts import compact
from ..script_texts import DELETE_STORED
from .setup import CONTAINER
from .storage import ca_bundle, merged_env, options_env, storage_env, verify_tls_env

# What lets the pod run, and reach the store, wherever the backup's own pod could.
_POD_FIELDS = (
    "affinity",
    "imagePullSecrets",
    "nodeSelector",
    "priorityClassName",
    "runtimeClassName",
    "schedulerName",
    "securityContext",
    "serviceAccountName",
    "tolerations",
)
_CONTAINER_FIELDS = ("image", "imagePullPolicy", "resources", "securityContext")


def removal_job_name(backup: Object) -> str:
    return f"xb-delete-{uid_of(backup)}"


def removal_job(backup: Object, model: Object | None, options: Object | None) -> Object:
    """Runs like the backup Job `model`; without one, the Backup's status has to do."""
    status = backup["status"]
    model_pod = dig(model, "spec", "template", "spec", default={"containers": [{}]})
    model_container = model_pod["containers"][0]
    volumes, mounts = ca_bundle(status)
    for volume in volumes:
        # A pod that waits for a volume would never say that the keys are gone as well.
        volume["secret"]["optional"] = True
    container = {
        "name": CONTAINER,
        "image": status.get("image"),
        "imagePullPolicy": "IfNotPresent",
        "command": ["bash", "-c", DELETE_STORED],
        "env": merged_env(verify_tls_env(status), options_env(options), storage_env(status)),
        "volumeMounts": mounts,
    } | _picked(model_container, _CONTAINER_FIELDS)
    pod = _picked(model_pod, _POD_FIELDS) | {
        "restartPolicy": "Never",
        "containers": [compact(container)],
        "volumes": volumes,
    }
    # Workload identities and network policies go by these; the Job's own name must not be copied.
    labels = dig(model, "spec", "template", "metadata", "labels", default={})
    metadata = {
        "labels": {key: value for key, value in labels.items() if not key.endswith("job-name")},
        "annotations": dig(model, "spec", "template", "metadata", "annotations"),
    }
    return {
        "apiVersion": kinds.JOB.api_version,
        "kind": kinds.JOB.kind,
        "metadata": {"name": removal_job_name(backup)},
        "spec": {
            "backoffLimit": 1,
            "activeDeadlineSeconds": 3600,
            "template": {"metadata": compact(metadata), "spec": compact(pod)},
        },
    }


def _picked(fields: Object, names: tuple[str, ...]) -> Object:
    return {name: fields[name] for name in names if name in fields}
