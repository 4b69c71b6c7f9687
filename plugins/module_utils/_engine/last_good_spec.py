"""The last spec that a pass accepted, which keeps the cluster alive while an edit is refused.

It is a ConfigMap, because status may be lost, and a second spec could make the resource too large.
"""

from __future__ import annotations

import base64
import gzip
import json
import zlib
from functools import partial
from typing import NamedTuple

from .._base import kinds
from .._base.kinds import Kind, Lookup
from .._base.objects import Object, dig, is_owned_by, name_of
from .._base.reasons import Reason
from .._core.context import Pass
from .._core.manifests.labels import cluster_labels
from .._core.manifests.parts import manifest
from .._kube.client import Client
from .._kube.desired import was_applied_here
from .._spec.cluster import parse_cluster
from .._spec.problems import SpecError

_FILE = "spec.json.gz"
_MOST_BYTES = 1_000_000


class LastGood(NamedTuple):
    generation: int
    spec: Object

    def was_pruned_to(self, resource: Object) -> bool:
        """Whether a foreign CRD, and no edit, has taken `extensions` out of the stored spec."""
        rest = {key: value for key, value in self.spec.items() if key != "extensions"}
        return rest != self.spec and _of(resource) == (self.generation, rest)


def read_last_good(lookup: Lookup, resource: Object) -> LastGood | None:
    stored = lookup(kinds.CONFIG_MAP, _name(resource))
    if stored is None or not is_owned_by(stored, resource):
        return None
    members = lookup(kinds.STATEFUL_SET, f"{name_of(resource)}-pxc")
    # Percona's operator has run the cluster since, from specs that were not noted.
    if members and not was_applied_here(members):
        return None
    try:
        return LastGood(
            **json.loads(gzip.decompress(base64.b64decode(stored["binaryData"][_FILE])))
        )
    except (KeyError, TypeError, ValueError, OSError, EOFError, zlib.error):
        return None


def with_usable_spec(client: Client, resource: Object) -> Object:
    """For a backup or a restore: the resource, with the last good spec if its own is invalid."""
    try:
        parse_cluster(resource)
    except SpecError:
        if good := read_last_good(partial(_read, client, resource), resource):
            return resource | {"spec": good.spec}
    return resource


def keep_spec(ctx: Pass) -> None:
    accepted = _of(ctx.resource)
    if accepted == read_last_good(ctx.get, ctx.resource):
        return
    packed = gzip.compress(json.dumps(accepted._asdict()).encode(), mtime=0)
    if len(packed) > _MOST_BYTES:
        ctx.warning(
            Reason.SPEC_TOO_LARGE, "no copy of the spec is kept, so a refused edit stops all passes"
        )
        # An older copy must not come back into force.
        ctx.prune([ctx.get(kinds.CONFIG_MAP, _name(ctx.resource))])
        return
    content = {_FILE: base64.b64encode(packed).decode()}
    name, labels = _name(ctx.resource), cluster_labels(ctx.cluster)
    ctx.keep_note(manifest(ctx.cluster, kinds.CONFIG_MAP, name, labels, binaryData=content))


def _of(resource: Object) -> LastGood:
    generation = dig(resource, "metadata", "generation", default=1)
    return LastGood(generation, dig(resource, "spec", default={}))


def _name(resource: Object) -> str:
    return f"{name_of(resource)}-pxc-last-good-spec"


def _read(client: Client, resource: Object, kind: Kind, name: str) -> Object | None:
    return client.get(kind, name, resource["metadata"]["namespace"])
