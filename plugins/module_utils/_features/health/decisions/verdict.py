"""Does the cluster take writes now? If not, why, and what is the next step?"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ...._base.reasons import Reason
from ...._core.decisions.members import IN_PRIMARY, SERVING, Member, Phase
from ...lineage.decisions.histories import Lineage
from .full_disk import obstacle_to_leaving
from .vitals import Vitals

# Where a proxy sends writes if it has a backend, but will not tell us which.
SOME_MEMBER = "*"


_DEPLOY = "run deploy, which mends this or says what it needs"
_EXPAND = "raise the storage in spec.pxc.volumeSpec, with spec.enableVolumeExpansion, and deploy"


class Fault(NamedTuple):
    reason: Reason
    cause: str
    next_step: str
    pod: str = ""
    # Nothing but a person will end it.
    lasting: bool = False

    def __str__(self) -> str:
        return f"{self.cause}. Next: {self.next_step}"


@dataclass(frozen=True, kw_only=True)
class Observation:
    members: Sequence[Member]
    # Of the members in the primary component.
    vitals: Mapping[str, Vitals]
    lineage: Lineage | None = None
    # For each proxy, the member that it sends writes to. None for a cluster without proxies.
    routes: Mapping[str, str | None] | None = None
    unready_proxies: Collection[str] = ()
    missing_service: str = ""
    # Members that were taken out for a full disk, and those that the user has put to sleep.
    taken_out: Collection[str] = ()
    asleep: Collection[str] = ()
    read_only_on_purpose: bool = False


@dataclass(frozen=True, kw_only=True)
class Health:
    # What keeps clients from being served. The faults include it.
    outage: Fault | None = None
    faults: Sequence[Fault] = field(default_factory=tuple)
    writer: str | None = None
    # It is paused, held or being deleted.
    stopped: bool = False
    read_only: bool = False

    @property
    def serves(self) -> bool:
        return not (self.outage or self.stopped)

    @property
    def takes_writes(self) -> bool:
        return self.serves and not self.read_only

    def __str__(self) -> str:
        if self.stopped:
            return "is stopped on purpose"
        if self.outage:
            return "does not serve"
        serving = "serves reads, and is read-only on purpose" if self.read_only else "takes writes"
        return f"{serving}, but is degraded" if self.faults else serving


def judge(seen: Observation) -> Health:
    serving = [m.name for m in seen.members if m.phase in SERVING and m.name in seen.vitals]
    faults = [fault for member in seen.members if (fault := _member_fault(member, seen))]
    if outage := _wrong_data(seen) if serving else _no_primary(seen):
        return Health(outage=outage, faults=[outage, *(f for f in faults if f.lasting)])
    faults += _proxy_faults(seen)
    routes = [SOME_MEMBER] if seen.routes is None else list(seen.routes.values())
    writers = [name for name in serving if name in routes or SOME_MEMBER in routes]
    obstacles = {name: _obstacle(name, seen, faults) for name in writers}
    able = [name for name in writers if not obstacles[name]]
    if seen.missing_service:
        cause = f"Service {seen.missing_service}, which clients connect to, is missing"
        outage = Fault(Reason.SERVICE_MISSING, cause, _DEPLOY)
    elif able:
        read_only = all(seen.vitals[name].read_only for name in able)
        named = [name for name in able if seen.routes is None or name in routes]
        return Health(faults=faults, writer=next(iter(named), None), read_only=read_only)
    else:
        outage = next(filter(None, obstacles.values()), None) or _no_route(seen, serving, faults)
    writer = next((name for name in writers if name in routes), None)
    return Health(outage=outage, faults=list(dict.fromkeys([outage, *faults])), writer=writer)


def _no_primary(seen: Observation) -> Fault:
    states = "; ".join(map(_state, seen.members)) or "none has been started"
    return Fault(Reason.NO_PRIMARY, f"no member serves: {states}", _DEPLOY)


def _wrong_data(seen: Observation) -> Fault | None:
    """Writes that such members take do not go to the cluster's data."""
    served = {m.position.uuid for m in seen.members if m.phase in SERVING and m.position}
    lineage, step = seen.lineage, f"keep clients away, and {_DEPLOY}"
    if len(served) > 1:
        return Fault(
            Reason.TWO_CLUSTERS, "the members serve as separate clusters", step, lasting=True
        )
    known = lineage.known if lineage and not lineage.opening else None
    if (lineage and lineage.fork) or (known and served - {known.uuid}):
        cause = "the members serve data that does not continue the cluster's"
        return Fault(Reason.HISTORY_FORKED, cause, step, lasting=True)
    return None


def _is_silent(member: Member) -> bool:
    return member.position is None and member.ready and member.phase == Phase.STARTING


def _state(member: Member) -> str:
    if not _is_silent(member):
        return str(member)
    detail = f" ({member.detail})" if member.detail else ""
    return f"{member.name} does not answer, although its pod is Ready{detail}"


