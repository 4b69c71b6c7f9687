"""Percona's status fields and the standard conditions, from what a pass saw."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial

from ..._base import state_keys
from ..._base.objects import Object, condition_of
from ..._base.reasons import Reason
from ..._core.decisions.conditions import set_condition
from ..._core.decisions.findings import Finding
from ..._features.health.decisions.verdict import Health

# Percona's operator logs each state as a condition. `kubectl wait` would take "ready" for Ready.
_STATES = ("initializing", "ready", "stopping", "paused", "error", "unknown")
_RUNS_AS_PLANNED = (Reason.ROLLING_UPDATE, Reason.SCALING)


@dataclass(frozen=True, kw_only=True)
class Workload:
    size: int
    pods: int
    # Ready, and for members also synced.
    serving: int
    # Of those, the ones that need no restart now.
    current: int
    selector: str
    image: str
    running_images: Sequence[str]


@dataclass(frozen=True, kw_only=True)
class Outlook:
    """What stands between the cluster and its spec."""

    blocked: Sequence[Finding] = ()
    waiting: Sequence[Finding] = ()
    warnings: Sequence[Finding] = ()
    stopping: bool = False
    health: Health = field(default_factory=Health)
    # What is amiss with servers and proxies, even if it may pass.
    faults: Sequence[Finding] = ()


def write_counts(status: Object, workloads: Mapping[str, Workload], outlook: Outlook) -> None:
    for component in ("pxc", "haproxy", "proxysql"):
        workload, version = workloads.get(component), status.get(component, {}).get("version")
        status[component] = {"version": version} if version else {}
        if workload:
            status[component] |= {
                "status": _state_of(workload, outlook.stopping),
                "size": workload.size,
                "ready": min(workload.serving, workload.size),
                "image": workload.image,
                "labelSelectorPath": workload.selector,
            }
    status["size"] = sum(workload.size for workload in workloads.values())
    status["ready"] = sum(status[component]["ready"] for component in workloads)
    states = {status[component]["status"] for component in workloads}
    if outlook.stopping:
        status["state"] = "stopping" if "stopping" in states else "paused"
    else:
        ready = states == {"ready"} and outlook.health.serves and not outlook.waiting
        status["state"] = "ready" if ready else "initializing"
    images: dict[str, state_keys.WorkloadImages] = {
        component: {"desiredImage": workload.image, "runningImages": list(workload.running_images)}
        for component, workload in workloads.items()
    }
    state_keys.WORKLOADS.write(status, images)


def write_conditions(
    status: Object,
    workloads: Mapping[str, Workload],
    outlook: Outlook,
    *,
    now: datetime,
    generation: int,
) -> None:
    was_ready = condition_of({"status": status}, "Ready").get("status") == "True"
    was_down = condition_of({"status": status}, "Ready").get("reason") == Reason.MEMBERS_DOWN
    put = partial(_put, status, now, generation)
    write_problems(status, outlook.blocked, now=now, generation=generation)

    short = [
        f"{workload.serving} of {workload.size} {component} pods serve"
        for component, workload in workloads.items()
        if workload.serving < workload.size
    ]
    health = outlook.health
    stopped = outlook.stopping or health.stopped
    planned = stopped or any(found.reason in _RUNS_AS_PLANNED for found in outlook.waiting)
    outage = health.outage and Finding(health.outage.reason, str(health.outage))
    lack = "; ".join([*short, *([outage.message] if outage else [])])
    # Pods that never served are only starting, and a planned restart is no excuse for an outage.
    down = bool(lack) and (was_ready or was_down) and not (planned and not outage)

    if stopped:
        for name in ("Available", "Ready"):
            put(name, False, Finding(Reason.STOPPED, "the cluster is stopped on purpose"))
    else:
        serving = Finding(Reason.READ_ONLY if health.read_only else Reason.TAKES_WRITES, "")
        put("Available", not outage, outage or serving)
        reason = (
            Reason.MEMBERS_DOWN
            if down
            else Reason.PODS_NOT_READY
            if lack
            else Reason.ALL_PODS_READY
        )
        put("Ready", not lack, Finding(reason, lack))

    put("Progressing", bool(outlook.waiting), _joined(outlook.waiting, Reason.SETTLED))

    faults = [*outlook.blocked, *outlook.faults]
    faults += [Finding(Reason.MEMBERS_DOWN, "; ".join(short))] if down and short else []
    faults += [outage] if down and outage else []
    faults = list(dict.fromkeys([*faults, *outlook.warnings]))
    put("Degraded", bool(faults), _joined(faults, Reason.AS_EXPECTED))

    busy = [*outlook.blocked, *outlook.waiting][:1]
    put("Upgradeable", not busy, _joined(busy, Reason.SETTLED))

    lagging = [
        Finding(Reason.IMAGE_DIFFERS, f"{component} runs {image}, not {workload.image}")
        for component, workload in workloads.items()
        for image in workload.running_images
        if image != workload.image
    ]
    put("VersionMismatch", bool(lagging), _joined(lagging, Reason.VERSIONS_MATCH))


def write_problems(
    status: Object, blocked: Sequence[Finding], *, now: datetime, generation: int
) -> None:
    """The part of status that needs no valid spec."""
    status["observedGeneration"] = generation
    status["conditions"] = [c for c in status.get("conditions", []) if c["type"] not in _STATES]
    status.pop("message", None)
    if blocked:
        status["state"] = "error"
        status["message"] = [finding.message for finding in blocked]
        _put(status, now, generation, "Degraded", True, _joined(blocked, Reason.AS_EXPECTED))
        _put(status, now, generation, "Upgradeable", False, blocked[0])


def _state_of(workload: Workload, stopping: bool) -> str:
    if stopping:
        return "stopping" if workload.pods else "paused"
    return "ready" if workload.current == workload.size == workload.pods else "initializing"


def _joined(findings: Sequence[Finding], otherwise: Reason) -> Finding:
    reason = findings[0].reason if findings else otherwise
    return Finding(reason, "; ".join(finding.message for finding in findings))


def _put(
    status: Object, now: datetime, generation: int, name: str, value: bool, finding: Finding
) -> None:
    reason, message = finding
    set_condition(
        status, name, value, now=now, reason=reason, message=message, generation=generation
    )
