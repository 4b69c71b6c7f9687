"""What the opening of a deployment tells the user, and the roles that follow."""

from __future__ import annotations

from ..._base.objects import Object, describe
from ..._core.task import Task
from ..._kube.diff import ansible_diff
from ..failed_requests import follow_requests, unreported_failures
from ..order import ROLES
from ..plan import plan_lines, restarts
from ..prerequisites import check_prerequisites
from ..settle import blocked_error
from ..status import publish
from ..summary import announce, outcome_of
from ..targets import Journal
from .deploy import Deployment


def applied_result(task: Task, deployment: Deployment) -> Object:
    journal, unsettled = Journal(task), []
    for text, diff in _stored(deployment):
        journal.note("", text, diff)
    follow_requests(task.client, deployment.stored)
    due: dict[str, list[Object]] = {role: [] for role in ROLES}
    for ctx in deployment.passes:
        target = {"name": ctx.name, "namespace": ctx.namespace}
        if ctx.report.settled and not (deployment.stored or unreported_failures(ctx)):
            publish(ctx, task.client)
            announce(task, ctx)
            continue
        unsettled.append(target)
        for role in due.keys() & ctx.report.due:
            due[role].append(target)
    return journal.result() | {
        "due": {role: clusters for role, clusters in due.items() if clusters},
        "stored": [{"name": ctx.name, "namespace": ctx.namespace} for ctx in deployment.passes],
        "unsettled": unsettled,
        "clusters": [outcome_of(ctx) for ctx in deployment.passes],
    }


def plan_result(task: Task, deployment: Deployment) -> Object:
    stored = _stored(deployment)
    lines, diffs = [text for text, _diff in stored], [diff for _text, diff in stored]
    restarting: list[dict[str, str]] = []
    for ctx in deployment.passes:
        check_prerequisites(ctx, [entry.desired for entry in deployment.stored])
        planned = restarts(ctx)
        lines += plan_lines(ctx, planned)
        diffs += [change.diff for change in ctx.report.changes]
        restarting += planned
    changed = bool(stored or restarting or any(ctx.report.changes for ctx in deployment.passes))
    shown = "".join(f"\n  {line}" for line in (lines if changed else ["changed nothing", *lines]))
    closing = "" if restarting else "\nWith this, no pod restarts."
    task.progress(f"Plan. A real run would have:{shown}{closing}")
    result = {"changed": changed, "changes": lines, "restarts": restarting}
    result |= {
        "due": {},
        "stored": [],
        "unsettled": [],
        "clusters": list(map(outcome_of, deployment.passes)),
    }
    if refusals := [str(blocked_error(ctx)) for ctx in deployment.passes if ctx.report.blocked]:
        result |= {"failed": True, "msg": "\n".join(refusals)}
    return result | {"diff": list(filter(None, diffs))} if task.diff else result


def _stored(deployment: Deployment) -> list[tuple[str, Object | None]]:
    return [
        (
            f"{outcome.action} {describe(desired)}",
            # A CRD's schema would bury the diff that the user came for.
            None
            if desired["kind"] == "CustomResourceDefinition"
            else ansible_diff(desired, outcome.diff),
        )
        for desired, outcome in deployment.stored
    ]
