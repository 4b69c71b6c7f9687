"""How a Job that works on backup storage is doing, and why it fails when it does."""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from ..._base.objects import Object, condition_of, dig, is_terminating, name_of
from .pod_trouble import PodProblem, age_of, container_statuses, trouble_of

_PULL_PATIENCE_SECONDS = 120
_QUOTE_LENGTH = 300
# Long enough for a node to be added, or a volume to move.
START_PATIENCE_SECONDS = 600


class JobProblem(StrEnum):
    VOLUME_FULL = "VolumeFull"
    UNSUPPORTED_ARGUMENTS = "UnsupportedArguments"
    MISSING_BUCKET = "MissingBucket"
    BAD_CREDENTIALS = "BadCredentials"
    UNTRUSTED_ENDPOINT = "UntrustedEndpoint"
    UNREACHABLE_ENDPOINT = "UnreachableEndpoint"
    STORAGE_REFUSED = "StorageRefused"
    DEADLINE_EXCEEDED = "DeadlineExceeded"
    JOB_FAILED = "JobFailed"
    MISSING_SECRET = "MissingSecret"
    POD_PENDING = "PodPending"
    NO_POD = "NoPod"


class _Symptom(NamedTuple):
    reason: JobProblem
    message: str
    # Failed attempts after which another is pointless.
    attempts: int
    pattern: str


# What xbcloud, the AWS and Azure clients, curl and Python print. The first match wins.
_SYMPTOMS = (
    _Symptom(
        JobProblem.VOLUME_FULL,
        "the volume is full",
        1,
        "No space left on device|Disk quota exceeded",
    ),
    _Symptom(
        JobProblem.UNSUPPORTED_ARGUMENTS,
        "nothing was stored: remove the arguments, which may ask for encryption",
        1,
        r"this image cannot honour containerOptions\.args",
    ),
    _Symptom(
        JobProblem.MISSING_BUCKET,
        "the bucket or container does not exist",
        1,
        "NoSuchBucket|ContainerNotFound|specified (?:bucket|container) does not exist",
    ),
    _Symptom(
        JobProblem.BAD_CREDENTIALS,
        "the storage refused the credentials",
        1,
        "InvalidAccessKeyId|SignatureDoesNotMatch|AccessDenied|AuthenticationFailed"
        "|AuthorizationFailure|Server failed to authenticate the request",
    ),
    _Symptom(
        JobProblem.UNTRUSTED_ENDPOINT,
        "the endpoint's certificate is not trusted; see the storage's caBundle and verifyTLS",
        1,
        "CERTIFICATE_VERIFY_FAILED|certificate verify failed|SSL certificate problem"
        "|SSL peer certificate or SSH remote key was not OK",
    ),
    _Symptom(
        JobProblem.UNREACHABLE_ENDPOINT,
        "the storage endpoint cannot be reached",
        2,
        "Could not connect to the endpoint|Connect timeout on endpoint"
        "|Could(?:n't| not) connect to server|Could(?:n't| not) resolve host(?: name|name)",
    ),
    _Symptom(
        JobProblem.STORAGE_REFUSED,
        "the storage cannot be reached or refused the credentials",
        2,
        "Probe failed",
    ),
)
_MISSING_SECRET = re.compile(
    r"secret \"[^\"]+\" not found|couldn't find key \S+ in Secret \S+|non-existent secret key.*"
)


class JobTrouble(NamedTuple):
    reason: JobProblem | PodProblem
    message: str
    # No further attempt can succeed until someone changes something.
    final: bool = False


@dataclass(frozen=True)
class JobView:
    job: Object
    pods: tuple[Object, ...] = ()
    # The end of the log of the pod that failed last.
    log: str = ""
    # The warning events about the pod that has yet to start, or about a Job that has no pod.
    warnings: tuple[str, ...] = ()


def has_completed(job: Object) -> bool:
    return condition_of(job, "Complete").get("status") == "True"


def has_failed(job: Object) -> bool:
    return condition_of(job, "Failed").get("status") == "True"


def has_ended(job: Object) -> bool:
    return has_completed(job) or has_failed(job)


def pods_in(phase: str, pods: tuple[Object, ...]) -> list[Object]:
    """Oldest first. A pod that is being deleted was stopped on purpose, and says nothing."""
    found = (pod for pod in pods if dig(pod, "status", "phase") == phase)
    return sorted(
        (pod for pod in found if not is_terminating(pod)),
        key=lambda pod: pod["metadata"]["creationTimestamp"],
    )


