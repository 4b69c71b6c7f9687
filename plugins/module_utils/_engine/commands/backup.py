"""What the `backup` module does: ask for a Backup or for its deletion, and see it through."""

from __future__ import annotations

from ..._base import kinds
from ..._base.errors import PxcError
from ..._base.objects import (
    Object,
    describe,
    dig,
    finalizers_of,
    is_terminating,
    name_of,
    unchanged_since_read,
)
from ..._base.requests import FAILED, is_finished, state_of
from ..._core.task import Task
from ..._features.backups.decisions.terms import DELETE_DATA, needs_work
from ..._features.backups.manifests.setup import DELETE_BACKUP, unknown_storage
from ..._spec.backup import parse_backup
from ..last_good_spec import with_usable_spec
from ..runner import read_cluster
from ..targets import Journal
from .backup_pass import follow_backup, setup_of

# It becomes the value of a label.
_LONGEST_NAME = 63


def take_backup(task: Task) -> Object:
    params, client = task.params, task.client
    namespace = params["namespace"] or client.namespace
    name = params["backup"] or f"{params['name']}-{client.server_time():%Y%m%d-%H%M%S}"
    backup = client.get(kinds.BACKUP, name, namespace)
    journal = Journal(task)
    if backup is None:
        backup = _new_backup(task, name, namespace)
        if not task.check_mode:
            client.create(backup)
        journal.note("", f"created {describe(backup)}")
    elif not params["backup"] or is_terminating(backup):
        raise PxcError(f"an earlier backup still has the name {name}; choose another")
    else:
        _check_same(task, backup)
    if not task.check_mode:
        backup = follow_backup(task, name, namespace, timeout=_timeout(task), journal=journal)[0]
        if backup is None or is_terminating(backup):
            raise PxcError(f"backup {name} was deleted before it was done")
    elif not is_finished(backup):
        journal.note("", f"completed backup {name}")
    result = journal.result() | {"backup": _summary(backup)}
    if state_of(backup) == FAILED:
        error = dig(backup, "status", "error", default="see its Job")
        return result | {"failed": True, "msg": f"backup {name} failed: {error}"}
    if is_finished(backup):
        task.progress(f"backup {name} is at {backup['status']['destination']}")
    return result


def delete_backup(task: Task) -> Object:
    """With no name it deletes nothing new, and ends the deletions that were asked for."""
    params, client, journal = task.params, task.client, Journal(task)
    namespace = params["namespace"] or client.namespace
    if params["backup"]:
        found = [b for b in [client.get(kinds.BACKUP, params["backup"], namespace)] if b]
    else:
        found = [
            backup
            for backup in client.list(kinds.BACKUP, namespace)
            if dig(backup, "spec", "pxcCluster") == params["name"]
            and params["storage"] in (None, dig(backup, "spec", "storageName"))
            and is_terminating(backup)
            and needs_work(backup)
        ]
    failures = [_delete(task, backup, journal) for backup in found]
    if any(failures):
        return journal.result() | {"failed": True, "msg": "\n".join(filter(None, failures))}
    return journal.result()


def _delete(task: Task, backup: Object, journal: Journal) -> str:
    """Returns why the backup is still there, if it is."""
    _check_same(task, backup)
    finalizers = _finalizers_for(backup, task.params["delete_data"])
    if not task.check_mode:
        if finalizers != finalizers_of(backup):
            metadata = unchanged_since_read(backup) | {"finalizers": finalizers}
            task.client.patch(backup, {"metadata": metadata})
        task.client.delete(backup)
    with_data = " with its data" if set(DELETE_DATA) & set(finalizers) else ", keeping its data"
    journal.note("", f"asked to delete {describe(backup)}{with_data}")
    if task.check_mode:
        return ""
    name, namespace = name_of(backup), backup["metadata"]["namespace"]
    left, step = follow_backup(task, name, namespace, timeout=_timeout(task), journal=journal)
    if left and needs_work(left):
        return step.warning
    if step.warning:
        task.warn(step.warning)
    return ""


def _finalizers_for(backup: Object, delete_data: bool | None) -> list[str]:
    present = finalizers_of(backup)
    others = [name for name in present if name not in DELETE_DATA]
    if delete_data is None or delete_data == (others != present):
        return present
    if delete_data and is_terminating(backup):
        raise PxcError(f"backup {name_of(backup)} is already being deleted without its data")
    return [*others, DELETE_BACKUP] if delete_data else others


def _timeout(task: Task) -> int | None:
    return int(task.params["timeout"]) if task.params["wait"] else None


def _new_backup(task: Task, name: str, namespace: str) -> Object:
    cluster, storage = task.params["name"], task.params["storage"]
    setup = setup_of(with_usable_spec(task.client, read_cluster(task.client, cluster, namespace)))
    if not storage and len(setup.storages) != 1:
        known = ", ".join(sorted(setup.storages)) or "none"
        raise PxcError(
            f"name the storage to write to; spec.backup.storages of {cluster} has {known}"
        )
    if len(name) > _LONGEST_NAME:
        raise PxcError(f"the backup's name may have at most {_LONGEST_NAME} characters")
    backup = {
        "apiVersion": kinds.BACKUP.api_version,
        "kind": kinds.BACKUP.kind,
        "metadata": {"name": name, "namespace": namespace},
        "spec": {"pxcCluster": cluster, "storageName": storage or next(iter(setup.storages))},
    }
    parse_backup(backup)
    if setup.template(backup) is None:
        raise PxcError(unknown_storage(backup, setup))
    return backup


def _check_same(task: Task, backup: Object) -> None:
    for option, field in (("name", "pxcCluster"), ("storage", "storageName")):
        asked, actual = task.params[option], dig(backup, "spec", field)
        if asked and asked != actual:
            raise PxcError(f"backup {name_of(backup)} exists with {field} {actual}, not {asked}")


def _summary(backup: Object) -> Object:
    return {
        "name": name_of(backup),
        "state": state_of(backup),
        "storage": dig(backup, "spec", "storageName"),
        "destination": dig(backup, "status", "destination"),
        "completed": dig(backup, "status", "completed"),
    }
