"""Trying a new `pxc.configuration` on one member, while every other start gets the last good one.

The trial under way is noted in the pod template, and its failure on the candidate's ConfigMap.
"""

from __future__ import annotations

from contextlib import suppress

from ..._base import kinds, state_keys
from ..._base.objects import Object, annotations_of, dig, is_terminating, name_of, timestamp, uid_of
from ..._base.reasons import Reason
from ..._core.context import MEMBERS, Pass
from ..._core.decisions.effective_spec import member_limit
from ..._core.decisions.members import IN_PRIMARY, Phase
from ..._core.decisions.ownership import is_labelled_for
from ..._core.decisions.pod_trouble import PodProblem, container_statuses, trouble_of
from ..._core.diagnosis import telling_line
from ..._core.maintenance import closed_until
from ..._core.manifests import names
from ..._core.manifests.workload import ON_DELETE
from ..._core.members import claimed_ordinals, members
from ..._core.sessions import writer
from ..._core.workloads import is_observed, is_serving, live_workload
from ..._sql.errors import SqlError
from ..backups.steps import running_backup
from .decisions import TrialProgress, TrialStep, choose_member, next_step
from .manifests.config_maps import CONFIGURATION_FILE
from .manifests.trial import (
    COMPONENT,
    CONFIGURATION_HASH,
    TRIAL,
    Trial,
    content_hash,
    on_trial,
    template_digest,
    trial_of,
)

_FAILURE = "pxc.k8s/failure"
_FAILED_WITH = "pxc.k8s/failed-with-template"


def configuration_in_force(ctx: Pass) -> str:
    return str(dig(_config_map(ctx), "data", CONFIGURATION_FILE, default=""))


def is_untried(ctx: Pass) -> bool:
    """Whether the spec's configuration is not in force, and must not be without a trial."""
    wanted, strategies = ctx.cluster.spec.pxc.configuration, ctx.cluster.spec.extensions.strategies
    live, config_map = live_workload(ctx, "pxc"), _config_map(ctx)
    if live is None or wanted == configuration_in_force(ctx):
        return False
    ours_to_change = (
        strategies.pxc == "manage"
        and strategies.config_maps in (("manage",) if config_map else ("manage", "init"))
        and (config_map is None or ctx.owns(config_map) or is_labelled_for(config_map, ctx.name))
        and ctx.get(kinds.SECRET, name_of(live)) is None
    )
    # Someone edited or deleted the ConfigMap, and the spec holds what the members run with.
    repairs = annotations_of(live["spec"]["template"]).get(CONFIGURATION_HASH) == content_hash(
        wanted
    )
    return ours_to_change and not repairs and _has_something_to_lose(ctx, live)


def is_proven(ctx: Pass) -> bool:
    trial = trial_of(dig(live_workload(ctx, "pxc"), "spec", "template"))
    if trial is None or trial.content != content_hash(ctx.cluster.spec.pxc.configuration):
        return False
    return _step(ctx, trial) is TrialStep.ACCEPT


def holds_restarts(ctx: Pass) -> bool:
    """The rest of an edit may depend on its configuration. A certificate that ends cannot wait."""
    on_trial_now = trial_of(dig(live_workload(ctx, "pxc"), "spec", "template"))
    return is_untried(ctx) and bool(on_trial_now or not ctx.recall(state_keys.URGENT_RESTART))