def trouble_with(view: JobView, now: datetime) -> JobTrouble | None:
    """What is wrong with a Job that has not completed; final if the Job has given up."""
    cause = _start_trouble(view, now) or _last_failure(view)
    if not has_failed(view.job):
        return cause
    verdict = condition_of(view.job, "Failed")
    if verdict.get("reason") == "DeadlineExceeded" and not (cause and cause.final):
        seconds = view.job["spec"].get("activeDeadlineSeconds")
        detail = f": {cause.message}" if cause else ""
        message = f"it did not end within activeDeadlineSeconds ({seconds}){detail}"
        return JobTrouble(JobProblem.DEADLINE_EXCEEDED, message, True)
    cause = cause or JobTrouble(JobProblem.JOB_FAILED, verdict.get("message", "its Job failed"))
    return cause._replace(final=True)


def stalled_for(pod: Object, now: datetime) -> float:
    """Seconds for which a Pending pod has run nothing. Its init containers may work for hours."""
    states = [status.get("state", {}) for status in container_statuses(pod)]
    if any("running" in state for state in states):
        return 0
    ends = filter(None, (dig(state, "terminated", "finishedAt") for state in states))
    return min(
        [age_of(pod, now), *((now - datetime.fromisoformat(e)).total_seconds() for e in ends)]
    )


def failure_of(
    view: JobView, now: datetime, patience: int = START_PATIENCE_SECONDS
) -> JobTrouble | None:
    """Like `cause_of`, but trouble in starting a pod does not last for ever."""
    cause = trouble_with(view, now)
    if cause is None or cause.final or pods_in("Running", view.pods):
        return cause
    waited = [stalled_for(pod, now) for pod in pods_in("Pending", view.pods)]
    if not view.pods and (started := dig(view.job, "status", "startTime")):
        waited.append((now - datetime.fromisoformat(started)).total_seconds())
    return cause._replace(final=max(waited, default=0) >= patience)


def _start_trouble(view: JobView, now: datetime) -> JobTrouble | None:
    for pod in pods_in("Pending", view.pods):
        trouble = trouble_of(pod, now)
        # Events stay for an hour after the node or the volume that they missed has come.
        warnings = () if _has_begun(pod) else view.warnings
        for text in (trouble.message if trouble else "", *warnings):
            if missing := _MISSING_SECRET.search(text):
                return JobTrouble(JobProblem.MISSING_SECRET, missing[0], True)
        if trouble is None:
            return JobTrouble(JobProblem.POD_PENDING, warnings[-1]) if warnings else None
        # A node may yet be added or freed, so only the running deadline ends a wait for one.
        final = trouble.plain and (
            trouble.reason == PodProblem.CONTAINER_CONFIGURATION
            or (
                trouble.reason == PodProblem.IMAGE_PULL
                and stalled_for(pod, now) >= _PULL_PATIENCE_SECONDS
            )
        )
        return JobTrouble(trouble.reason, trouble.message, final)
    return JobTrouble(JobProblem.NO_POD, view.warnings[-1]) if view.warnings else None


def _has_begun(pod: Object) -> bool:
    states = (status.get("state", {}) for status in container_statuses(pod))
    return any(state.keys() & {"running", "terminated"} for state in states)


def _last_failure(view: JobView) -> JobTrouble | None:
    failed = pods_in("Failed", view.pods)
    if not failed:
        return None
    # Percona's scripts trace their commands, and those lines hold arguments, not results.
    lines = [line.strip() for line in view.log.splitlines() if not line.startswith("+")]
    text = "\n".join(lines)
    retrying = bool(pods_in("Running", view.pods) or pods_in("Succeeded", view.pods))
    for symptom in _SYMPTOMS:
        if match := re.search(symptom.pattern, text):
            final = len(failed) >= symptom.attempts and not retrying
            return JobTrouble(symptom.reason, f"{symptom.message} ({match[0]})", final)
    errors = [line for line in lines if "ERROR" in line and "finished unsuccessful" not in line]
    detail = errors[-1][:_QUOTE_LENGTH] if errors else _how_it_ended(failed[-1])
    return JobTrouble(PodProblem.POD_FAILED, f"pod {name_of(failed[-1])} failed: {detail}")


def _how_it_ended(pod: Object) -> str:
    if message := dig(pod, "status", "message"):
        return str(message)
    for status in container_statuses(pod):
        ended = dig(status, "state", "terminated", default={})
        if ended.get("reason") == "OOMKilled":
            return f"container {status['name']} ran out of memory"
        if ended.get("exitCode"):
            return f"container {status['name']} exited with code {ended['exitCode']}"
    return "see its log"
