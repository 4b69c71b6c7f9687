"""Running a pass: dry first, and for real, under the cluster's Lease, if anything is due."""

from __future__ import annotations

import copy
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from http import HTTPStatus

from .. import kinds
from ..components import adoption, finalizers
from ..errors import PxcError
from ..kube.client import ApiError, Client
from ..kube.events import post_event
from ..kube.lease import LeaseHeld, hold_lease
from ..objects import Object, dig, is_terminating, name_of
from ..procedures.ownership import NameClashError
from ..procedures.status import Finding, write_problems
from ..release import RELEASE, is_newer_release
from ..spec.cluster import parse_cluster
from ..spec.problems import SpecError
from ..sql.errors import SqlError
from .context import Pass
from .health import live_workload
from .order import FINALIZERS, ROLES, Step
from .status import assess, publish, write_status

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
        ctx = dry_pass(client, resource, role=role)
    if ctx.report.due:
        try:
            with hold_lease(client, lease_name(name), namespace, owner=resource):
                ctx = _run(client, read_cluster(client, name, namespace), (), role, dry=False)
                if role is None:
                    publish(ctx)
        except LeaseHeld as held:
            ctx.report.changes.clear()
            ctx.report.blocked.clear()
            ctx.report.waiting.insert(0, Finding("AnotherRun", str(held)))
    elif role is None:
        publish(ctx)
    return ctx


def dry_pass(
    client: Client, resource: Object, given: Sequence[Object] = (), *, role: str | None = None
) -> Pass:
    """What a pass would do if the resource, and the given objects, stood in the cluster."""
    return _run(client, resource, given, role, dry=True)


def lease_name(cluster_name: str) -> str:
    return f"pxc-{cluster_name}-pass"


def _run(
    client: Client, resource: Object, given: Sequence[Object], role: str | None, *, dry: bool
) -> Pass:
    _refuse_newer_state(resource)
    deleting = is_terminating(resource)
    declared = finalizers.lenient_cluster(resource) if deleting else parse_cluster(resource)
    ctx = Pass(client, resource, declared, dry=dry)
    with ctx.cleanup:
        ctx.snapshot.prefetch(_ALWAYS_READ)
        for obj in given:
            ctx.snapshot.put(obj)
        if deleting:
            _take_steps(ctx, "teardown", [*FINALIZERS, finalizers.reconcile])
        elif declared.spec.extensions.suspend:
            ctx.warning("Suspended", "spec.extensions.suspend is true, so nothing is changed")
        else:
            _take_steps(ctx, "resources", [adoption.reconcile])
            for name in [role] if role else ROLES:
                _run_role(ctx, name)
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
        except (SpecError, LeaseHeld):
            raise
        except NameClashError as clash:
            if ctx.dry and not _has_started(ctx):
                raise
            ctx.blocked("NameClash", str(clash))
        except ApiError as error:
            if error.lacks_permission:
                raise
            passing = error.passing or error.status in _LOST_RACE
            (ctx.waiting if passing else ctx.blocked)("ApiError", str(error))
        except SqlError as error:
            (ctx.blocked if error.is_refusal else ctx.waiting)("SqlError", str(error))
        except PxcError as error:
            ctx.blocked("ReconcileFailed", str(error))


def _has_started(ctx: Pass) -> bool:
    live = live_workload(ctx, "pxc")
    return live is not None and "uid" in live["metadata"] and ctx.owns(live)


def _refuse_newer_state(resource: Object) -> None:
    release = dig(resource, "status", "extensions", "release", default=RELEASE)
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
    reason = "InvalidSpec" if isinstance(refusal, SpecError) else "NameClash"
    status = copy.deepcopy(dig(resource, "status", default={}))
    generation, now = resource["metadata"]["generation"], datetime.now(UTC)
    write_problems(status, [Finding(reason, str(refusal))], now=now, generation=generation)
    if write_status(client, resource, status):
        post_event(client, resource, reason, str(refusal), warning=True)
