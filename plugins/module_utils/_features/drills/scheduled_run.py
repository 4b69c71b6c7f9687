"""One run of the drills' schedule, as its CronJob's pod carries it out."""

from __future__ import annotations

import json
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

from ..._base import kinds
from ..._base.objects import Object, dig, name_of
from ..._core.jobs import JobDriver
from ..._core.manifests.exit_codes import GAVE_UP
from ..._kube.api import Api
from ..._kube.events import post_event
from ..._kube.pod_client import PodClient
from ..backups.decisions.terms import newest_backup
from .decisions import PASSED, drill_of, is_due, request
from .driver import advance_drill
from .manifests.job import DrillSetup

_POLL_SECONDS = 2


def carry_out(driver: JobDriver, settings: Object, run: str) -> bool:
    """Whether the newest backup has passed. Drills that an earlier run began are finished first."""
    setup, cluster = DrillSetup(**settings["setup"]), settings["cluster"]
    while True:
        listed = driver.client.list(kinds.BACKUP, driver.namespace)
        backups = [backup for backup in listed if dig(backup, "spec", "pxcCluster") == cluster]
        due = next(filter(is_due, backups), None)
        ours = next((b for b in backups if drill_of(b).get("request") == run), None)
        if due:
            while advance_drill(driver, name_of(due), setup)[1]:
                time.sleep(_POLL_SECONDS)
        elif ours:
            return _announce(driver.client, ours)
        elif newest := newest_backup(backups, cluster, settings["storage"]):
            driver.perform([request(newest, run)])
        else:
            _say("there is no successful backup to drill")
            return False


def _announce(client: Api, backup: Object) -> bool:
    drill = drill_of(backup)
    message = f"restore drill of {name_of(backup)}: {drill['result']}: {drill['message']}"
    _say(message)
    passed: bool = drill["result"] == PASSED
    if not passed:
        post_event(client, backup, "DrillFailed", message, warning=True)
    return passed


def _act(done: str, action: Callable[[], object]) -> None:
    action()
    _say(done)


def _say(text: str) -> None:
    sys.stdout.write(f"{text}\n")


def main() -> None:
    client, settings = PodClient(), json.loads(Path("settings.json").read_text())
    driver = JobDriver(client, client.namespace, _act)
    raise SystemExit(0 if carry_out(driver, settings, os.environ["RUN"]) else GAVE_UP)
