"""A user's documents, each placed in its namespace, sorted by what they are and validated."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from .._base import kinds
from .._base.errors import PxcError
from .._base.objects import Object, describe, dig
from .backup import parse_backup
from .cluster import parse_cluster
from .problems import SpecError
from .restore import parse_restore

_PARSERS: dict[str, Callable[[Object], object]] = {
    kinds.CLUSTER.kind: parse_cluster,
    kinds.BACKUP.kind: parse_backup,
    kinds.RESTORE.kind: parse_restore,
}
_CLUSTER_SCOPED = {kind.kind for kind in kinds.KNOWN_KINDS.values() if not kind.namespaced}


class Bundle(NamedTuple):
    clusters: list[Object]
    # Backups and restores, which refer to a cluster.
    requests: list[Object]
    others: list[Object]


def sort_documents(
    documents: list[Object], override: str | None, default_namespace: Callable[[], str]
) -> Bundle:
    bundle, errors = Bundle([], [], []), []
    for number, document in enumerate(documents, 1):
        for path in (("apiVersion",), ("kind",), ("metadata", "name")):
            if not isinstance(dig(document, *path), str):
                raise PxcError(f"document {number} of pxc_cr needs text in {'.'.join(path)}")
        kind, metadata = document["kind"], document["metadata"]
        if kind not in _CLUSTER_SCOPED:
            namespace = override or metadata.get("namespace") or default_namespace()
            document = document | {"metadata": metadata | {"namespace": namespace}}
        if kind not in _PARSERS:
            bundle.others.append(document)
            continue
        (bundle.clusters if kind == kinds.CLUSTER.kind else bundle.requests).append(document)
        try:
            _PARSERS[kind](document)
        except SpecError as error:
            errors.append(str(error))
    seen = Counter(
        (describe(document), document["metadata"].get("namespace"))
        for group in bundle
        for document in group
    )
    errors += [
        f"{name} is given {count} times" for (name, _namespace), count in seen.items() if count > 1
    ]
    if not bundle.clusters:
        found = ", ".join(sorted({document["kind"] for document in documents})) or "nothing"
        errors.append(f"pxc_cr holds no {kinds.CLUSTER.kind}, only {found}")
    if errors:
        raise PxcError("\n".join(errors))
    return bundle
