"""Finding out what each Galera member is doing."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from .._base import kinds
from .._base.errors import PxcError
from .._base.objects import (
    Object,
    dig,
    is_ready,
    is_terminating,
    labels_of,
    name_of,
    ordinal_of,
    uid_of,
)
from .._kube.api_error import raise_if_forbidden
from .._kube.reading import concurrently
from .._kube.streams import execute
from .._sql.errors import SqlError
from .context import MEMBERS, Pass
from .decisions.crash_report import GUARD_CONTAINER, HOLDING, RECOVERY_MARKER, read_crash_report
from .decisions.members import IN_PRIMARY, Member, Phase, Position
from .decisions.pod_trouble import container_statuses, is_hanging, trouble_of
from .manifests import names
from .manifests.parts import DATA_VOLUME
from .script_texts import INSPECT_MEMBER
from .sessions import session

LOG_LINES = 400
_EXEC_SECONDS = 5


def members(ctx: Pass) -> list[Member]:
    """Every member that has a pod or should have one, asked once in a pass."""
    return ctx.once(MEMBERS, lambda: ask_members(ctx))


def ask_members(ctx: Pass) -> list[Member]:
    pods = {ordinal_of(pod): pod for pod in ctx.pods("pxc")}
    stateful_set = ctx.get(kinds.STATEFUL_SET, names.workload(ctx.cluster, "pxc"))
    replicas = dig(stateful_set, "spec", "replicas", default=0)
    first = dig(stateful_set, "spec", "ordinals", "start", default=0)
    ordinals = {*pods, *range(first + replicas if replicas else 0)}
    known = [
        _from_pod(ctx, pods[ordinal])
        if ordinal in pods
        else Member(name=names.pod(ctx.cluster, "pxc", ordinal), phase=Phase.MISSING)
        for ordinal in sorted(ordinals)
    ]
    # A sidecar may have a claim while the data lies on the node.
    if DATA_VOLUME in map(name_of, dig(stateful_set, "spec", "volumeClaimTemplates", default=[])):
        claims = {ordinal_of(claim): claim for claim in data_claims(ctx)}
        known = [_with_claim(member, claims.get(member.ordinal)) for member in known]
    asked = concurrently(lambda m: _ask_server(ctx, m, pods.get(m.ordinal)), known)
    # An exec is dear, and what it tells matters only to a recovery.
    if any(member.phase in IN_PRIMARY for member in asked):
        return asked
    return concurrently(lambda m: _inspect(ctx, m, pods.get(m.ordinal)), asked)


def pod_of(ctx: Pass, member: Member) -> Object:
    return next(pod for pod in ctx.pods("pxc") if name_of(pod) == member.name)


def data_claims(ctx: Pass) -> list[Object]:
    prefix = names.data_claim(ctx.cluster, 0).removesuffix("0")
    labelled = {name_of(claim) for claim in ctx.find(kinds.CLAIM, "pxc")}
    # A claim that someone made from a snapshot or a kept volume has no labels.
    live = ctx.get(kinds.STATEFUL_SET, names.workload(ctx.cluster, "pxc"))
    size = max(ctx.declared.spec.pxc.size, dig(live, "spec", "replicas", default=0))
    wanted = labelled | {names.data_claim(ctx.cluster, ordinal) for ordinal in range(size)}
    found = [ctx.get(kinds.CLAIM, name) for name in wanted if name.removeprefix(prefix).isdigit()]
    return sorted(filter(None, found), key=ordinal_of)


def claimed_ordinals(ctx: Pass) -> set[int]:
    """The members whose claim has been given a volume, or is to be filled with one's data."""
    return {ordinal_of(claim) for claim in data_claims(ctx) if _has_volume(claim)}


def is_outdated(ctx: Pass, pod: Object, component: str) -> bool:
    stateful_set = ctx.get(kinds.STATEFUL_SET, names.workload(ctx.cluster, component))
    revision = dig(stateful_set, "status", "updateRevision")
    return revision not in (None, labels_of(pod).get("controller-revision-hash"))


def is_waiting(ctx: Pass, pod: Object) -> bool:
    """Whether the pod runs the wait for a crash recovery, and so no server."""
    if _running(pod, "pxc"):
        with suppress(PxcError):
            argv = ["test", "-f", RECOVERY_MARKER]
            return execute(ctx.client, pod, "pxc", argv, timeout=_EXEC_SECONDS).code == 0
    return False


def _has_volume(claim: Object | None) -> bool:
    return any(dig(claim, "spec", key) for key in ("volumeName", "dataSource", "dataSourceRef"))


def _with_claim(member: Member, claim: Object | None) -> Member:
    uid, has_volume = uid_of(claim) if claim else "", _has_volume(claim)
    # A snapshot can take long to arrive, and its pod cannot be scheduled meanwhile.
    arriving = has_volume and dig(claim, "status", "phase") == "Pending"
    return replace(member, has_volume=has_volume, claim=uid, passing=member.passing or arriving)


def _running(pod: Object, container: str) -> str:
    """The ID of the container's present run, if it runs."""
    for status in container_statuses(pod):
        if status["name"] == container and "running" in status.get("state", {}):
            return str(status.get("containerID", "")).rpartition("/")[2][:12]
    return ""


def _from_pod(ctx: Pass, pod: Object) -> Member:
    trouble, container = trouble_of(pod, ctx.now), _running(pod, "pxc")
    # A broken sidecar does not stop the server, which still counts towards the quorum.
    hanging = is_hanging(pod, ctx.now)
    stuck = hanging or (trouble and not (container and trouble.container))
    phase = Phase.STUCK if stuck else Phase.STOPPING if is_terminating(pod) else Phase.STARTING
    return Member(
        name=name_of(pod),
        phase=phase,
        container=container,
        ready=is_ready(pod),
        outdated=is_outdated(ctx, pod, "pxc"),
        passing=bool(trouble and not trouble.plain and not hanging),
        detail=trouble.message if trouble else "its pod makes no progress" if hanging else "",
    )


def _inspect(ctx: Pass, member: Member, pod: Object | None) -> Member:
    if pod is None or member.phase != Phase.STARTING:
        return member
    container = "pxc" if member.container else GUARD_CONTAINER
    if not _running(pod, container):
        return member
    try:
        log = ctx.client.logs(pod, container, tail=LOG_LINES if member.container else 1)
        if not member.container and HOLDING not in log:
            return member
        volume = execute(
            ctx.client, pod, container, ["sh", "-c", INSPECT_MEMBER], timeout=_EXEC_SECONDS
        )
    except PxcError as error:
        raise_if_forbidden(error)
        return member
    return read_crash_report(member, volume.stdout, log) if volume.code == 0 else member


def _ask_server(ctx: Pass, member: Member, pod: Object | None) -> Member:
    if pod is None or member.phase != Phase.STARTING or not member.container:
        return member
    try:
        server = session(ctx, pod)
        galera = server.galera_status()
    except SqlError as error:
        return replace(member, detail=str(error) if error.is_refusal else member.detail)
    if not galera.primary:
        phase = Phase.NON_PRIMARY
    elif galera.state == "Synced":
        phase = Phase.SYNCED
    else:
        phase = Phase.DONOR if galera.state.startswith("Donor") else Phase.JOINING
    position = Position(galera.uuid, galera.last_committed)
    member = replace(member, phase=phase, position=position, drained=galera.drained)
    return replace(member, server=server.version)
