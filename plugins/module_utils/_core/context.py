"""One pass over one cluster: what a component may read, change and report.

A pass runs dry first. Every change goes through `apply`, `delete`, `act` or `remember`, which then
only record it; that record is the plan, and tells whether a real pass and its Lease are needed.
The client of a dry pass cannot write.
"""

from __future__ import annotations

import copy
import json
from collections.abc import Callable, Collection, Hashable
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from typing import Any, TypeVar, cast

from .._base import kinds, state_keys
from .._base.errors import PxcError
from .._base.kinds import Kind, kind_of
from .._base.objects import (
    Object,
    describe,
    dig,
    is_owned_by,
    is_terminating,
    labels_of,
    name_of,
    ordinal_of,
    owner_reference,
    secret_data,
    timestamp,
)
from .._base.reasons import Reason
from .._base.state_keys import Key
from .._kube.client import Client
from .._kube.diff import ansible_diff
from .._kube.read_only import read_only
from .._kube.reconciler import Policy, reconcile_object
from .._spec.cluster import Cluster
from .decisions.effective_spec import effective_cluster
from .decisions.findings import Finding
from .decisions.ownership import check_ownership
from .jobs import JobDriver
from .manifests import labels
from .manifests.pruning import spared
from .report import Change, Report
from .snapshot import Snapshot

T = TypeVar("T")
# For `forget`, after a step that starts or stops a member.
MEMBERS = "members"


class RecordLostError(PxcError):
    """The API server took a note in status and dropped it, so no procedure can keep its place."""

    def __init__(self) -> None:
        super().__init__(
            "the API server drops status.extensions, so nothing is done but crash recovery. "
            "Percona's CRDs have probably been applied over ours: put ours back by running deploy "
            "with pxc_cr, or the operator playbook, as a cluster administrator"
        )


