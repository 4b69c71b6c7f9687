"""The CustomResourceDefinitions, generated from the typed specs.

They state types only. Defaults would end up in the user's stored spec, and constraints would
keep an invalid resource from losing its finalizers; every pass validates in full instead.
"""

from __future__ import annotations

from .. import kinds
from ..errors import PxcError
from ..kinds import Kind
from ..objects import Object, annotations_of, dig, labels_of, name_of
from .backup import UNSUPPORTED_AT_ROOT, BackupSpec
from .cluster_spec import ClusterSpec
from .crd_revision import CRD_REVISION
from .descriptions import describe_field
from .node import Node, Unsupported
from .restore import RestoreSpec
from .shapes import Shape, fields_of
from .versions import NEWEST, parse_version

REVISION_ANNOTATION = "pxc.percona.com/crd-revision"
_OPEN = {"x-kubernetes-preserve-unknown-fields": True}
_AGE = ("Age", "date", ".metadata.creationTimestamp")
_CLUSTER_NAME = ("Cluster", "string", ".spec.pxcCluster")
_STATE = ("Status", "string", ".status.state")
_COMPLETED = ("Completed", "date", ".status.completed")


def crd_name(kind: Kind) -> str:
    return f"{kind.plural}.{kind.api_version.partition('/')[0]}"


def is_current(live: Object | None) -> bool:
    """Whether an installed CRD is this release's or a later one's, without generating any."""
    revision = annotations_of(live).get(REVISION_ANNOTATION, "")
    return revision.isdecimal() and int(revision) >= CRD_REVISION


def replacement_for(live: Object | None, desired: Object) -> Object:
    """`desired` in a form that loses nothing that was stored under the installed CRD."""
    if release := labels_of(live).get("app.kubernetes.io/version"):
        try:
            parse_version(release)
        except ValueError:
            raise PxcError(
                f"CustomResourceDefinition {name_of(desired)} is from Percona's operator "
                f"{release}; replacing it with that of {NEWEST} could drop fields of stored "
                "resources: upgrade the collection"
            ) from None
    schema = {"openAPIV3Schema": {"type": "object", **_OPEN}}
    retired = [
        {"name": name, "served": False, "storage": False, "schema": schema}
        for name in dig(live, "status", "storedVersions", default=[])
        if name != "v1"
    ]
    return desired | {"spec": desired["spec"] | {"versions": desired["spec"]["versions"] + retired}}


def crds() -> list[Object]:
    ready = [
        (title, "string", f".status.{title.lower()}.ready")
        for title in ("PXC", "proxysql", "haproxy")
    ]
    cluster = _crd(
        kinds.CLUSTER,
        ClusterSpec,
        "A Galera cluster with its proxies, accounts, certificates and backup schedules.",
        ["pxc", "pxcs"],
        [("Endpoint", "string", ".status.host"), _STATE, *ready, _AGE],
    )
    cluster["spec"]["versions"][0]["subresources"]["scale"] = {
        "specReplicasPath": ".spec.pxc.size",
        "statusReplicasPath": ".status.pxc.size",
        "labelSelectorPath": ".status.pxc.labelSelectorPath",
    }
    storage = ("Storage", "string", ".status.storageName")
    destination = ("Destination", "string", ".status.destination")
    backup = _crd(
        kinds.BACKUP,
        BackupSpec,
        "One full backup of a cluster.",
        ["pxc-backup", "pxc-backups"],
        [_CLUSTER_NAME, storage, destination, _STATE, _COMPLETED, _AGE],
        **_refused(UNSUPPORTED_AT_ROOT),
    )
    restore = _crd(
        kinds.RESTORE,
        RestoreSpec,
        "One replacement of a cluster's data with that of a backup.",
        ["pxc-restore", "pxc-restores"],
        [_CLUSTER_NAME, _STATE, _COMPLETED, _AGE],
    )
    return [cluster, backup, restore]


def _crd(
    kind: Kind,
    root: type[Node],
    about: str,
    short_names: list[str],
    columns: list[tuple[str, str, str]],
    **other_properties: Object,
) -> Object:
    group, _slash, version = kind.api_version.partition("/")
    properties = {
        "apiVersion": {"type": "string"},
        "kind": {"type": "string"},
        "metadata": {"type": "object"},
        "spec": _schema(Shape("node", node=root)) | {"description": "What you ask for."},
        "status": {"type": "object", "description": "What was last observed.", **_OPEN},
        **other_properties,
    }
    return {
        "apiVersion": kinds.CRD.api_version,
        "kind": kinds.CRD.kind,
        "metadata": {
            "name": crd_name(kind),
            "annotations": {REVISION_ANNOTATION: str(CRD_REVISION)},
        },
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": {
                "kind": kind.kind,
                "listKind": f"{kind.kind}List",
                "plural": kind.plural,
                "singular": kind.kind.lower(),
                "shortNames": short_names,
            },
            "versions": [
                {
                    "name": version,
                    "served": True,
                    "storage": True,
                    "subresources": {"status": {}},
                    "additionalPrinterColumns": [
                        dict(zip(("name", "type", "jsonPath"), column, strict=True))
                        for column in columns
                    ],
                    "schema": {
                        "openAPIV3Schema": {
                            "type": "object",
                            "description": about,
                            "properties": properties,
                        }
                    },
                }
            ],
        },
    }


def _schema(shape: Shape) -> Object:
    if shape.node:
        properties = {
            name: _schema(field.shape) | {"description": describe_field(field)}
            for name, field in fields_of(shape.node).items()
        }
        return {"type": "object", "properties": properties | _refused(shape.node.unsupported)}
    if shape.embedded:
        # Kept whole, so that a pass can name a misspelt key instead of the server dropping it.
        return {"type": "object", **_OPEN}
    if shape.item and shape.kind == "array":
        return {"type": "array", "items": _schema(shape.item)}
    if shape.item:
        return {"type": "object", "additionalProperties": _schema(shape.item)}
    return {"x-kubernetes-int-or-string": True} if shape.kind == "any" else {"type": shape.kind}


def _refused(fields: dict[str, Unsupported]) -> dict[str, Object]:
    return {
        name: {"description": f"Refused. It {field.reason}.", **_OPEN}
        for name, field in fields.items()
    }
