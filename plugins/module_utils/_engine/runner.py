"""Running a pass: dry first, and for real, under the cluster's Lease, if anything is due."""

from __future__ import annotations

import copy
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from http import HTTPStatus
from typing import NamedTuple

from .._base import kinds, state_keys
from .._base.errors import PxcError
from .._base.objects import Object, dig, is_terminating, name_of, uid_of
from .._base.reasons import Reason
from .._base.release import RELEASE, is_newer_release
from .._core.context import Pass, RecordLostError
from .._core.decisions.findings import Finding
from .._core.decisions.ownership import NameClashError
from .._core.snapshot import Snapshot
from .._core.workloads import live_workload
from .._features.lineage.keeping import keep_history
from .._features.recovery.steps import recover
from .._features.restore.hold import hold_for_restore
from .._kube.client import ApiError, Client
from .._kube.events import post_event
from .._kube.lease import LeaseHeld, hold_lease
from .._spec.cluster import parse_cluster
from .._spec.problems import SpecError
from .._sql.errors import SqlError
from . import adoption, finalizers
from .decisions.status import write_problems
from .last_good_spec import keep_spec, read_last_good
from .order import CLOSING, FINALIZERS, OPENING, ROLES, Step
from .status import assess, post_findings, publish, write_status

# Read side by side at the start; anything else is read when a component asks for it.
_ALWAYS_READ = (
    kinds.SECRET,
    kinds.CONFIG_MAP,
    kinds.STATEFUL_SET,
    kinds.POD,
    kinds.SERVICE,
    kinds.DISRUPTION_BUDGET,
    kinds.CLAIM,
)
_LOST_RACE = (HTTPStatus.NOT_FOUND, HTTPStatus.CONFLICT)
_OPENING: list[Step] = [adoption.reconcile, hold_for_restore, *OPENING]


class _Basis(NamedTuple):
    """The spec that a pass works from."""

    # The last good one, if it stands in for the stored one.
    spec: Object | None = None
    refusal: str = ""
    # Whether the stored one has passed every check, and so becomes the last good one.
    accepted: bool = False


class ClusterMissingError(PxcError):
    def __init__(self, name: str, namespace: str) -> None:
        super().__init__(f"there is no {kinds.CLUSTER.kind} {name} in namespace {namespace}")


def read_cluster(client: Client, name: str, namespace: str) -> Object:
    resource = client.get(kinds.CLUSTER, name, namespace)
    if resource is None:
        raise ClusterMissingError(name, namespace)
    return resource


def run_pass(client: Client, name: str, namespace: str, *, role: str | None = None) -> Pass:
    """Take the steps that are safe now. With a role: only its steps, and no closing status."""
    resource = read_cluster(client, name, namespace)
    with publishing_refusals(client, resource):
        ctx, basis = _judge(client, resource, role)
    if ctx.report.due:
        try:
            with hold_lease(client, lease_name(name), namespace, owner=resource):
                latest = read_cluster(client, name, namespace)
                if _edition(latest) != _edition(resource):
                    _ctx, basis = _judge(client, latest, role)
                ctx = _run_for_real(client, latest, basis, role)
                (post_findings if role else publish)(ctx, client)
        except LeaseHeld as held:
            ctx.report.changes.clear()
            ctx.report.blocked.clear()
            ctx.report.waiting.insert(0, Finding(Reason.ANOTHER_RUN, str(held)))
    elif role is None:
        publish(ctx, client)
    elif ctx.report.blocked:
        post_findings(ctx, client)
    return ctx


def dry_pass(
    client: Client,
    resource: Object,
    given: Sequence[Object] = (),
    *,
    role: str | None = None,
    strict: bool = False,
) -> Pass:
    """What a pass would do if the resource, and the given objects, stood in the cluster.

    `strict` is for a spec that can still be turned away: it is refused, with no fallback.
    """
    if strict:
        return _run(client, resource, _Basis(), role, _read(client, resource, given))
    return _judge(client, resource, role, given)[0]


def lease_name(cluster_name: str) -> str:
    return f"pxc-{cluster_name}-pass"


def _edition(resource: Object) -> object:
    return uid_of(resource), resource["metadata"]["generation"], resource.get("spec")


def _read(client: Client, resource: Object, given: Sequence[Object] = ()) -> Snapshot:
    _refuse_newer_state(resource)
    snapshot = Snapshot(client, name_of(resource), resource["metadata"]["namespace"])
    snapshot.prefetch(_ALWAYS_READ)
    for obj in given:
        snapshot.put(obj)
    return snapshot


def _judge(
    client: Client, resource: Object, role: str | None, given: Sequence[Object] = ()
) -> tuple[Pass, _Basis]:
    """A dry pass from the stored spec or, if that is refused, from the last good one."""
    snapshot = _read(client, resource, given)
    good = None if is_terminating(resource) else read_last_good(snapshot.get, resource)
    # One role sees too little of a spec to call it good.
    basis = _Basis(accepted=role is None)
    if good and good.was_pruned_to(resource):
        basis = _Basis(spec=good.spec)
    try:
        if role and good and good.spec != resource.get("spec") and not basis.spec:
            _run(client, resource, basis, None, _read(client, resource, given))
            basis = _Basis(accepted=True)
        return _run(client, resource, basis, role, snapshot), basis
    except SpecError as refusal:
        if good is None or dig(resource, "spec", "extensions", "suspend") is True:
            raise
        basis = _Basis(spec=good.spec, refusal=str(refusal))
        try:
            return _run(client, resource, basis, role, _read(client, resource, given)), basis
        except SpecError:
            raise refusal from None


