"""One Backup by name, whatever has become of its cluster: for the module and the operator."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from ..._base import kinds
from ..._base.errors import PxcError
from ..._base.objects import Object, dig
from ..._base.reasons import Reason
from ..._base.requests import FAILED, is_finished, state_of
from ..._core.decisions.effective_spec import effective_cluster
from ..._core.jobs import JobDriver
from ..._core.task import Task
from ..._features.backups.decisions.terms import BackupStep, needs_work
from ..._features.backups.driver import BackupDriver
from ..._features.backups.manifests.setup import BackupSetup
from ..._features.backups.manifests.templates import backup_setup
from ..._kube.client import Client
from ..._kube.events import post_event
from ..._spec.cluster import parse_cluster
from ..._spec.problems import SpecError
from ..last_good_spec import with_usable_spec
from ..targets import Journal

_POLL_SECONDS = 0.5


def setup_of(cluster: Object) -> BackupSetup:
    return backup_setup(effective_cluster(parse_cluster(cluster), cluster.get("status", {})))


def run_backup_pass(
    client: Client, name: str, namespace: str, tell: Callable[[str], None] = lambda done: None
) -> tuple[Object | None, BackupStep]:
    """Take the steps that can be taken now. Returns the Backup afterwards, and what it awaits."""
    before = client.get(kinds.BACKUP, name, namespace)
    if before is None or not needs_work(before):
        return before, BackupStep()

    def act(done: str, action: Callable[[], object]) -> None:
        action()
        tell(done)

    cluster_name = dig(before, "spec", "pxcCluster", default="")
    cluster = client.get(kinds.CLUSTER, cluster_name, namespace) if cluster_name else None
    setup = None
    # With no good spec to fall back on, none starts, but others still end or go.
    with suppress(SpecError):
        setup = setup_of(with_usable_spec(client, cluster)) if cluster else None
    driver = BackupDriver(JobDriver(client, namespace, act))
    after, step = driver.advance(name, driver.site(cluster, setup))
    if step.warning:
        post_event(client, before, Reason.BACKUP_DATA_LEFT, step.warning, warning=True)
    if after and not is_finished(before) and state_of(after) == FAILED:
        post_event(client, after, Reason.BACKUP_FAILED, after["status"]["error"], warning=True)
    return after, step


def follow_backup(
    task: Task, name: str, namespace: str, *, timeout: float | None, journal: Journal
) -> tuple[Object | None, BackupStep]:
    """Repeat until nothing more will happen; with no timeout, take one pass only."""
    started, told = time.monotonic(), ""
    while True:
        backup, step = run_backup_pass(task.client, name, namespace, partial(journal.note, ""))
        if not step.waiting or timeout is None:
            return backup, step
        if step.waiting != told:
            told = step.waiting
            task.progress(f"backup {name} waits: {told}")
        if time.monotonic() - started >= timeout:
            raise PxcError(
                f"backup {name} is not done after {timeout:g} s: {told}. "
                "It was not cancelled: run again with its name to go on"
            )
        time.sleep(_POLL_SECONDS)
