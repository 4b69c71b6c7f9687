"""Takes Backups as far as they can go now. Passes, the module and schedules' pods all use it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..._base import kinds
from ..._base.objects import Object, dig, is_terminating, name_of, uid_of
from ..._base.requests import state_of
from ..._core.decisions.writes import Write
from ..._core.jobs import JobDriver
from .decisions.deletion import next_deletion_step
from .decisions.history import readable_lineage
from .decisions.retention import expired, expiry
from .decisions.taking import next_step, site_of
from .decisions.terms import BackupStep, Facts, Site, needs_work
from .manifests.removal import removal_job_name
from .manifests.setup import BackupSetup, Schedule, job_name, lock_name

# Each may take a pod, and a lowered retention count can expire hundreds.
DELETIONS_AT_ONCE = 10

_UID_SUFFIX = len("-00000000-0000-0000-0000-000000000000")


class BackupDriver:
    def __init__(self, jobs: JobDriver) -> None:
        self.jobs = jobs

    def site(self, cluster: Object | None, setup: BackupSetup | None) -> Site:
        if cluster is None:
            return site_of(None, None, setup, None)
        members = self.jobs.get(kinds.STATEFUL_SET, f"{name_of(cluster)}-pxc")
        history = self.jobs.get(kinds.CONFIG_MAP, f"{name_of(cluster)}-pxc-history")
        return site_of(cluster, members, setup, readable_lineage(history))

    def advance(self, name: str, site: Site) -> tuple[Object | None, BackupStep]:
        """The Backup as it is afterwards, and what it waits for."""
        backup: Object | None = None
        step = BackupStep()

        def decide(refusal: str) -> Sequence[Write]:
            nonlocal backup, step
            backup = self.jobs.get(kinds.BACKUP, name)
            if backup is None or not needs_work(backup):
                step = BackupStep(warning=step.warning)
            else:
                facts = replace(self._facts(backup, site), refusal=refusal)
                step = next_deletion_step(facts) if is_terminating(backup) else next_step(facts)
            return step.writes

        rests = self.jobs.drive(decide)
        return backup, step if rests else step._replace(waiting="its next step")

    def expire(self, schedule: Schedule, backups: Iterable[Object]) -> None:
        if due := expired(schedule, backups):
            self.jobs.perform(
                expiry(schedule, due, self.jobs.client.list(kinds.RESTORE, self.jobs.namespace))
            )

    def _facts(self, backup: Object, site: Site) -> Facts:
        now = self.jobs.client.server_time()
        facts = Facts(backup, site, now, self.jobs.view(job_name(backup, site.setup)))
        if is_terminating(backup):
            removal = self.jobs.view(removal_job_name(backup))
            return self._with_place(replace(facts, removal=removal))
        if site.setup and not site.setup.allow_parallel:
            facts = self._with_lock(facts)
        return facts if facts.job or state_of(backup) or site.obstacle else self._with_place(facts)

    def _with_place(self, facts: Facts) -> Facts:
        deleting = is_terminating(facts.backup) and facts.removal is None
        others = self.jobs.client.list(kinds.BACKUP, self.jobs.namespace) if deleting else []
        taken = frozenset(
            destination
            for other in others
            if uid_of(other) != uid_of(facts.backup)
            and (destination := dig(other, "status", "destination"))
            # Of two that are deleted together, either may remove the data.
            and not is_terminating(other)
        )
        destination = dig(facts.backup, "status", "destination", default="")
        scheme, _slash, name = destination.partition("/")
        claim = self.jobs.get(kinds.CLAIM, name) if scheme == "pvc" and name else None
        return replace(facts, taken=taken, claim=claim)

    def _with_lock(self, facts: Facts) -> Facts:
        lock = self.jobs.get(kinds.LEASE, lock_name(facts.backup["spec"]["pxcCluster"]))
        identity = dig(lock, "spec", "holderIdentity", default="")
        name = identity[:-_UID_SUFFIX]
        if not name or name == name_of(facts.backup):
            return replace(facts, lock=lock)
        # The run that started the holder may be long gone, with the holder's Job long done.
        holder, _step = self.advance(name, facts.site)
        return replace(facts, lock=lock, lock_holder=holder)
