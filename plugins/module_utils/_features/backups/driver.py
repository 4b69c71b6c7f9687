"""Takes Backups as far as they can go now. Passes, the module and schedules' pods all use it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from http import HTTPStatus

from ..._base import kinds
from ..._base.objects import Object, dig, is_owned_by, is_terminating, name_of, uid_of
from ..._base.requests import state_of
from ..._core.decisions.job_outcome import JobView, has_completed, pods_in
from ..._core.decisions.pod_trouble import container_statuses
from ..._core.manifests.pruning import spared
from ..._kube.client import ApiError, Client
from .decisions.deletion import next_deletion_step
from .decisions.history import readable_lineage
from .decisions.retention import expired, expiry
from .decisions.taking import next_step, site_of
from .decisions.terms import BackupStep, Facts, Site, Write, needs_work
from .manifests.removal import removal_job_name
from .manifests.setup import CONTAINER, BackupSetup, Schedule, job_name, lock_name

Act = Callable[[str, Callable[[], object]], None]

# Each may take a pod, and a lowered retention count can expire hundreds.
DELETIONS_AT_ONCE = 10

_LOG_LINES = 200
_MOST_STEPS = 20
_REFUSED = (HTTPStatus.BAD_REQUEST, HTTPStatus.FORBIDDEN, HTTPStatus.UNPROCESSABLE_ENTITY)
_OVERTAKEN = (HTTPStatus.CONFLICT, HTTPStatus.NOT_FOUND)
_UID_SUFFIX = len("-00000000-0000-0000-0000-000000000000")


class BackupDriver:
    def __init__(self, client: Client, namespace: str, act: Act, *, dry: bool = False) -> None:
        self.client = client
        self.namespace = namespace
        self.act = act
        self.dry = dry

    def site(self, cluster: Object | None, setup: BackupSetup | None) -> Site:
        if cluster is None:
            return site_of(None, None, setup, None)
        members = self._get(kinds.STATEFUL_SET, f"{name_of(cluster)}-pxc")
        history = self._get(kinds.CONFIG_MAP, f"{name_of(cluster)}-pxc-history")
        return site_of(cluster, members, setup, readable_lineage(history))

    def advance(self, name: str, site: Site) -> tuple[Object | None, BackupStep]:
        """The Backup as it is afterwards, and what it waits for."""
        refusal = warning = ""
        step = BackupStep()
        for _step in range(_MOST_STEPS):
            backup = self._get(kinds.BACKUP, name)
            if backup is None or not needs_work(backup):
                return backup, BackupStep(warning=warning)
            facts = replace(self._facts(backup, site), refusal=refusal)
            step = next_deletion_step(facts) if is_terminating(backup) else next_step(facts)
            warning = step.warning
            if not step.writes:
                return backup, step
            refusal = self.perform(step.writes)
            if self.dry:
                break
        return backup, step._replace(waiting="its next step")

    def expire(self, schedule: Schedule, backups: Iterable[Object]) -> None:
        if due := expired(schedule, backups):
            self.perform(expiry(schedule, due, self.client.list(kinds.RESTORE, self.namespace)))

    def perform(self, writes: Iterable[Write]) -> str:
        """Stops where someone else came first. Returns why the API server refused, if it did."""
        for write in writes:
            try:
                self.act(write.done, partial(self._send, write))
            except ApiError as error:
                if error.status in _OVERTAKEN:
                    break
                if error.status in _REFUSED and write.verb == "create":
                    return str(error)
                raise
        return ""

    def _send(self, write: Write) -> None:
        if write.verb == "create":
            self.client.create(spared(write.target))
        elif write.verb == "delete":
            # A Job is then there for as long as one of its pods may still write.
            stops_pods = write.target["kind"] == kinds.JOB.kind
            self.client.delete(
                write.target, propagation="Foreground" if stops_pods else "Background"
            )
        else:
            subresource = "status" if write.verb == "status" else ""
            self.client.patch(write.target, write.body, subresource=subresource)

    def _get(self, kind: kinds.Kind, name: str) -> Object | None:
        return self.client.get(kind, name, self.namespace)

    def _facts(self, backup: Object, site: Site) -> Facts:
        now = self.client.transport.server_time()
        facts = Facts(backup, site, now, self.job_view(job_name(backup, site.setup)))
        if is_terminating(backup):
            removal = self.job_view(removal_job_name(backup))
            return self._with_place(replace(facts, removal=removal))
        if site.setup and not site.setup.allow_parallel:
            facts = self._with_lock(facts)
        return facts if facts.job or state_of(backup) or site.obstacle else self._with_place(facts)

    def _with_place(self, facts: Facts) -> Facts:
        deleting = is_terminating(facts.backup) and facts.removal is None
        others = self.client.list(kinds.BACKUP, self.namespace) if deleting else []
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
        claim = self._get(kinds.CLAIM, name) if scheme == "pvc" and name else None
        return replace(facts, taken=taken, claim=claim)

    def _with_lock(self, facts: Facts) -> Facts:
        lock = self._get(kinds.LEASE, lock_name(facts.backup["spec"]["pxcCluster"]))
        identity = dig(lock, "spec", "holderIdentity", default="")
        name = identity[:-_UID_SUFFIX]
        if not name or name == name_of(facts.backup):
            return replace(facts, lock=lock)
        # The run that started the holder may be long gone, with the holder's Job long done.
        holder, _step = self.advance(name, facts.site)
        return replace(facts, lock=lock, lock_holder=holder)

    def job_view(self, name: str) -> JobView | None:
        job = self._get(kinds.JOB, name)
        if job is None:
            return None
        if has_completed(job):
            return JobView(job)
        selector = dig(job, "spec", "selector", "matchLabels", default={})
        labels = ",".join(f"{key}={value}" for key, value in selector.items())
        listed = self.client.list(kinds.POD, self.namespace, labels=labels)
        pods = tuple(pod for pod in listed if is_owned_by(pod, job))
        failed, pending = pods_in("Failed", pods), pods_in("Pending", pods)
        log = self._log(failed[-1]) if failed else ""
        warnings = self._warnings(pending[-1]) if pending else () if pods else self._warnings(job)
        return JobView(job, pods, log, warnings)

    def _log(self, pod: Object) -> str:
        statuses = container_statuses(pod)
        failed = [each["name"] for each in statuses if dig(each, "state", "terminated", "exitCode")]
        try:
            return self.client.logs(pod, failed[-1] if failed else CONTAINER, tail=_LOG_LINES)
        except ApiError:
            # The container never started, or its node is gone; the pod's status says so.
            return ""

    def _warnings(self, subject: Object) -> tuple[str, ...]:
        fields = f"involvedObject.uid={uid_of(subject)},type=Warning"
        events = self.client.list(kinds.EVENT, self.namespace, fields=fields)
        return tuple(event.get("message", "") for event in events)
