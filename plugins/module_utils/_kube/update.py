"""The write that would bring a live object to its desired state, worked out without a request."""

from __future__ import annotations

import json
from typing import NamedTuple

from .._base.objects import KUBECTL_ANNOTATION, Object, annotations_of
from .applied import Record, inherited, managers_of, outline, read_record
from .desired import HASH_ANNOTATION, RECORD_PREFIX, hash_of
from .diff import Difference, differences
from .merge import merge
from .schema import Schema


class Update(NamedTuple):
    body: Object
    changes: list[Difference]


def new_object(desired: Object, manager: str | None) -> Object:
    """The body to create. Without a manager nothing in it can later be dropped."""
    annotations = {HASH_ANNOTATION: hash_of(desired)}
    if manager:
        annotations[RECORD_PREFIX + manager] = Record(_fields(desired), []).encode()
    return _annotated(desired, annotations)


def plan_update(live: Object, desired: Object, manager: str) -> Update | None:
    """None when the live object needs no write."""
    schema = Schema(desired)
    record = read_record(live, manager)
    merged = merge(live, desired, [record.fields, *inherited(schema, live)])
    found = differences(live, merged)
    accepted = [change for change in found if change.fingerprint() in record.accepted]
    changes = [change for change in found if change not in accepted]
    digest, fields = hash_of(desired), _fields(desired)
    # Where several managers share an object, the hash is that of the last to write.
    current = annotations_of(live).get(HASH_ANNOTATION) == digest or managers_of(live) - {manager}
    if not changes and current and record.fields == fields:
        return None
    record = Record(fields, sorted(change.fingerprint() for change in accepted))
    annotations = {HASH_ANNOTATION: digest, RECORD_PREFIX + manager: record.encode()}
    if schema.is_custom and KUBECTL_ANNOTATION in annotations_of(live):
        # Keeps `kubectl apply` working, and keeps us from inheriting the same fields again.
        annotations[KUBECTL_ANNOTATION] = json.dumps(desired, separators=(",", ":"))
    body = _annotated(merged, annotations)
    body["metadata"].pop("managedFields", None)
    return Update(body, changes)


def acceptance_patch(written: Object, desired: Object, manager: str) -> Object | None:
    """Records what the server or a webhook stored otherwise, or it would be repaired for ever."""
    if Schema(desired).is_secret:
        # A fingerprint of a value would give it away to a patient guesser.
        return None
    record = read_record(written, manager)
    found = differences(written, merge(written, desired, [record.fields]))
    accepted = sorted(change.fingerprint() for change in found)
    if accepted == record.accepted:
        return None
    annotations = {RECORD_PREFIX + manager: Record(record.fields, accepted).encode()}
    return {"metadata": {"uid": written["metadata"]["uid"], "annotations": annotations}}


def _fields(desired: Object) -> Object:
    return dict(outline(Schema(desired), desired))


def _annotated(obj: Object, annotations: dict[str, str]) -> Object:
    return obj | {"metadata": obj["metadata"] | {"annotations": annotations_of(obj) | annotations}}