class ConfigurationTrial:
    """One pass's part in it: `stateful_set` before that is applied, and `replace_pods` after."""

    def __init__(self, ctx: Pass, desired: Object, live: Object) -> None:
        self._ctx, self._desired = ctx, desired
        self._template: Object = desired["spec"]["template"]
        self._before = trial_of(live["spec"]["template"])
        self._trial: Trial | None = None

    def stateful_set(self) -> Object:
        ctx, spec = self._ctx, self._desired["spec"]
        if is_untried(ctx):
            self._trial = self._advance()
        if self._trial:
            spec = spec | {"template": on_trial(self._template, self._trial)}
        if self._trial or holds_restarts(ctx) or any(map(self._needs_no_restart, ctx.pods("pxc"))):
            spec = spec | {"updateStrategy": ON_DELETE}
        return self._desired | {"spec": spec}

    def replace_pods(self, applied: Object) -> None:
        ctx, trial = self._ctx, self._trial
        for pod in ctx.pods("pxc"):
            if trial and name_of(pod) == trial.member and trial_of(pod) != trial:
                if is_observed(applied) and self._restarts_members:
                    ctx.delete(pod, why="it tries the new configuration")
            elif not trial and self._needs_no_restart(pod):
                if is_observed(applied):
                    self._count_as_updated(pod, applied)
            elif _runs_candidate(pod) and trial_of(pod) != trial:
                self._end_withdrawn(pod)

    @property
    def _restarts_members(self) -> bool:
        return self._ctx.cluster.spec.update_strategy != "OnDelete"

    def _advance(self) -> Trial | None:
        ctx, digest = self._ctx, template_digest(self._template)
        wanted = ctx.cluster.spec.pxc.configuration
        stored = next(
            (c for c in _candidates(ctx) if c["data"][CONFIGURATION_FILE] == wanted), None
        )
        if (
            stored is None
            or not uid_of(stored)
            or member_limit(ctx.declared, ctx.status) is not None
        ):
            ctx.forecast("try the new configuration on one member, then put it in force")
            return None
        if annotations_of(stored).get(_FAILED_WITH) == digest:
            _report_rejection(ctx, stored, annotations_of(stored).get(_FAILURE, ""))
            return None
        trial = self._before
        if trial and (trial.candidate, trial.template) == (name_of(stored), digest):
            step = _step(ctx, trial)
            if step is TrialStep.REJECT:
                _reject(ctx, stored, trial)
            if step in (TrialStep.REJECT, TrialStep.WITHDRAW) or (
                step is TrialStep.RESTART and _must_wait(ctx)
            ):
                return None
        elif not _must_wait(ctx) and (member := _member_to_try(ctx)):
            trial = Trial(member, name_of(stored), content_hash(wanted), digest, timestamp(ctx.now))
        else:
            return None
        if self._restarts_members or _progress(ctx, trial) is not TrialProgress.OLD_POD:
            ctx.waiting(Reason.ROLLING_UPDATE, f"{trial.member} tries the new configuration")
        else:
            todo = f"delete {trial.member} first and run deploy, to prove the new configuration"
            ctx.warning(Reason.RESTART_PENDING, todo)
        return trial

    def _needs_no_restart(self, pod: Object) -> bool:
        """Whether a pod from a trial runs just what the plain template would give it."""
        trial = trial_of(pod)
        if (
            trial is None
            or is_terminating(pod)
            or trial.template != template_digest(self._template)
        ):
            return False
        runs = trial.content if _runs_candidate(pod) else annotations_of(pod)[CONFIGURATION_HASH]
        return runs == annotations_of(self._template)[CONFIGURATION_HASH]

    def _count_as_updated(self, pod: Object, stateful_set: Object) -> None:
        content = annotations_of(self._template)[CONFIGURATION_HASH]
        metadata = {
            "uid": uid_of(pod),
            "labels": {"controller-revision-hash": stateful_set["status"]["updateRevision"]},
            "annotations": {CONFIGURATION_HASH: content, TRIAL: None},
        }
        self._ctx.patch(pod, {"metadata": metadata}, f"counted {name_of(pod)} as up to date")
        self._ctx.forget(MEMBERS)

    def _end_withdrawn(self, pod: Object) -> None:
        """It might never join, and a recovery must not start the cluster from it as it is."""
        phase = next(m.phase for m in members(self._ctx) if m.name == name_of(pod))
        if phase not in IN_PRIMARY and phase != Phase.NON_PRIMARY:
            # The script that waits for a recovery ignores SIGTERM, and has nothing to save.
            grace = 1 if phase == Phase.CRASHED else None
            self._ctx.delete(pod, why="its trial is called off", grace_seconds=grace)


def _config_map(ctx: Pass) -> Object | None:
    return ctx.get(kinds.CONFIG_MAP, names.workload(ctx.cluster, "pxc"))


