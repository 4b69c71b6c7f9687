"""What the `drill` module does: ask for a restore drill, and see it through."""

from __future__ import annotations

import time
from collections.abc import Callable

from ..._base import kinds
from ..._base.errors import PxcError
from ..._base.objects import Object, dig, name_of
from ..._core.context import Pass
from ..._core.jobs import JobDriver
from ..._core.task import Task
from ..._features.backups.decisions.terms import is_usable, newest_backup
from ..._features.drills.decisions import FAILED, drill_of, is_due, request
from ..._features.drills.driver import advance_drill
from ..._features.drills.manifests.job import DrillSetup
from ..._features.drills.manifests.setup import drill_setup
from ..._spec.cluster import parse_cluster
from ..last_good_spec import with_usable_spec
from ..runner import read_cluster
from ..targets import Journal

_POLL_SECONDS = 0.5


def run_drill(task: Task) -> Object:
    params, client = task.params, task.client
    resource = read_cluster(client, params["name"], params["namespace"] or client.namespace)
    resource = with_usable_spec(client, resource)
    view, journal = Pass(client, resource, parse_cluster(resource), dry=True), Journal(task)
    backup = _chosen_backup(task, view)
    name = name_of(backup)
    if task.check_mode:
        return {"changed": True, "drill": {"backup": name}}

    def act(done: str, action: Callable[[], object]) -> None:
        action()
        journal.note("", done)

    driver, setup = JobDriver(client, view.namespace, act), drill_setup(view.cluster, view.get)
    token = client.server_time().isoformat()
    while drill_of(backup).get("request") != token:
        # One that is under way comes first, since it may run another query.
        if not is_due(backup):
            driver.perform([request(backup, token, params["query"])])
        backup = _follow(task, driver, name, setup)
    drill = {key: drill_of(backup).get(key) for key in ("result", "message", "seconds")}
    result = {"changed": True, "drill": drill | {"backup": name}}
    if drill["result"] == FAILED:
        return result | {
            "failed": True,
            "msg": f"backup {name} failed its drill: {drill['message']}",
        }
    task.progress(f"backup {name} passed its drill in {drill['seconds']} s: {drill['message']}")
    return result


def _chosen_backup(task: Task, view: Pass) -> Object:
    name = task.params["backup"]
    if name:
        backup = task.client.get(kinds.BACKUP, name, view.namespace)
    else:
        backup = newest_backup(task.client.list(kinds.BACKUP, view.namespace), view.name)
    if not (backup and is_usable(backup) and dig(backup, "spec", "pxcCluster") == view.name):
        raise PxcError(f"cluster {view.name} has no successful backup {name or 'to drill'}")
    return backup


def _follow(task: Task, driver: JobDriver, name: str, setup: DrillSetup) -> Object:
    deadline, told = time.monotonic() + task.params["timeout"], ""
    while True:
        backup, waiting = advance_drill(driver, name, setup)
        if backup is None or not is_usable(backup):
            raise PxcError(f"backup {name} was deleted before its drill was done")
        if not waiting:
            return backup
        if waiting != told:
            task.progress(f"drill of {name} waits: {waiting}")
        told = waiting
        if time.monotonic() >= deadline:
            raise PxcError(f"the drill of {name} goes on, and a later run records it: {waiting}")
        time.sleep(_POLL_SECONDS)
