"""What the `restore` module does: ask for a Restore, and see it through."""

from __future__ import annotations

import re
from datetime import UTC, datetime

from ..._base import kinds
from ..._base.errors import PxcError
from ..._base.objects import Object, describe, dig, name_of
from ..._base.reasons import Reason
from ..._base.requests import FAILED, SUCCEEDED, is_finished, state_of
from ..._core.context import Pass
from ..._core.task import Task
from ..._core.workloads import is_serving
from ..._features.restore.decisions.stages import Stage, stages_ahead
from ..._features.restore.manifests.plan import summary_of
from ..._features.restore.record import read_run
from ..._features.restore.requests import plan_run, restores
from ..._spec.cluster import parse_cluster
from ..._spec.restore import ACCEPT_DAMAGE, PITR_DATE_FORMAT, UNSAFE_PITR, parse_restore
from ..last_good_spec import with_usable_spec
from ..runner import read_cluster, run_pass
from ..settle import UnsettledError, settle
from ..targets import Journal

# MySQL's uuid:number, with ranges for a set, and MariaDB's domain-server-number, unless a date.
_GTID = r"(?:[0-9a-fA-F-]{36}(?::\d+(?:-\d+)?)+|(?!\d{4}-\d\d-\d\d$)\d+-\d+-\d+)"
_RESUME_SECONDS = 900


def point_in_time(until: str | None, skip: str | None) -> Object | None:
    if skip:
        if until not in (None, "", "latest"):
            raise PxcError("skip replays all other binlogs, so replay_until can only be latest")
        if not re.fullmatch(f"{_GTID}(?:,{_GTID})*", skip):
            raise PxcError(f"skip: {skip!r} is not a GTID, or several with commas between them")
        return {"type": "skip", "gtid": skip}
    if not until:
        return None
    if until == "latest":
        return {"type": "latest"}
    if re.fullmatch(_GTID, until):
        return {"type": "transaction", "gtid": until}
    try:
        # A date alone is more likely cut short at its space than meant as midnight.
        moment = datetime.fromisoformat(until if ":" in until else "")
    except ValueError:
        raise PxcError(
            f"cannot replay until {until!r}: give latest, a GTID, or a time "
            "such as 2025-12-31T23:59:00Z"
        ) from None
    moment = moment.astimezone(UTC) if moment.tzinfo else moment
    return {"type": "date", "date": moment.strftime(PITR_DATE_FORMAT)}


def restore_cluster(task: Task) -> Object:
    params, client = task.params, task.client
    stored = read_cluster(client, params["name"], params["namespace"] or client.namespace)
    resource = with_usable_spec(client, stored)
    view = Pass(client, resource, parse_cluster(resource), dry=True)
    journal, wanted = Journal(task), _wanted(task, view)
    restore = _existing(task, view, wanted)
    if restore is None:
        run = plan_run(view, wanted)
        verb = "would" if task.check_mode else "will"
        journal.note(view.name, f"{verb} replace all data by {summary_of(run.plan)}")
        restore = wanted if task.check_mode else client.create(wanted)
        journal.note(view.name, f"created {describe(restore)}")
        for stage in (Stage.DOWNLOAD, *stages_ahead(Stage.DOWNLOAD, run.route)) * task.check_mode:
            journal.note(view.name, f"would {stage}")
    elif task.check_mode and not is_finished(restore):
        journal.note(view.name, f"would finish {describe(restore)}")
    if not (task.check_mode or is_finished(restore)):
        restore = _follow(task, view, restore, journal)
    summary = {"name": name_of(restore), "state": state_of(restore)}
    summary |= {key: dig(restore, "status", key) for key in ("comments", "completed")}
    result = journal.result() | {"restore": summary}
    if state_of(restore) == FAILED:
        why = summary["comments"]
        return result | {"failed": True, "msg": f"restore {name_of(restore)} failed: {why}"}
    if state_of(restore) == SUCCEEDED and summary["comments"]:
        task.warn(summary["comments"])
    if state_of(restore) == SUCCEEDED and view.cluster.spec.backup.pitr.enabled and journal.changes:
        task.warn("take a backup now: binlogs from here on do not continue an earlier one")
    return result