def _candidates(ctx: Pass) -> list[Object]:
    return ctx.find(kinds.CONFIG_MAP, COMPONENT)


def _has_something_to_lose(ctx: Pass, live: Object) -> bool:
    """Not if no server has ever run, or if the configuration in force starts none."""
    pods = ctx.pods("pxc")
    if not pods or len(_crashing(ctx)) < len(pods):
        return bool(claimed_ordinals(ctx)) or any(map(_server_status, pods))
    wanted = ctx.cluster.spec.pxc.configuration
    return bool(trial_of(live["spec"]["template"])) or any(
        _FAILURE in annotations_of(stored) and stored["data"][CONFIGURATION_FILE] == wanted
        for stored in _candidates(ctx)
    )


def _crashing(ctx: Pass) -> list[str]:
    return [
        name_of(pod)
        for pod in ctx.pods("pxc")
        if (trouble := trouble_of(pod, ctx.now))
        and (trouble.reason, trouble.container, trouble.plain)
        == (PodProblem.CRASH_LOOP, "pxc", True)
    ]


def _server_status(pod: Object) -> Object:
    return next((status for status in container_statuses(pod) if status["name"] == "pxc"), {})


def _has_ended(pod: Object) -> bool:
    status = _server_status(pod)
    return bool(status.get("restartCount") or dig(status, "state", "terminated"))


def _runs_candidate(pod: Object) -> bool:
    trial = trial_of(pod)
    return trial is not None and trial.member == name_of(pod) and not _has_ended(pod)


def _progress(ctx: Pass, trial: Trial) -> TrialProgress:
    pod = ctx.get(kinds.POD, trial.member)
    if pod is None or is_terminating(pod) or trial_of(pod) != trial:
        return TrialProgress.OLD_POD
    return TrialProgress.SERVER_ENDED if _has_ended(pod) else TrialProgress.FIRST_START


def _step(ctx: Pass, trial: Trial) -> TrialStep:
    return next_step(members(ctx), trial.member, _progress(ctx, trial), _crashing(ctx))


def _must_wait(ctx: Pass) -> bool:
    if _crashing(ctx) or ctx.cluster.spec.update_strategy == "OnDelete":
        return False
    if opening := closed_until(ctx):
        when = f"when the maintenance window opens at {opening}"
        ctx.warning(Reason.RESTART_PENDING, f"the new configuration is tried {when}")
        return True
    if backup := running_backup(ctx):
        ctx.waiting(Reason.ROLLING_UPDATE, f"the new configuration is tried after backup {backup}")
    # The rollout first returns a drained writer to service.
    return bool(backup or ctx.recall(state_keys.DRAIN))


def _member_to_try(ctx: Pass) -> str | None:
    found, writes_to = members(ctx), None
    with suppress(SqlError):
        writes_to = writer(ctx)
    member = choose_member(found, _crashing(ctx), writes_to)
    if member and len(found) == ctx.cluster.spec.pxc.size:
        return member
    ctx.waiting(Reason.STARTING, "the new configuration is tried once all members are synced")
    return None


def _reject(ctx: Pass, stored: Object, trial: Trial) -> None:
    pod = ctx.get(kinds.POD, trial.member) or {}
    restarted = not dig(_server_status(pod), "state", "terminated")
    line = telling_line(ctx, pod, "pxc", previous=restarted) or "its server ended"
    cause = f"{trial.member} did not come up with it: {line}"
    notes = {_FAILURE: cause, _FAILED_WITH: trial.template}
    patch = {"metadata": {"uid": uid_of(stored), "annotations": notes}}
    ctx.patch(stored, patch, f"rejected the new configuration, since {cause}")
    _report_rejection(ctx, stored, cause)


def _report_rejection(ctx: Pass, stored: Object, cause: str) -> None:
    message = (
        f"spec.pxc.configuration is not in force, since {cause}. The members keep the last good "
        f"one. Correct or revert it, or delete ConfigMap {name_of(stored)} to try it again"
    )
    # `deploy` sees the members back in service before it fails.
    returning = not is_serving(ctx)
    (ctx.warning if returning else ctx.blocked)(Reason.CONFIGURATION_REJECTED, message)
