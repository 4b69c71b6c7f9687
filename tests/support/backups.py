"""Storages in the lab, and the `backup` module without the start-up of a playbook."""

from ansible_collections.pxc.k8s.plugins.module_utils._core.task import Task
from ansible_collections.pxc.k8s.plugins.modules import backup as module

from lab import stores
from tests.support.kube_objects import secret

DELETE = "percona.com/delete-backup"


def s3_secret(name, key=stores.S3_SECRET_KEY):
    return secret(name, AWS_ACCESS_KEY_ID=stores.S3_ACCESS_KEY, AWS_SECRET_ACCESS_KEY=key)


def azure_secret(name, key=stores.AZURE_KEY):
    return secret(
        name, AZURE_STORAGE_ACCOUNT_NAME=stores.AZURE_ACCOUNT, AZURE_STORAGE_ACCOUNT_KEY=key
    )


def s3_storage(prefix, **fields):
    s3 = {
        "bucket": f"{stores.BUCKET}/{prefix}",
        "region": "us-east-1",
        "endpointUrl": stores.S3_ENDPOINT,
        "credentialsSecret": "demo-s3",
    }
    return {"type": "s3", "s3": s3 | fields}


def azure_storage(prefix, **fields):
    azure = {
        "container": f"{stores.BUCKET}/{prefix}",
        "endpointUrl": stores.AZURE_ENDPOINT,
        "credentialsSecret": "azure",
    }
    return {"type": "azure", "azure": azure | fields}


def back_up(cluster, name, **options):
    """The module's result, with its warnings."""
    defaults = {option: spec.get("default") for option, spec in module.ARGUMENT_SPEC.items()}
    given = {"name": cluster.name, "namespace": cluster.namespace, "backup": name, "timeout": 300}
    warnings = []
    task = Task(defaults | given | options, progress=print, warn=warnings.append)
    return task.perform(module.run) | {"warnings": warnings}


def backups_of(cluster):
    return {backup["metadata"]["name"]: backup for backup in cluster.get("pxc-backup")}


def release_backups(cluster):
    """Or their finalizers would keep the test's namespace for good."""
    for backup in backups_of(cluster).values():
        cluster.client.patch(backup, {"metadata": {"finalizers": None}})