def _member_fault(member: Member, seen: Observation) -> Fault | None:
    name, vitals = member.name, seen.vitals.get(member.name)
    restart = f"wait for its liveness probe to restart it, or delete pod {name}"
    if vitals and vitals.stuck:
        return _stuck(name, seen)
    if name in seen.taken_out and member.phase not in IN_PRIMARY:
        cause = f"{name} is kept out of the cluster, because its disk is full"
        return Fault(Reason.DISK_FULL, cause, f"{_EXPAND}; it then rejoins", name, lasting=True)
    if name in seen.asleep:
        step = f"remove /var/lib/mysql/sleep-forever in {name}"
        return Fault(
            Reason.MEMBER_ASLEEP, f"{name} has been told to sleep", step, name, lasting=True
        )
    if _is_silent(member):
        step = (
            "check that the users Secret has the passwords in force" if member.detail else restart
        )
        return Fault(Reason.MEMBER_SILENT, _state(member), step, name)
    if member.phase == Phase.NON_PRIMARY:
        cause = f"{member}: it was cut off, or voted out for differing data"
        return Fault(Reason.MEMBER_OUTSIDE, cause, f"check its node's network; {restart}", name)
    if vitals is None or member.phase not in SERVING or not member.ready:
        return Fault(Reason.MEMBER_DOWN, str(member), _DEPLOY, name)
    if vitals.rejects_queries:
        step = f"run SET GLOBAL wsrep_reject_queries = NONE on {name}"
        return Fault(Reason.REJECTS_QUERIES, f"{name} rejects queries", step, name, lasting=True)
    if vitals.read_only and not seen.read_only_on_purpose:
        step = f"run SET GLOBAL read_only = OFF on {name}, or set it in spec.pxc.configuration"
        return Fault(Reason.READ_ONLY, f"{name} is read-only", step, name, lasting=True)
    return None


def _stuck(name: str, seen: Observation) -> Fault:
    throttled = any(vitals.throttled for vitals in seen.vitals.values())
    effect = "commits nothing" + (", so flow control stalls all writes" if throttled else "")
    if not seen.vitals[name].disk_full:
        step = f"look in SHOW PROCESSLIST on {name} for a schema change, a lock or a slow disk"
        return Fault(Reason.STALLED, f"{name} {effect}", step, name)
    cause = f"the disk of {name} is full and it {effect}"
    if obstacle := obstacle_to_leaving(name, seen.members, seen.vitals):
        cause += f". It cannot be taken out, since {obstacle}"
        return Fault(Reason.DISK_FULL, cause, _EXPAND, name, lasting=True)
    step = f"run deploy, which takes it out so that writes go on; then {_EXPAND}"
    return Fault(Reason.DISK_FULL, cause, step, name, lasting=True)


def _proxy_faults(seen: Observation) -> Iterator[Fault]:
    for proxy, route in (seen.routes or {}).items():
        if proxy in seen.unready_proxies:
            yield Fault(Reason.PROXY_DOWN, f"{proxy} is not Ready", _DEPLOY, proxy)
        elif route is None:
            step = f"if that lasts, read the log of {proxy} for its failed checks"
            yield Fault(Reason.NO_BACKEND, f"{proxy} reaches no member", step, proxy)


def _obstacle(writer: str, seen: Observation, faults: Sequence[Fault]) -> Fault | None:
    """What keeps a commit on this member from ending."""
    own = seen.vitals[writer]
    for fault in sorted(faults, key=lambda fault: not fault.lasting):
        other = seen.vitals.get(fault.pod)
        if other is None:
            continue
        # A stuck member that is not behind waits for what all wait for, such as a schema change.
        if other.stuck and (own.throttled or other.committed >= own.committed):
            return fault
        if fault.pod == writer and fault.lasting:
            return fault
    if own.halted:
        cause = "flow control stalls all writes, for a member that cannot be asked"
        return Fault(Reason.STALLED, cause, "delete the pod of the member that does not answer")
    return None


def _no_route(seen: Observation, serving: Sequence[str], faults: Sequence[Fault]) -> Fault:
    refusing = [fault for fault in faults if fault.reason == Reason.REJECTS_QUERIES]
    if len(refusing) == len(serving):
        return refusing[0]
    if all(member.drained for member in seen.members if member.name in serving):
        step = "set pxc_maint_mode = DISABLED and wsrep_sst_donor_rejects_queries = OFF on one"
        return Fault(
            Reason.NO_BACKEND, "every member is in maintenance, so the proxies use none", step
        )
    routes = seen.routes or {}
    # A proxy that still names a member has yet to notice that it failed.
    suspects = {*routes.values(), *(routes.keys() - set(seen.unready_proxies))}
    found = next((fault for fault in faults if fault.pod in suspects), None)
    return found or Fault(Reason.PROXY_DOWN, "no proxy is Ready", _DEPLOY)
