"""Changes to immutable fields: saying which field it is, and replacing the object if allowed."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass

from .._base.errors import PxcError
from .._base.objects import Object, describe, dig
from .client import ApiError, Client
from .desired import authored
from .polling import poll

DEFAULT_KINDS = ("DaemonSet", "Deployment", "Service", "StatefulSet")
IMMUTABLE_MESSAGES = (
    "immutable",
    "may not change once set",
    "updates to statefulset spec for fields other than",
    "cannot change roleRef",
    "pod updates may not change fields other than",
)
# Deleting any of these deletes data.
NEVER_RECREATED = (
    "CustomResourceDefinition",
    "Namespace",
    "PerconaXtraDBCluster",
    "PerconaXtraDBClusterBackup",
    "PersistentVolume",
    "PersistentVolumeClaim",
)
# For plans, which ask no server, and for a StatefulSet, whose refusal names no field.
_IMMUTABLE_PATHS = {
    "StatefulSet": r"spec\.(selector|serviceName|volumeClaimTemplates|podManagementPolicy)\b",
    "Deployment": r"spec\.selector\b",
    "DaemonSet": r"spec\.selector\b",
    "Job": r"spec\.(selector|template|completionMode)\b",
    "Service": r"spec\.clusterIPs?\b",
    "Secret": r"type$",
    "RoleBinding": r"roleRef\b",
    "ClusterRoleBinding": r"roleRef\b",
}
# The server derives fields of these from the object that is going: its address, or its UID.
_BUILT_AFRESH = ("Job", "Pod", "Service")


@dataclass(frozen=True)
class Recreate:
    """Background replaces at once, Foreground after the dependents went, Orphan keeps them."""

    propagation: str = "Background"
    kinds: Collection[str] = DEFAULT_KINDS
    messages: Collection[str] = IMMUTABLE_MESSAGES
    seconds: float = 10

    def covers(self, obj: Object) -> bool:
        return obj["kind"] in self.kinds and obj["kind"] not in NEVER_RECREATED

    def answers(self, error: ApiError) -> bool:
        return error.status == 422 and any(text in str(error) for text in self.messages)


def immutable_paths(obj: Object, paths: Collection[str]) -> list[str]:
    pattern = _IMMUTABLE_PATHS.get(obj["kind"])
    return [path for path in paths if pattern and re.match(pattern, path)]


def explain_refusal(error: ApiError, obj: Object, paths: Collection[str]) -> ApiError:
    """The error with the field and the way out, if it is about an immutable field."""
    if not Recreate().answers(error):
        return error
    named = [field for field in error.fields if field != "spec"]
    fields = ", ".join(immutable_paths(obj, paths) or named or paths)
    way_out = (
        f"A {obj['kind']} is never recreated, because its data would go with it."
        if obj["kind"] in NEVER_RECREATED
        else "To delete it and create it anew, set the option recreate, "
        f"with {obj['kind']} among its kinds and this refusal among its messages."
    )
    message = f"{describe(obj)} cannot be changed in {fields}. {way_out} ({error})"
    return ApiError(message, error.status, "Immutable")


def successor(updated: Object, fresh: Object) -> Object:
    """The object to create. It keeps what others had put in the old one, as an update would."""
    metadata = authored(updated)["metadata"] | {"annotations": updated["metadata"]["annotations"]}
    if updated["kind"] == "Job":
        return fresh
    return (fresh if updated["kind"] in _BUILT_AFRESH else authored(updated)) | {
        "metadata": metadata
    }


def replace_object(client: Client, live: Object, body: Object, how: Recreate) -> Object | None:
    """The new object, or None if the old one is still going when the time is up."""
    retention = dig(live, "spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted")
    if retention == "Delete" and how.propagation != "Orphan":
        raise PxcError(
            f"Recreating {describe(live)} would delete its claims, as its "
            "persistentVolumeClaimRetentionPolicy says. Use the propagation Orphan."
        )
    _check_creatable(client, body)
    client.delete(live, propagation=how.propagation, if_unchanged=True)
    uid = live["metadata"]["uid"]
    if not poll(lambda: dig(client.reread(live), "metadata", "uid") != uid, how.seconds):
        return None
    return client.create(body)


def _check_creatable(client: Client, body: Object) -> None:
    """Nothing is deleted for a successor that would be refused, but for what the old one holds."""
    try:
        client.create(body, dry=True)
    except ApiError as error:
        in_the_way = ("already allocated", "exceeded quota")
        if error.status != 409 and not any(text in str(error) for text in in_the_way):
            raise
