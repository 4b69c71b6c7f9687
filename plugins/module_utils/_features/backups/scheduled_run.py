"""One run of a backup schedule, as its CronJob's pod carries it out.

The next run replaces one that is still going, so each begins with what the last left undone.
"""

from __future__ import annotations

import json
import os
import sys
import time
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from ..._base import kinds
from ..._base.objects import Object, annotations_of, dig, is_terminating, name_of
from ..._base.requests import FAILED, SUCCEEDED, state_of
from ..._core.decisions.writes import Write
from ..._core.jobs import JobDriver
from ..._core.manifests.exit_codes import GAVE_UP
from ..._kube.api import Api
from ..._kube.api_error import ApiError
from ..._kube.events import post_event
from ..._kube.pod_client import PodClient
from .decisions.retention import backups_of, scheduled_backup
from .decisions.terms import needs_work
from .driver import DELETIONS_AT_ONCE, BackupDriver
from .manifests.setup import SCHEDULED_BY, BackupSetup, Schedule

_POLL_SECONDS = 2


class ScheduleRun:
    def __init__(self, client: Api, namespace: str, setup: BackupSetup, schedule: Schedule) -> None:
        self.client = client
        self.namespace = namespace
        self.setup = setup
        self.schedule = schedule
        self.driver = BackupDriver(JobDriver(client, namespace, self._act))
        self.last_said = ""

    def carry_out(self, run: str) -> bool:
        """Whether the run's backup has succeeded."""
        for backup in reversed(self._backups()):
            if needs_work(backup) and not is_terminating(backup):
                self._finish(name_of(backup))
                self._tidy(wait=False)
        outcome = self._finish(self._create(run))
        self._tidy(wait=True)
        if outcome and state_of(outcome) == FAILED:
            self._warn(outcome, "BackupFailed", dig(outcome, "status", "error", default=FAILED))
        return outcome is not None and state_of(outcome) == SUCCEEDED

    def _backups(self) -> list[Object]:
        return backups_of(self.schedule, self.client.list(kinds.BACKUP, self.namespace))

    def _create(self, run: str) -> str:
        """Once for a run, however often its pod starts. The name changes every second."""
        while True:
            for backup in self._backups():
                if annotations_of(backup).get(SCHEDULED_BY) == run:
                    return name_of(backup)
            backup = scheduled_backup(self.schedule, self.namespace, run, datetime.now(UTC))
            creation = Write(f"created backup {name_of(backup)}", "create", backup)
            if refusal := self.driver.jobs.perform([creation]):
                raise SystemExit(refusal)
            time.sleep(1)

    def _tidy(self, *, wait: bool) -> None:
        self.driver.expire(self.schedule, self._backups())
        deleted = [b for b in self._backups() if is_terminating(b) and needs_work(b)]
        for backup in deleted if wait else deleted[:DELETIONS_AT_ONCE]:
            try:
                self._finish(name_of(backup), wait=wait)
            except ApiError as error:
                # Such as a claim from a storage that is gone, with the right to delete claims.
                self._warn(backup, "BackupDataLeft", str(error))

    def _finish(self, name: str, *, wait: bool = True) -> Object | None:
        while True:
            resource = self.client.get(kinds.CLUSTER, self.schedule.cluster, self.namespace)
            site = self.driver.site(resource, self.setup)
            backup, step = self.driver.advance(name, site)
            if step.warning and (subject := backup or resource):
                self._warn(subject, "BackupDataLeft", step.warning)
            if not step.waiting or not wait:
                return backup
            waiting = f"backup {name} waits: {step.waiting}"
            if backup and step.for_cluster:
                self._warn(backup, "BackupDelayed", waiting)
            self._say(waiting)
            time.sleep(_POLL_SECONDS)

    def _act(self, done: str, action: Callable[[], object]) -> None:
        action()
        self._say(done)

    def _warn(self, subject: Object, reason: str, message: str) -> None:
        if message != self.last_said:
            post_event(self.client, subject, reason, message, warning=True)
        self._say(message)

    def _say(self, text: str) -> None:
        if text != self.last_said:
            sys.stdout.write(f"{text}\n")
            self.last_said = text


def main() -> None:
    settings = json.loads(Path("settings.json").read_text())
    schedule = Schedule(**settings["schedules"][os.environ["SCHEDULE"]])
    client = PodClient()
    run = ScheduleRun(client, client.namespace, BackupSetup(**settings["setup"]), schedule)
    raise SystemExit(0 if run.carry_out(os.environ["RUN"]) else GAVE_UP)
