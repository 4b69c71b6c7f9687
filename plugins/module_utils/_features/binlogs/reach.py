"""Putting on the Backups how far the stored binlogs lead from them."""

from __future__ import annotations

import copy
from collections.abc import Iterable
from datetime import datetime
from functools import partial

from ..._base.errors import PxcError
from ..._base.objects import Object, created_at, dig, name_of, timestamp, unchanged_since_read
from ..._base.reasons import Reason
from ..._core.context import Pass
from ..._core.decisions.conditions import set_condition
from ..._core.secrets import without_secrets
from ..._kube.streams import execute
from ..backups.decisions.history import continued_in, history_of, relying_on
from ..backups.decisions.record import asked_at
from ..backups.decisions.terms import newest_backup
from ..backups.steps import backups, lineage_of, note_on
from ..lineage.restores import succeeded_restores
from .decisions.chain import Chain, read_chain
from .decisions.gaps import GAP_MESSAGE, PITR_READY, Collected, cut_off_by, has_gap
from .manifests.collector import COMPONENT, folder_of
from .manifests.collector_scripts import GAP_FILE, LIST

_LISTING_SECONDS = 90


def note_gap(ctx: Pass, pod: Object, collected: Collected) -> None:
    if collected.gap_at is None:
        return
    concerned = relying_on(folder_of(pod), lineage_of(ctx), backups(ctx))
    cut_off(ctx, concerned, collected.gap_at, collected.gap_after)
    remove = partial(execute, ctx.client, pod, COMPONENT, ["rm", "-f", GAP_FILE])
    ctx.act("acknowledged the collector's gap", remove)


def note_reach(ctx: Pass, pod: Object, latest: datetime | None, collector: Object) -> None:
    """A container is believed once the store has shown that those before it left no gap."""
    restored = [datetime.fromisoformat(entry["completed"]) for entry in succeeded_restores(ctx)]
    continued = continued_in(folder_of(pod), lineage_of(ctx), backups(ctx), restored)
    backup = newest_backup(continued, ctx.name)
    if backup is None or has_gap(backup):
        return
    status, container = backup["status"], _container_id(pod)
    promised, completed = status.get("latestRestorableTime"), status.get("completed", "")
    fields: Object = {}
    if dig(status, "extensions", "collector") != container:
        since = datetime.fromisoformat(promised) if promised else asked_at(backup)
        chain = list_chain(ctx, pod, history_of(backup, lineage_of(ctx)), since)
        if chain and chain.last_gap:
            cut_off(ctx, continued, *chain.last_gap)
        if chain is None or has_gap(backup):
            return
        # The members may have dropped binlogs before the first upload to this store.
        known = datetime.fromisoformat(promised or completed or timestamp(asked_at(backup)))
        was_waiting = not promised and created_at(collector) <= known
        if not (was_waiting or chain.reaches_back_to(known)):
            return
        if chain.is_whole:
            fields["extensions"] = {"collector": container}
        latest = latest if chain.is_whole and latest else chain.end
    if latest and timestamp(latest) > (promised or completed):
        message = "binlogs are stored up to latestRestorableTime"
        fields |= _with_condition(ctx, backup, True, "BinlogsUploaded", message)
        fields["latestRestorableTime"] = timestamp(latest)
    if fields:
        note_on(ctx, backup, _status_patch(backup, fields), "status")


def _container_id(pod: Object) -> str:
    statuses = dig(pod, "status", "containerStatuses", default=[])
    return str(next(each for each in statuses if each["name"] == COMPONENT).get("containerID"))


def list_chain(ctx: Pass, pod: Object, history: str, since: datetime) -> Chain | None:
    argv = ["bash", "-c", LIST, "list", str(int(since.timestamp()))]
    try:
        answer = execute(ctx.client, pod, COMPONENT, argv, timeout=_LISTING_SECONDS)
        if not answer.code:
            return read_chain(answer.stdout, history)
        why = answer.stderr.strip().rpartition("\n")[2]
    except PxcError as error:
        why = str(error)
    ctx.warning(
        Reason.BINLOGS_NOT_CHECKED,
        "the stored binlogs could not be listed, so latestRestorableTime stands still: "
        + without_secrets(ctx, why),
    )
    return None


def cut_off(ctx: Pass, concerned: Iterable[Object], moment: datetime, after: str) -> None:
    for backup in cut_off_by(moment, concerned):
        message = f"{GAP_MESSAGE} {after} were not found"
        fields = _with_condition(ctx, backup, False, "BinlogGapDetected", message)
        write = partial(_patch, ctx, backup, _status_patch(backup, fields))
        backup["status"] = dig(backup, "status", default={}) | fields
        ctx.act(f"marked backup {name_of(backup)} as followed by a gap in the binlogs", write)


def _with_condition(ctx: Pass, backup: Object, ready: bool, reason: str, message: str) -> Object:
    status = {"conditions": copy.deepcopy(dig(backup, "status", "conditions", default=[]))}
    set_condition(status, PITR_READY, ready, now=ctx.now, reason=reason, message=message)
    return status


def _status_patch(backup: Object, fields: Object) -> Object:
    return {"metadata": unchanged_since_read(backup), "status": fields}


def _patch(ctx: Pass, backup: Object, body: Object) -> None:
    backup.update(ctx.client.patch(backup, body, subresource="status"))