def _run_for_real(client: Client, resource: Object, basis: _Basis, role: str | None) -> Pass:
    try:
        return _run(client, resource, basis, role, _read(client, resource), dry=False)
    except RecordLostError as lost:
        resource = read_cluster(client, name_of(resource), resource["metadata"]["namespace"])
        ctx = _open(client, resource, basis, _read(client, resource), dry=False)
        ctx.forgetful = True
        ctx.blocked(Reason.RECORD_LOST, str(lost))
    with ctx.cleanup:
        _take_steps(ctx, "resources", _OPENING)
        if role in (None, "pxc"):
            _take_steps(ctx, "pxc", [_recover_only])
        if role is None:
            assess(ctx)
    return ctx


def _recover_only(ctx: Pass) -> None:
    """Recovery keeps its place beside the volumes, and needs no status."""
    live = live_workload(ctx, "pxc")
    managed = ctx.declared.spec.extensions.strategies.pxc != "ignore"
    if (
        live
        and managed
        and ctx.owns(live)
        and live["spec"]["replicas"]
        and not ctx.recall(state_keys.HOLDS)
    ):
        recover(ctx, live)
        keep_history(ctx, live)


def _open(
    client: Client, resource: Object, basis: _Basis, snapshot: Snapshot, *, dry: bool
) -> Pass:
    if basis.spec:
        resource = resource | {"spec": basis.spec}
    parse = finalizers.lenient_cluster if is_terminating(resource) else parse_cluster
    ctx = Pass(client, resource, parse(resource), dry=dry, snapshot=snapshot)
    if basis.refusal:
        ctx.blocked(
            Reason.INVALID_SPEC, f"{basis.refusal}\nIt is kept running by its last good spec"
        )
    elif basis.spec:
        message = "another CRD dropped spec.extensions. It stays in force: apply the resource again"
        ctx.warning(Reason.EXTENSIONS_DROPPED, message)
    return ctx


def _run(
    client: Client,
    resource: Object,
    basis: _Basis,
    role: str | None,
    snapshot: Snapshot,
    *,
    dry: bool = True,
) -> Pass:
    ctx = _open(client, resource, basis, snapshot, dry=dry)
    with ctx.cleanup:
        if is_terminating(resource):
            _take_steps(ctx, "teardown", [*FINALIZERS, finalizers.reconcile])
        elif ctx.declared.spec.extensions.suspend:
            ctx.warning(Reason.SUSPENDED, "spec.extensions.suspend is true, so nothing is changed")
        else:
            _take_steps(ctx, "resources", [*_OPENING, *([keep_spec] if basis.accepted else [])])
            for name in [role] if role else ROLES:
                _run_role(ctx, name)
            if role is None:
                _take_steps(ctx, "resources", CLOSING)
        if role is None:
            assess(ctx)
    return ctx


def _run_role(ctx: Pass, role: str) -> None:
    strategy = getattr(ctx.declared.spec.extensions.strategies, role, "manage")
    if strategy != "ignore":
        ctx.create_only = strategy == "init"
        _take_steps(ctx, role, ROLES[role])


def _take_steps(ctx: Pass, role: str, steps: Sequence[Step]) -> None:
    """One step's trouble must not keep a later one, such as crash recovery, from its turn."""
    ctx.component = role
    for step in steps:
        try:
            step(ctx)
        except (LeaseHeld, RecordLostError):
            raise
        except SpecError as clash:
            # Even the last good spec can clash with what has changed around it.
            told = [
                found.message for found in ctx.report.blocked if found.reason == Reason.INVALID_SPEC
            ]
            if not told:
                raise
            if str(clash) not in told[0]:
                ctx.blocked(Reason.INVALID_SPEC, str(clash))
        except NameClashError as clash:
            if ctx.dry and not _has_started(ctx):
                raise
            ctx.blocked(Reason.NAME_CLASH, str(clash))
        except ApiError as error:
            if error.lacks_permission:
                raise
            passing = error.passing or error.status in _LOST_RACE
            (ctx.waiting if passing else ctx.blocked)(Reason.API_ERROR, str(error))
        except SqlError as error:
            (ctx.blocked if error.is_refusal else ctx.waiting)(Reason.SQL_ERROR, str(error))
        except PxcError as error:
            ctx.blocked(Reason.RECONCILE_FAILED, str(error))


def _has_started(ctx: Pass) -> bool:
    live = live_workload(ctx, "pxc")
    return live is not None and "uid" in live["metadata"] and ctx.owns(live)


def _refuse_newer_state(resource: Object) -> None:
    release = state_keys.RELEASE.read(dig(resource, "status", default={})) or RELEASE
    if is_newer_release(release):
        raise PxcError(
            f"cluster {name_of(resource)} was last changed by pxc.k8s {release}, and this is "
            f"{RELEASE}, which may misread its state. Upgrade the collection"
        )


@contextmanager
def publishing_refusals(
    client: Client, resource: Object, *, unless: bool = False
) -> Iterator[None]:
    """A stored resource that is refused as a whole says so in its status."""
    try:
        yield
    except (SpecError, NameClashError) as refusal:
        if not unless:
            _publish_refusal(client, resource, refusal)
        raise


def _publish_refusal(client: Client, resource: Object, refusal: PxcError) -> None:
    reason = Reason.INVALID_SPEC if isinstance(refusal, SpecError) else Reason.NAME_CLASH
    status = copy.deepcopy(dig(resource, "status", default={}))
    generation, now = resource["metadata"]["generation"], datetime.now(UTC)
    write_problems(status, [Finding(reason, str(refusal))], now=now, generation=generation)
    if write_status(client, resource, status):
        post_event(client, resource, reason, str(refusal), warning=True)
