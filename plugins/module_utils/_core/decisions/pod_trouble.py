"""Why a pod does not run, and whether that has become plain or may still pass."""

from __future__ import annotations

from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from ..._base.objects import Object, condition_of, dig

# Long enough for a scheduler to see a freed node, and for a registry's hiccup to pass.
_SCHEDULING_SECONDS = 20
_CONFIGURATION_SECONDS = 15
_PENDING_SECONDS = 10
_HANGING_SECONDS = 180
_CRASHES = 2
_SIGKILL = 137
# By the container contract, a wait for crash recovery lasts at least this long.
_SHORTEST_WAIT_SECONDS = 3
_HOPELESS_PULLS = ("ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull")
_BAD_CONFIGURATION = ("CreateContainerConfigError", "CreateContainerError", "RunContainerError")


class PodProblem(StrEnum):
    """Each is a Reason too. Scheduled programs need only these few."""

    UNSCHEDULABLE = "Unschedulable"
    POD_FAILED = "PodFailed"
    NODE_UNREACHABLE = "NodeUnreachable"
    NOT_SCHEDULED = "NotScheduled"
    IMAGE_PULL = "ImagePull"
    CONTAINER_CONFIGURATION = "ContainerConfiguration"
    BACK_OFF = "BackOff"
    CRASH_LOOP = "CrashLoop"
    FAILED_MOUNT = "FailedMount"
    UNBOUND_CLAIM = "UnboundClaim"


class Trouble(NamedTuple):
    reason: PodProblem
    message: str
    plain: bool
    container: str = ""


def container_statuses(pod: Object) -> list[Object]:
    status = pod.get("status", {})
    return [*status.get("initContainerStatuses", []), *status.get("containerStatuses", [])]


def age_of(obj: Object, now: datetime) -> float:
    created = datetime.fromisoformat(obj["metadata"]["creationTimestamp"])
    return (now - created).total_seconds()


def running_for(pod: Object, container: str, now: datetime) -> float:
    status = next(status for status in container_statuses(pod) if status["name"] == container)
    return (now - datetime.fromisoformat(status["state"]["running"]["startedAt"])).total_seconds()


def trouble_of(pod: Object, now: datetime) -> Trouble | None:
    age = age_of(pod, now)
    scheduled = condition_of(pod, "PodScheduled")
    if scheduled.get("reason") == "Unschedulable":
        # What follows the first sentence is about preemption.
        message = scheduled.get("message", "").partition(". ")[0]
        return Trouble(PodProblem.UNSCHEDULABLE, message, age >= _SCHEDULING_SECONDS)
    if dig(pod, "status", "phase") == "Failed":
        return Trouble(
            PodProblem.POD_FAILED, dig(pod, "status", "message", default="it has failed"), False
        )
    if _lost_its_node(pod):
        return Trouble(
            PodProblem.NODE_UNREACHABLE, f"node {pod['spec']['nodeName']} does not answer", True
        )
    for status in container_statuses(pod):
        is_init = status in dig(pod, "status", "initContainerStatuses", default=[])
        if trouble := _container_trouble(status, age, is_init=is_init):
            return trouble
    if not scheduled and age >= _PENDING_SECONDS:
        return Trouble(PodProblem.NOT_SCHEDULED, "it has not been given a node", False)
    return None


def is_hanging(pod: Object, now: datetime) -> bool:
    """Whether it has been starting, or stopping, for too long with no sign of life."""
    if deadline := dig(pod, "metadata", "deletionTimestamp"):
        return (now - datetime.fromisoformat(deadline)).total_seconds() >= _PENDING_SECONDS
    states = [status.get("state", {}) for status in container_statuses(pod)]
    started = any(state.keys() & {"running", "terminated"} for state in states)
    return not started and age_of(pod, now) >= _HANGING_SECONDS


def _lost_its_node(pod: Object) -> bool:
    """The node controller withdraws Ready alone; a kubelet would withdraw both conditions."""
    return (
        condition_of(pod, "Ready").get("status") == "False"
        and condition_of(pod, "ContainersReady").get("status") == "True"
        and not dig(pod, "spec", "readinessGates")
    )


def _container_trouble(status: Object, age: float, *, is_init: bool) -> Trouble | None:
    name, waiting = status["name"], dig(status, "state", "waiting", default={})
    reason, message = waiting.get("reason"), waiting.get("message", "")
    if reason in (*_HOPELESS_PULLS, "ErrImagePull"):
        text = f"image {status['image']} cannot be pulled: {message}"
        return Trouble(PodProblem.IMAGE_PULL, text, reason in _HOPELESS_PULLS, name)
    if reason in _BAD_CONFIGURATION:
        text = f"container {name}: {message}"
        return Trouble(
            PodProblem.CONTAINER_CONFIGURATION, text, age >= _CONFIGURATION_SECONDS, name
        )
    # Newer kubelets leave a container terminated, not waiting, during its back-off.
    ended = dig(status, "state", "terminated")
    if reason == "CrashLoopBackOff":
        ended = dig(status, "lastState", "terminated", default={})
    elif not ended or not status.get("restartCount") or status.get("ready"):
        return None
    code = ended.get("exitCode")
    if ended.get("reason") == "OOMKilled":
        text = f"container {name} ran out of memory"
    elif code == _SIGKILL or (code == 0 and (is_init or _left_a_wait(status, ended))):
        # That says nothing against the next start.
        return Trouble(PodProblem.BACK_OFF, f"container {name} waits for its restart", False, name)
    else:
        text = f"container {name} keeps exiting with code {code}"
    return Trouble(PodProblem.CRASH_LOOP, text, status.get("restartCount", 0) >= _CRASHES, name)


def _left_a_wait(status: Object, ended: Object) -> bool:
    """A member exits with 0 once, when the recovery that it waited for has happened."""
    runs = [dig(status, state, "terminated", "exitCode") for state in ("state", "lastState")]
    if status["name"] != "pxc" or runs == [0, 0]:
        return False
    if not (ended.get("startedAt") and ended.get("finishedAt")):
        return True
    began, end = (datetime.fromisoformat(ended[key]) for key in ("startedAt", "finishedAt"))
    return (end - began).total_seconds() >= _SHORTEST_WAIT_SECONDS
