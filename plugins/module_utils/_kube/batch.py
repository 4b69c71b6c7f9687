"""Reconcile many objects: tier by tier in dependency order, side by side within a tier."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from .._base import kinds
from .._base.errors import PxcError
from .._base.kinds import Kind
from .._base.objects import Object, condition_of, describe, dig, name_of, owner_reference
from .client import Client
from .conditions import holds
from .desired import prepare
from .order import in_tiers
from .polling import poll
from .reading import concurrently, read_objects
from .reconciler import Policy, Reconciled, Superseded, reconcile_object

PLAYBOOK_MANAGER = "playbook"
_ESTABLISH_SECONDS = 60
_MOST_NAMED = 5


class Applied(NamedTuple):
    desired: Object
    outcome: Reconciled


class Readiness(NamedTuple):
    """Wait for deletions to end and, if there is a condition, for it to hold on every object."""

    seconds: float
    until: str | None = None


class BatchError(PxcError):
    """A failure, with what had been done by then."""

    def __init__(self, cause: PxcError, applied: list[Applied]) -> None:
        super().__init__(str(cause))
        self.applied = applied


def reconcile_objects(
    client: Client,
    objects: Sequence[Object],
    policy: Policy | None = None,
    *,
    dry: bool,
    namespace: str | None = None,
    owner: Object | None = None,
    wait: Readiness | None = None,
) -> list[Applied]:
    """What happened to each object, in the order given. All are checked before the first write.

    `namespace` is for objects that name none. `owner` identifies an object, in the cluster or among
    `objects`, that becomes the controller of the others.
    """
    policy = policy or Policy(manager=PLAYBOOK_MANAGER)
    batch = _Batch(client, policy, dry, namespace or client.namespace, wait)
    try:
        batch.run([prepare(obj) for obj in objects], owner and prepare(owner))
    except PxcError as error:
        if any(outcome.changed for _obj, outcome in batch.applied()):
            raise BatchError(error, batch.applied()) from None
        raise
    return batch.applied()


@dataclass
class _Batch:
    client: Client
    policy: Policy
    dry: bool
    namespace: str
    wait: Readiness | None
    objects: list[Object] = field(default_factory=list)
    outcomes: dict[int, Reconciled] = field(default_factory=dict)
    started: float = field(default_factory=time.monotonic)

    def applied(self) -> list[Applied]:
        return [Applied(self.objects[i], self.outcomes[i]) for i in sorted(self.outcomes)]

    def run(self, objects: list[Object], owner: Object | None) -> None:
        coming = {(kind.api_version, kind.kind): kind for o in objects for kind in _defined_by(o)}
        self.objects = [self._placed(obj, coming) for obj in objects]
        for identity, count in Counter(map(_identity, self.objects)).items():
            if count > 1:
                raise PxcError(f"{identity[1]} {identity[3]} is given {count} times.")
        tiers = in_tiers(self.objects)
        if self.policy.state == "absent":
            tiers.reverse()
        elif owner:
            tiers = self._set_owner(self._placed(owner, coming), tiers)
        for tier in tiers:
            self._run_tier(tier)
        if self.wait and self.wait.until and self.policy.state != "absent":
            until = self.wait.until
            existing = [index for index, outcome in self.outcomes.items() if outcome.object]
            self._await(existing, lambda obj, live: holds(until, obj, live), f"to meet {until!r}")

    def _placed(self, obj: Object, coming: dict[tuple[str, str], Kind]) -> Object:
        key = obj["apiVersion"], obj["kind"]
        kind = coming.get(key) or self.client.find_kind(*key)
        if kind is None and self.policy.state != "absent":
            kind = self.client.kind_of(obj)
        metadata = {"namespace": self.namespace} | obj["metadata"]
        if kind and not kind.namespaced:
            del metadata["namespace"]
        return obj | {"metadata": metadata}

    def _set_owner(self, owner: Object, tiers: list[list[int]]) -> list[list[int]]:
        """Puts the owner, and the namespaces and CRDs that it may need, before what it owns."""
        first = [
            [
                i
                for i, obj in enumerate(self.objects)
                if obj["kind"] in ("Namespace", kinds.CRD.kind)
            ],
            [i for i, obj in enumerate(self.objects) if _identity(obj) == _identity(owner)],
        ]
        owned = set(range(len(self.objects))).difference(*first)
        home = dig(owner, "metadata", "namespace")
        for obj in (self.objects[index] for index in sorted(owned)):
            if home not in (None, dig(obj, "metadata", "namespace")):
                raise PxcError(f"{describe(owner)} cannot own {describe(obj)} outside of {home}.")
        if not first[1] and read_objects(self.client, [owner]) == [None]:
            raise PxcError(f"The owner, {describe(owner)}, does not exist.")
        for tier in first:
            self._run_tier([index for index in tier if index not in self.outcomes])
        [live] = read_objects(self.client, [owner])
        if live is None and not self.dry:
            raise PxcError(f"The owner, {describe(owner)}, was not created.")
        if live:
            for metadata in (self.objects[index]["metadata"] for index in owned):
                others = metadata.get("ownerReferences", [])
                others = [other for other in others if other.get("uid") != live["metadata"]["uid"]]
                metadata["ownerReferences"] = [*others, owner_reference(live)]
        return [[index for index in tier if index in owned] for tier in tiers]

    def _run_tier(self, tier: list[int]) -> None:
        self._reconcile(tier)
        if self.dry:
            return
        actions = {index: self.outcomes[index].action for index in tier}
        if self.wait:
            going = [index for index in tier if actions[index] in ("deferred", "deleted")]
            self._await(going, _is_gone, "to be deleted")
            if self.policy.state != "absent":
                self._reconcile(going)
        for desired, outcome in ((self.objects[index], self.outcomes[index]) for index in tier):
            if outcome.action == "deferred" and outcome.paths:
                raise PxcError(f"{describe(desired)} is being deleted; run again to create it.")
        if self.policy.state != "absent":
            self._establish([index for index in tier if actions[index] != "deferred" or self.wait])

    def _reconcile(self, members: list[int]) -> None:
        def step(entry: tuple[int, Object | None]) -> None:
            index, live = entry
            desired = self.objects[index]
            try:
                outcome = reconcile_object(self.client, desired, live, self.policy, dry=self.dry)
            except Superseded:
                live = self.client.reread(desired)
                outcome = reconcile_object(self.client, desired, live, self.policy, dry=self.dry)
            self.outcomes[index] = outcome

        found = read_objects(self.client, [self.objects[index] for index in members])
        concurrently(step, list(zip(members, found, strict=True)))

    def _establish(self, members: list[int]) -> None:
        crds = [i for i in members if _defined_by(self.objects[i]) and self.outcomes[i].object]
        self._await(crds, _is_established, "to be established", _ESTABLISH_SECONDS)
        for index in crds:
            for kind in _defined_by(self.objects[index]):
                self.client.learn(kind)

    def _await(
        self,
        members: list[int],
        done: Callable[[Object, Object | None], bool],
        what: str,
        seconds: float | None = None,
    ) -> None:
        known = {index: self.outcomes[index].object for index in members}
        pending = [i for i, live in known.items() if not (live and done(self.objects[i], live))]

        def look() -> bool:
            found = read_objects(self.client, [self.objects[index] for index in pending])
            known.update(zip(pending, found, strict=True))
            pending[:] = [index for index in pending if not done(self.objects[index], known[index])]
            return not pending

        if seconds is None and self.wait:
            seconds = self.started + self.wait.seconds - time.monotonic()
        if not self.dry and not poll(look, seconds or 0):
            names = [_with_finalizers(known[i] or self.objects[i]) for i in pending[:_MOST_NAMED]]
            more = f" and {len(pending) - _MOST_NAMED} more" if len(pending) > _MOST_NAMED else ""
            raise PxcError(f"Timed out waiting for {', '.join(names)}{more} {what}.")
        for index, live in known.items():
            self.outcomes[index] = replace(self.outcomes[index], object=live)


def _identity(obj: Object) -> tuple[str, str, str | None, str]:
    group = obj["apiVersion"].rpartition("/")[0]
    return group, obj["kind"], dig(obj, "metadata", "namespace"), name_of(obj)


def _defined_by(obj: Object) -> list[Kind]:
    if obj["kind"] != kinds.CRD.kind:
        return []
    group, scope = dig(obj, "spec", "group"), dig(obj, "spec", "scope")
    kind, plural = dig(obj, "spec", "names", "kind"), dig(obj, "spec", "names", "plural")
    versions = dig(obj, "spec", "versions", default=[])
    return [Kind(f"{group}/{dig(v, 'name')}", kind, plural, scope != "Cluster") for v in versions]


def _is_gone(desired: Object, live: Object | None) -> bool:
    """One that is not terminating is a successor, which some controller has made."""
    return dig(live, "metadata", "deletionTimestamp") is None


def _is_established(desired: Object, live: Object | None) -> bool:
    names = condition_of(live, "NamesAccepted")
    if names.get("status") == "False":
        raise PxcError(f"{describe(desired)} cannot be established: {names.get('message')}")
    return condition_of(live, "Established").get("status") == "True"


def _with_finalizers(obj: Object) -> str:
    held = dig(obj, "metadata", "deletionTimestamp") and dig(obj, "metadata", "finalizers")
    return describe(obj) + (f" (finalizers: {', '.join(held)})" if held else "")
