"""The rules within `spec.backup`."""

from __future__ import annotations

from collections.abc import Iterator

from .pod_rules import volume_problems
from .problems import Problem, join_path, repeated, suggestion
from .storages import BackupSettings, Storage


def backup_problems(backup: BackupSettings) -> Iterator[Problem]:
    for name, storage in backup.storages.items():
        yield from _storage(join_path("spec.backup.storages", name), storage)
    yield from repeated("spec.backup.schedule", "name", [each.name for each in backup.schedule])
    for index, schedule in enumerate(backup.schedule):
        path = f"spec.backup.schedule[{index}].storageName"
        yield from _reference(path, schedule.storage_name, backup)
    if backup.pitr.enabled:
        path, name = "spec.backup.pitr.storageName", backup.pitr.storage_name
        yield from _reference(path, name, backup)
        if name in backup.storages and backup.storages[name].type == "filesystem":
            yield Problem(path, "must be an s3 or azure storage: binlogs cannot go to a volume")


def _reference(path: str, name: str, backup: BackupSettings) -> Iterator[Problem]:
    if name not in backup.storages:
        storage = join_path("spec.backup.storages", name)
        hint = suggestion(name, backup.storages)
        yield Problem(path, f"must name an entry of spec.backup.storages{hint}", storage)


def _storage(path: str, storage: Storage) -> Iterator[Problem]:
    needed = f"is required with type {storage.type}"
    if storage.type == "s3" and not (storage.s3 and storage.s3.bucket):
        yield Problem(f"{path}.s3.bucket", needed)
    if storage.type == "azure":
        if not (storage.azure and storage.azure.container):
            yield Problem(f"{path}.azure.container", needed)
        if not (storage.azure and storage.azure.credentials_secret):
            yield Problem(f"{path}.azure.credentialsSecret", needed)
    if storage.volume and (storage.volume.empty_dir, storage.volume.host_path) != (None, None):
        yield Problem(f"{path}.volume", "takes only persistentVolumeClaim: backups outlive pods")
    elif storage.type == "filesystem":
        if storage.volume and storage.volume.persistent_volume_claim is not None:
            yield from volume_problems(f"{path}.volume", storage.volume)
        else:
            yield Problem(f"{path}.volume.persistentVolumeClaim", needed)