def _wanted(task: Task, view: Pass) -> Object:
    params = task.params
    if bool(params["backup"]) == bool(params["backup_source"]):
        raise PxcError("name the backup to restore, or else give a backup_source")
    pitr = point_in_time(params["replay_until"], params["skip"])
    if params["binlog_source"] and not pitr:
        raise PxcError("binlog_source has no effect without replay_until or skip")
    if pitr and params["binlog_source"]:
        pitr["backupSource"] = params["binlog_source"]
    spec = {
        "pxcCluster": view.name,
        "backupName": params["backup"],
        "backupSource": params["backup_source"],
        "pitr": pitr,
    }
    name = params["restore"] or f"restore-{task.client.server_time():%Y%m%d-%H%M%S}"
    metadata: Object = {"name": name, "namespace": view.namespace}
    consents = {UNSAFE_PITR: params["unsafe_pitr"], ACCEPT_DAMAGE: params["accept_damage"]}
    if any(consents.values()):
        metadata["annotations"] = {key: "true" for key, given in consents.items() if given}
    restore = {
        "apiVersion": kinds.RESTORE.api_version,
        "kind": kinds.RESTORE.kind,
        "metadata": metadata,
        "spec": {key: value for key, value in spec.items() if value},
    }
    parse_restore(restore)
    return restore


def _existing(task: Task, view: Pass, wanted: Object) -> Object | None:
    """The Restore of that name; with none given, one like it that a run left unfinished."""
    named = task.params["restore"] and task.client.reread(wanted)
    if named:
        if named["spec"] != wanted["spec"]:
            raise PxcError(f"{describe(named)} exists and asks for something else")
        return dict(named)
    for other in restores(view):
        if not is_finished(other):
            if other["spec"] == wanted["spec"] and not task.params["restore"]:
                return other
            raise PxcError(
                f"restore {name_of(other)} is under way. Run deploy to finish it, "
                "or delete it first to call it off"
            )
    if run := read_run(view):
        raise PxcError(
            f"restore {run.plan.name} is still being wound up: run deploy to finish that"
        )
    return None


def _follow(task: Task, view: Pass, restore: Object, journal: Journal) -> Object:
    client = task.client
    with view.cleanup:
        served = read_run(view) is not None or is_serving(view)

    def has_ended(ctx: Pass) -> bool:
        if ctx.declared.spec.extensions.suspend:
            raise PxcError("the restore waits, because spec.extensions.suspend is true")
        for finding in ctx.report.blocked:
            if finding.reason == Reason.RESTORING:
                raise PxcError(finding.message)
        live = client.reread(restore)
        return (live is None or is_finished(live)) and not read_run(ctx)

    if task.params["wait"]:
        timeout = task.params["timeout"]
        try:
            settle(
                task, view.name, view.namespace, timeout=timeout, until=has_ended, journal=journal
            )
        except UnsettledError as error:
            raise PxcError(f"{error}. The restore goes on when you run this, or deploy") from None
    else:
        journal.add(run_pass(client, view.name, view.namespace))
    ended = client.reread(restore)
    if task.params["wait"] and served and (ended is None or state_of(ended) == FAILED):
        _await_old_data(task, view, journal)
    if ended is None:
        raise PxcError(f"restore {name_of(restore)} was deleted before it was done")
    return ended


def _await_old_data(task: Task, view: Pass, journal: Journal) -> None:
    try:
        settle(
            task,
            view.name,
            view.namespace,
            timeout=_RESUME_SECONDS,
            journal=journal,
            fails_for_requests=False,
        )
    except PxcError as error:
        task.warn(str(error))
