"""Create, update or delete one object, with no request at all when it is as desired."""

from __future__ import annotations

import random
import time
from dataclasses import dataclass, field
from typing import Literal

from .._base.objects import Object, describe, is_terminating, secret_data
from .client import ApiError, Client
from .conditions import holds
from .desired import prepare
from .diff import differences, masked_diff, readable_paths
from .recreate import Recreate, explain_refusal, immutable_paths, replace_object, successor
from .update import Update, acceptance_patch, new_object, plan_update

__all__ = ["Policy", "Reconciled", "Recreate", "Superseded", "reconcile_object"]

Action = Literal["created", "updated", "recreated", "deleted", "unchanged", "deferred"]

_CONFLICT_PAUSES = (0, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8)


@dataclass(frozen=True)
class Policy:
    state: Literal["present", "created", "absent"] = "present"
    recreate: Recreate | None = None
    # A field is removed only by the manager that applied it.
    manager: str = "cluster"
    propagation: str = "Background"
    create_when: str | None = None
    update_when: str | None = None
    delete_when: str | None = None


@dataclass(frozen=True)
class Reconciled:
    """`deferred` means still being deleted; with `paths`, by us, so that it can be recreated."""

    action: Action
    object: Object | None
    paths: list[str] = field(default_factory=list)
    diff: Object = field(default_factory=lambda: masked_diff(None, None))

    @property
    def changed(self) -> bool:
        return self.action not in ("unchanged", "deferred")


class Superseded(ApiError):  # noqa: N818
    """The object is no longer the one that the caller looked at, so it has to decide again."""

    def __init__(self, obj: Object) -> None:
        super().__init__(f"{describe(obj)} was changed by someone else meanwhile.", 409, "Conflict")


def reconcile_object(
    client: Client, desired: Object, live: Object | None, policy: Policy, *, dry: bool
) -> Reconciled:
    """`live` is the object as the caller last saw it. A dry run makes no request."""
    desired = prepare(desired)
    for pause in _CONFLICT_PAUSES:
        try:
            return _reconcile(client, desired, live, policy, dry)
        except ApiError as error:
            if error.status != 409 and not (live and error.status == 404):
                raise
        time.sleep(pause * random.uniform(0.5, 1.5))
        seen, live = live, client.reread(desired)
        # Our own write, whose answer was lost, or somebody else's to the same effect.
        if live and (done := _already_done(desired, seen, live, policy)):
            return done
        if live and policy.state != "created" and _supersedes(live, seen):
            raise Superseded(live)
    return _reconcile(client, desired, live, policy, dry)


def _reconcile(
    client: Client, desired: Object, live: Object | None, policy: Policy, dry: bool
) -> Reconciled:
    if live and is_terminating(live):
        return Reconciled("deferred", live)
    if policy.state == "absent":
        if live and holds(policy.delete_when, desired, live):
            if not dry:
                judged = policy.delete_when is not None
                client.delete(live, propagation=policy.propagation, if_unchanged=judged)
            return Reconciled("deleted", None, diff=masked_diff(live, None))
    elif live is None:
        if holds(policy.create_when, desired, None):
            return _create(client, desired, policy, dry)
    elif policy.state == "present":
        update = plan_update(live, desired, policy.manager)
        if update and holds(policy.update_when, desired, live):
            return _update(client, desired, live, update, policy, dry)
    return Reconciled("unchanged", live)


def _create(client: Client, desired: Object, policy: Policy, dry: bool) -> Reconciled:
    manager = policy.manager if policy.state == "present" else None
    created = new_object(desired, manager)
    if not dry:
        created = client.create(created)
        if manager:
            created = _accept(client, created, desired, manager)
    return Reconciled("created", created, diff=masked_diff(None, desired))


def _update(
    client: Client, desired: Object, live: Object, update: Update, policy: Policy, dry: bool
) -> Reconciled:
    paths, diff = readable_paths(update.changes), masked_diff(live, update.body)
    recreate = policy.recreate if policy.recreate and policy.recreate.covers(live) else None
    if dry:
        action: Action = "recreated" if recreate and immutable_paths(live, paths) else "updated"
        return Reconciled(action, update.body, paths, diff)
    try:
        written = client.replace(update.body)
    except ApiError as error:
        if not recreate or not recreate.answers(error):
            raise explain_refusal(error, live, paths) from None
        body = successor(update.body, new_object(desired, policy.manager))
        if created := replace_object(client, live, body, recreate):
            return Reconciled(
                "recreated", _accept(client, created, desired, policy.manager), paths, diff
            )
        return Reconciled("deferred", live, paths, diff)
    written = _accept(client, written, desired, policy.manager)
    if written["metadata"]["resourceVersion"] == live["metadata"]["resourceVersion"]:
        return Reconciled("unchanged", written)
    return _updated(live, written)


def _updated(before: Object, after: Object) -> Reconciled:
    paths = readable_paths(differences(before, after))
    return Reconciled("updated", after, paths, masked_diff(before, after))


def _accept(client: Client, written: Object, desired: Object, manager: str) -> Object:
    patch = acceptance_patch(written, desired, manager)
    return client.patch(written, patch) if patch else written


def _already_done(
    desired: Object, seen: Object | None, live: Object, policy: Policy
) -> Reconciled | None:
    if policy.state != "present" or is_terminating(live):
        return None
    if plan_update(live, desired, policy.manager):
        return None
    if seen:
        return _updated(seen, live)
    return Reconciled("created", live, diff=masked_diff(None, desired))


def _supersedes(live: Object, seen: Object | None) -> bool:
    """Callers check whose object it is, and derive a Secret's values from those that they saw."""
    if seen is None or live["metadata"]["uid"] != seen["metadata"]["uid"]:
        return True
    return live["kind"] == "Secret" and secret_data(live) != secret_data(seen)
