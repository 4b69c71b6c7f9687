"""The CustomResourceDefinitions, generated from the typed specs.

They state types only. Defaults would end up in the user's stored spec, and constraints would
keep an invalid resource from losing its finalizers; every pass validates in full instead.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable

from .._base import kinds
from .._base.errors import PxcError
from .._base.kinds import Kind
from .._base.objects import Object, annotations_of, dig, labels_of, name_of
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


def digest_of(definitions: Iterable[Object]) -> str:
    """The same for generated and for installed ones, to which the server adds `conversion`."""
    specs = [{k: v for k, v in crd["spec"].items() if k != "conversion"} for crd in definitions]
    return hashlib.sha256(json.dumps(specs, sort_keys=True).encode()).hexdigest()[:16]


def is_current(live: Object | None, desired: Object) -> bool:
    """Whether an installed CRD is this release's or a later one's.

    Applying Percona's over ours leaves our annotation in place, so it only tells releases apart.
    """
    revision = annotations_of(live).get(REVISION_ANNOTATION, "")
    if not (keeps_our_status(live) and revision.isdecimal() and int(revision) >= CRD_REVISION):
        return False
    return int(revision) > CRD_REVISION or _keeps(_root_schema(live), _root_schema(desired))


def keeps_our_status(live: Object | None) -> bool:
    """Percona's CRDs list the fields of status, and the API server drops all others."""
    return _keeps(dig(_root_schema(live), "properties", "status", default={}), _OPEN)


def _root_schema(crd: Object | None) -> Object:
    versions = dig(crd, "spec", "versions", default=[])
    stored = next((version for version in versions if version["name"] == "v1"), None)
    return dict(dig(stored, "schema", "openAPIV3Schema", default={}))


def _keeps(live: Object, ours: Object) -> bool:
    """Whether the live schema stores every field that ours does."""
    inner = [
        (dig(live, "properties", name), schema)
        for name, schema in ours.get("properties", {}).items()
    ]
    inner += [
        (live.get(key), ours[key]) for key in ("items", "additionalProperties") if key in ours
    ]
    as_open = all(live.get(key) for key in _OPEN if key in ours)
    return as_open and all(theirs is not None and _keeps(theirs, part) for theirs, part in inner)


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
