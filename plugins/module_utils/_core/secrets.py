"""Reading and writing single keys of Secrets, which may be the user's and outlive the cluster."""

from __future__ import annotations

from collections.abc import Mapping

from .._base import kinds
from .._base.objects import Object, annotations_of, encode_data, labels_of, owners_of, secret_data
from .context import Pass
from .decisions.ownership import check_ownership
from .manifests import names
from .manifests.pruning import spared
from .manifests.secrets import generated_secret


def read_secret(ctx: Pass, name: str) -> dict[str, str]:
    return as_text(ctx.get(kinds.SECRET, name))


def as_text(secret: Object | None) -> dict[str, str]:
    """The keys that are not empty, as text that encodes back to the same bytes."""
    values = secret_data(secret).items()
    return {key: value.decode(errors="surrogateescape") for key, value in values if value}


def write_secret(
    ctx: Pass,
    name: str,
    values: Mapping[str, str | None],
    *,
    annotations: Mapping[str, str] | None = None,
    internal: bool = False,
) -> None:
    """Set these keys, remove those that are None and leave the rest; create the Secret if need be.

    An `internal` Secret is never the user's, so it is marked as generated whoever created it.
    """
    encoded = {k: v.encode(errors="surrogateescape") for k, v in values.items() if v is not None}
    fresh = generated_secret(ctx.cluster, name, encoded)
    live = ctx.get(kinds.SECRET, name)
    if live is None:
        fresh["metadata"]["annotations"] |= annotations or {}
        _put(ctx, spared(fresh), f"created Secret {name}", None)
        return
    if internal:
        check_ownership(live, ctx.resource, ctx.resource)
    marks = fresh if internal else None
    metadata = {
        "labels": labels_of(live) | labels_of(marks),
        "annotations": annotations_of(live) | annotations_of(marks) | dict(annotations or {}),
        "ownerReferences": [ref for ref in owners_of(live) if ref["kind"] != kinds.CLUSTER.kind],
    }
    metadata = {k: v for k, v in metadata.items() if v != (live["metadata"].get(k) or type(v)())}
    before = secret_data(live)
    after = {key: value for key, value in before.items() if key not in values} | encoded
    keys = sorted(key for key in values if before.get(key) != after.get(key))
    if keys or metadata:
        desired = live | {"metadata": live["metadata"] | metadata, "data": encode_data(after)}
        desired.pop("stringData", None)
        _put(ctx, desired, f"updated Secret {name}: {', '.join(keys or metadata)}", live)


def without_secrets(ctx: Pass, text: str) -> str:
    for name in (names.internal_secret(ctx.cluster), ctx.cluster.spec.secrets_name):
        for value in sorted(filter(None, ctx.secret(name).values()), key=len, reverse=True):
            text = text.replace(value.decode(errors="replace"), "********")
    return text


def _put(ctx: Pass, desired: Object, done: str, live: Object | None) -> None:
    # A replacement carries the version that was read, so it cannot undo an edit made since.
    (ctx.replace if live else ctx.create)(desired, done)
    if ctx.dry:
        ctx.assume(desired)
