"""A Lineage as the data of a ConfigMap. The founding guard reads the plain keys as files."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any

from ...._base.errors import PxcError
from ...._base.objects import Object, timestamp
from ...._core.decisions.members import Position
from .histories import Cause, Choice, History, Lineage, Opening, Shutdown

FORMAT = 2


def to_record(lineage: Lineage) -> dict[str, str]:
    known, choice, shutdown = lineage.known, lineage.choice, lineage.shutdown
    data = {
        "format": str(FORMAT),
        "members": str(lineage.members),
        "histories": json.dumps(list(map(_plain, lineage.histories)), indent=1),
        "opening": lineage.opening and json.dumps(_plain(lineage.opening)),
        "uuid": known and known.uuid,
        "seqno": known and str(known.seqno),
        "chosenPod": choice and choice.pod,
        "chosenContainer": choice and choice.container,
        "shutdown": shutdown and json.dumps(shutdown._asdict()),
        "awaitChoice": (lineage.is_sealed or lineage.fork) and "true",
        "claims": " ".join(lineage.claims),
        "unused": lineage.unused and json.dumps(lineage.unused),
        "fork": lineage.fork,
        "spentOverride": lineage.spent_override,
        "clusterHash": lineage.cluster_hash,
    }
    return {key: value for key, value in data.items() if value and isinstance(value, str)}


def from_record(data: Mapping[str, str]) -> Lineage:
    try:
        return _read(data)
    except (KeyError, TypeError, ValueError) as error:
        raise PxcError(f"the record of the data's history cannot be read: {error!r}") from None


def _read(data: Mapping[str, str]) -> Lineage:
    stored_format = int(data.get("format", 1))
    if stored_format > FORMAT:
        raise ValueError(f"format {stored_format} needs a later release of pxc.k8s")
    chosen = data.get("chosenPod")
    lineage = Lineage(
        members=int(data["members"]),
        histories=tuple(History(**_typed(h)) for h in json.loads(data.get("histories", "[]"))),
        opening=Opening(**_typed(json.loads(data["opening"]))) if "opening" in data else None,
        choice=Choice(chosen, data.get("chosenContainer", "")) if chosen else None,
        shutdown=Shutdown(**json.loads(data["shutdown"])) if "shutdown" in data else None,
        claims=tuple(data.get("claims", "").split()),
        unused=json.loads(data.get("unused", "{}")),
        fork=data.get("fork", ""),
        spent_override=data.get("spentOverride", ""),
        cluster_hash=data.get("clusterHash", ""),
    )
    return _from_format_1(lineage, data) if stored_format == 1 else lineage


def _from_format_1(lineage: Lineage, data: Mapping[str, str]) -> Lineage:
    """Release 0.1.0 kept one position, and dropped it when a restore had swapped the data."""
    if "uuid" not in data:
        restoring = lineage.members == 1
        return replace(lineage, opening=Opening(cause=Cause.RESTORE) if restoring else None)
    history = History(cause=Cause.FOUND, uuid=data["uuid"], reached=int(data["seqno"]))
    opening = lineage.choice and Opening(cause=Cause.RECOVERY, parent=history.position)
    return replace(lineage, histories=(history,), opening=opening)


def _plain(entry: Opening) -> Object:
    fields = {key: value for key, value in vars(entry).items() if value not in (None, "")}
    fields |= {key: timestamp(fields[key]) for key in ("began", "noted") if key in fields}
    return fields | ({"parent": str(entry.parent)} if entry.parent else {})


def _typed(fields: Object) -> dict[str, Any]:
    typed = fields | {"cause": Cause(fields["cause"])}
    typed |= {k: datetime.fromisoformat(fields[k]) for k in ("began", "noted") if k in fields}
    if "parent" in fields:
        uuid, _, seqno = fields["parent"].rpartition(":")
        typed["parent"] = Position(uuid, int(seqno))
    return typed
