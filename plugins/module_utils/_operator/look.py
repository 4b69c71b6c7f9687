"""The watcher's look at one cluster: a dry pass, which costs a fiftieth of a run of Ansible.

A look keeps status current, and leaves changes to a run. It acts itself only where the Operator
SDK's runtime would start none: on what is being deleted, and on requests that have no cluster.
"""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator
from datetime import timedelta
from typing import Any

from .._base import kinds
from .._base.errors import PxcError
from .._base.objects import Object, dig, is_terminating, name_of
from .._base.reasons import Reason
from .._base.requests import is_finished
from .._core.context import Pass
from .._core.decisions.ownership import NameClashError
from .._engine.commands.backup_pass import run_backup_pass
from .._engine.runner import dry_pass, publishing_refusals, run_pass
from .._engine.status import publish
from .._features.backups.decisions.terms import needs_work
from .._features.backups.steps import backups
from .._features.restore.orphans import fail_without_cluster
from .._kube.client import Client
from .._kube.events import post_event
from .._spec.problems import SpecError
from .agenda import SHORTEST_NOTE_GAP, Key, Verdict, Work
from .percona import ManagedByPerconaError, refuse_beside_percona

# Below the gap between the looks that come for it, so that none comes in vain.
_NOTE_EVERY = timedelta(seconds=SHORTEST_NOTE_GAP / 2)


def look_at(client: Client, key: Key, when_calm: Callable[[Pass], None]) -> Verdict:
    """`when_calm` is given the pass if the members run, and nothing else would bring a look."""
    resource = client.get(kinds.CLUSTER, key.name, key.namespace)
    try:
        refuse_beside_percona(client, [key.namespace])
    except ManagedByPerconaError as error:
        if resource is None:
            return Verdict(exists=False)
        # Status is Percona's to write.
        post_event(client, resource, Reason.MANAGED_BY_PERCONA, str(error), warning=True)
        return Verdict(pending=str(error))
    if resource is None:
        for restore in _naming(key.name, client.list(kinds.RESTORE, key.namespace)):
            fail_without_cluster(client, name_of(restore), key.namespace)
        return Verdict(pending=_serve_backups(client, key), exists=False)
    mentions = frozenset(_texts(resource.get("spec")))
    try:
        return _look_at_cluster(client, key, resource, when_calm)._replace(mentions=mentions)
    except (SpecError, NameClashError) as refusal:
        return Verdict(pending=f"{refusal} {_serve_backups(client, key)}", mentions=mentions)


def _look_at_cluster(
    client: Client, key: Key, resource: Object, when_calm: Callable[[Pass], None]
) -> Verdict:
    if is_terminating(resource):
        return _verdict(_pass_here(client, key))
    with publishing_refusals(client, resource):
        ctx = dry_pass(client, resource)
    report = ctx.report
    if report.changes or (report.due and report.waiting):
        return Verdict(_work(ctx))
    if report.due:
        # Only a note in status is due, which needs the cluster's Lease but no role.
        return _verdict(_pass_here(client, key))
    publish(ctx, client, note_every=_NOTE_EVERY)
    if report.settled and ctx.pods("pxc"):
        when_calm(ctx)
    return _verdict(ctx)


def _work(ctx: Pass) -> Work:
    changes = [change.text for change in ctx.report.changes]
    steps = tuple(changes or [f"moved {role} on" for role in ctx.report.due])
    observed = [ctx.status.get(field) for field in ("observedGeneration", "state", "ready")]
    situation = steps, observed, dig(ctx.resource, "status", "extensions")
    return Work(_occasion(ctx), steps, situation, bool(ctx.pods("pxc")))


def _pass_here(client: Client, key: Key) -> Pass:
    ctx = run_pass(client, key.name, key.namespace)
    for change in ctx.report.changes:
        logging.info("%s: %s", key, change.text)
    return ctx


def _verdict(ctx: Pass) -> Verdict:
    report = ctx.report
    return Verdict(
        pending="; ".join(finding.message for finding in (*report.blocked, *report.waiting)),
        wake_in=(report.wake_at - ctx.now).total_seconds() if report.wake_at else None,
    )


def _occasion(ctx: Pass) -> Object:
    """The resource that the run is for, so that the runtime's log and metrics tell them apart."""
    requests = []
    if "restore" in ctx.report.due:
        requests = _naming(ctx.name, ctx.client.list(kinds.RESTORE, ctx.namespace))
    elif ctx.report.due == ["backups"]:
        requests = backups(ctx)
    open_requests = (r for r in requests if not (is_finished(r) or is_terminating(r)))
    resource = next(open_requests, ctx.resource)
    identity = {key: resource["metadata"][key] for key in ("name", "namespace", "uid")}
    return {"apiVersion": resource["apiVersion"], "kind": resource["kind"], "metadata": identity}


def _serve_backups(client: Client, key: Key) -> str:
    """Backups of a cluster that is missing or refused still have to end, or go."""
    pending = []
    for backup in filter(needs_work, _naming(key.name, client.list(kinds.BACKUP, key.namespace))):
        try:
            _backup, step = run_backup_pass(
                client,
                name_of(backup),
                key.namespace,
                lambda done: logging.info("%s: %s", key, done),
            )
        except PxcError as error:
            pending.append(f"backup {name_of(backup)}: {error}")
        else:
            pending += [f"backup {name_of(backup)}: {step.waiting}"] if step.waiting else []
    return "; ".join(pending)


def _naming(cluster: str, requests: list[Object]) -> list[Object]:
    return [request for request in requests if dig(request, "spec", "pxcCluster") == cluster]


def _texts(node: Any) -> Iterator[str]:
    if isinstance(node, str):
        yield node
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _texts(child)