class Pass:
    def __init__(
        self,
        client: Client,
        resource: Object,
        declared: Cluster,
        *,
        dry: bool,
        snapshot: Snapshot | None = None,
    ) -> None:
        self.client = read_only(client) if dry else client
        self.resource = resource
        self.declared = declared
        self.dry = dry
        self.name = name_of(resource)
        self.namespace: str = resource["metadata"]["namespace"]
        self.now = datetime.now(UTC)
        self._snapshot = snapshot or Snapshot(client, self.name, self.namespace)
        self.report = Report()
        # Components edit this; it is written once, when the pass ends, and only if it differs.
        self.status: Object = copy.deepcopy(dig(resource, "status", default={}))
        # The spec to build from: the declared one with pause, holds and chosen images worked in.
        self.cluster = effective_cluster(declared, self.status)
        self.component = ""
        self.create_only = False
        # Status is known to keep nothing, so what is remembered lasts for this pass only.
        self.forgetful = False
        self._answers: dict[Hashable, Any] = {}
        # Closes what was opened for the pass, such as SQL sessions.
        self.cleanup = ExitStack()

    @property
    def jobs(self) -> JobDriver:
        return JobDriver(self.client, self.namespace, self.act, dry=self.dry)

    # Reading

    def get(self, kind: Kind, name: str) -> Object | None:
        return self._snapshot.get(kind, name)

    def find(self, kind: Kind, component: str | None = None) -> list[Object]:
        """This cluster's objects of a kind, optionally of one component label."""
        found = self._snapshot.find(kind)
        return [obj for obj in found if component in (None, labels_of(obj).get(labels.COMPONENT))]

    def secret(self, name: str) -> dict[str, bytes]:
        return secret_data(self.get(kinds.SECRET, name))

    def pods(self, component: str) -> list[Object]:
        """The pods of the StatefulSet for pxc, haproxy or proxysql, by ordinal."""
        prefix = f"{self.name}-{component}-"
        found = self.find(kinds.POD, component)
        return sorted(
            (pod for pod in found if name_of(pod).removeprefix(prefix).isdigit()), key=ordinal_of
        )

    def recall(self, key: Key[T]) -> T:
        return key.read(self.status)

    def once(self, key: Hashable, ask: Callable[[], T]) -> T:
        """The answer is kept until the pass ends, or until it is forgotten."""
        if key not in self._answers:
            self._answers[key] = ask()
        return cast(T, self._answers[key])

    def forget(self, key: Hashable) -> None:
        self._answers.pop(key, None)

    def forget_all(self) -> None:
        self._answers.clear()

    def assume(self, obj: Object) -> None:
        """The rest of the pass is to see this state of an object."""
        self._snapshot.put(obj)

    # Changing

    def apply(
        self,
        desired: Object,
        policy: Policy | None = None,
        *,
        owner: Object | None = None,
        outlives_cluster: bool = False,
        always: bool = False,
    ) -> Object:
        """Create or update an object, owned by the cluster unless told otherwise.

        `always` keeps it current under the strategy `init` too.
        """
        metadata = desired["metadata"] | {"namespace": self.namespace}
        owner = owner or self.resource
        if not outlives_cluster and dig(owner, "metadata", "uid"):
            metadata["ownerReferences"] = [owner_reference(owner)]
        desired = desired | {"metadata": metadata}
        if outlives_cluster:
            desired = spared(desired)
        live = self.get(kind_of(desired), name_of(desired))
        if live is not None:
            check_ownership(live, self.resource, owner)
            if self.create_only and not always:
                return live
        outcome = reconcile_object(self.client, desired, live, policy or Policy(), dry=self.dry)
        if outcome.action == "deferred":
            self.waiting(Reason.DELETING, f"{describe(desired)} is still being deleted")
        elif outcome.action != "unchanged":
            text = f"{outcome.action} {describe(desired)}"
            diff = ansible_diff(desired, outcome.diff)
            change = Change(self.component, text, diff, tuple(outcome.paths), describe(desired))
            self.report.changes.append(change)
        result = outcome.object or live or desired
        self._snapshot.put(result)
        return result

    def keep_note(self, note: Object, *, outlives_cluster: bool = False) -> None:
        """Apply an object that only passes read. Like `remember`, it is no change to the user."""
        told = len(self.report.changes)
        self.apply(note, outlives_cluster=outlives_cluster)
        if self.report.changes[told:]:
            del self.report.changes[told:]
            self.report.remembered.append(self.component)

    def note(self, write: Callable[[], object]) -> None:
        """Any other bookkeeping: it makes a pass due, but is no change to the user."""
        self.report.remembered.append(self.component)
        if not self.dry:
            write()

    def create(self, obj: Object, done: str = "") -> None:
        self.act(done or f"created {describe(obj)}", lambda: self.assume(self.client.create(obj)))

    def replace(self, obj: Object, done: str) -> None:
        self.act(done, lambda: self.assume(self.client.replace(obj)))

    def patch(self, live: Object, body: Object, done: str) -> None:
        self.act(done, lambda: self.assume(self.client.patch(live, body)))

    def delete(
        self,
        live: Object,
        *,
        why: str = "",
        propagation: str = "Background",
        grace_seconds: int | None = None,
    ) -> None:
        """Delete exactly this object, by its UID. The caller knows that it is the cluster's."""
        granted = dig(live, "metadata", "deletionGracePeriodSeconds", default=0)
        if is_terminating(live) and (grace_seconds is None or grace_seconds >= granted):
            return
        self.act(
            f"deleted {describe(live)}" + (f": {why}" if why else ""),
            lambda: self.client.delete(live, propagation=propagation, grace_seconds=grace_seconds),
        )
        if live["kind"] == kinds.POD.kind:
            # A pod lingers, and whoever waits for it to stop must still see it.
            leaving = {"deletionTimestamp": timestamp(self.now), "deletionGracePeriodSeconds": 0}
            self._snapshot.put(live | {"metadata": live["metadata"] | leaving})
            self.forget(MEMBERS)
        else:
            self._snapshot.drop(live)

    def prune(self, candidates: Collection[Object | None], keep: Collection[Object] = ()) -> None:
        """Delete the candidates that the cluster owns and no longer wants."""
        wanted = {describe(obj) for obj in keep}
        for live in candidates:
            if live and describe(live) not in wanted and self.owns(live) and not self.create_only:
                self.delete(live, why="no longer in the spec")

    def owns(self, live: Object) -> bool:
        return is_owned_by(live, self.resource)

    def act(self, done: str, action: Callable[[], object]) -> None:
        """Take any other step, such as SQL, an exec or a patch. `done` is in the past tense."""
        if not self.dry:
            self.client.transport.check_fences()
            action()
        self.report.changes.append(Change(self.component, done))

    def remember(self, key: Key[T], value: T) -> None:
        """Store a value under status.extensions now, before the step that depends on it."""
        if self.recall(key) == value:
            return
        key.write(self.status, value)
        memory = self.status["extensions"]
        self.cluster = effective_cluster(self.declared, self.status)
        if self.forgetful:
            return
        self.report.remembered.append(self.component)
        if not self.dry:
            # A merge patch would keep keys that the new value dropped, so the steps are explicit.
            step = {"op": "add", "path": "/status/extensions", "value": memory}
            if not self.resource.get("status"):
                step = {"op": "add", "path": "/status", "value": {"extensions": memory}}
            same_cluster = {
                "op": "test",
                "path": "/metadata/uid",
                "value": self.resource["metadata"]["uid"],
            }
            written = self.client.patch(
                self.resource, [same_cluster, step], patch_type="json", subresource="status"
            )
            if key.read(written.get("status", {})) != json.loads(json.dumps(value)):
                raise RecordLostError
            version = {"resourceVersion": written["metadata"]["resourceVersion"]}
            metadata = self.resource["metadata"] | version
            self.resource = self.resource | {"metadata": metadata, "status": written["status"]}

    def hold(self, holder: str, *, members: int = 0) -> None:
        """Run at most this many members, and no proxy, until `release`. The spec is not touched."""
        held = self.recall(state_keys.HOLDS) | {holder: state_keys.Hold(members=members)}
        self.remember(state_keys.HOLDS, held)

    def release(self, holder: str) -> None:
        others = {
            name: hold for name, hold in self.recall(state_keys.HOLDS).items() if name != holder
        }
        self.remember(state_keys.HOLDS, others)

    # Reporting

    def waiting(self, reason: Reason, message: str) -> None:
        """The cluster is not settled, and a later pass will get further."""
        self.report.waiting.append(Finding(reason, message))

    def blocked(self, reason: Reason, message: str) -> None:
        """Only the user can get this further: `deploy` fails with the message."""
        self.report.blocked.append(Finding(reason, message))

    def warning(self, reason: Reason, message: str) -> None:
        """The user should know, but the cluster counts as settled."""
        self.report.warnings.append(Finding(reason, message))

    def event(self, reason: Reason, message: str) -> None:
        """Note a milestone as a Kubernetes event; the same text is never posted twice."""
        self.report.events.append(Finding(reason, message))

    def forecast(self, *steps: str) -> None:
        """Tell the plan of steps that later passes will take."""
        self.report.forecast += steps

    def wake_at(self, moment: datetime) -> None:
        """Ask the operator for a pass at a time when nothing else would wake it."""
        self.report.wake_at = min(moment, self.report.wake_at or moment)

    def wake_in(self, seconds: float) -> None:
        self.wake_at(self.now + timedelta(seconds=seconds))
