"""The plan: what a dry pass recorded, and the restarts that will follow from it."""

from __future__ import annotations

from contextlib import suppress

from .._base.objects import name_of
from .._core.context import Pass
from .._core.decisions.crash_report import GUARD_CONTAINER
from .._core.decisions.members import restart_order
from .._core.maintenance import closed_until
from .._core.manifests import names
from .._core.members import is_outdated
from .._core.sessions import writer
from .._core.workloads import WORKLOADS, live_workload
from .._features.config.trial import is_untried
from .._sql.errors import SqlError

_TEMPLATE = "spec.template."
_GUARD = f"initContainers[{GUARD_CONTAINER}]."
_CONTENT = {
    "configuration-hash": "its configuration",
    "env-secret-config-hash": "its environment Secret",
    "last-applied-secret": "a system password",
    "ssl-hash": "the certificates",
    "ssl-internal-hash": "the certificates",
    "vault-config-hash": "the Vault Secret",
}


def restarts(ctx: Pass) -> list[dict[str, str]]:
    """Each pod that will restart, in order, with the cause."""
    planned = []
    for component in WORKLOADS:
        live, fields = live_workload(ctx, component), _changed_fields(ctx, component)
        if live is None:
            continue
        if component == "pxc" and is_untried(ctx):
            # It is tried first, so the StatefulSet has not changed yet.
            fields = list(dict.fromkeys([_CONTENT["configuration-hash"], *fields]))
        staying = ctx.pods(component)[: live["spec"]["replicas"]]
        pods = [name_of(pod) for pod in staying if fields or is_outdated(ctx, pod, component)]
        because = ", ".join(fields) or "an earlier change"
        if pods:
            order = restart_order(pods, _writer(ctx) if component == "pxc" else None)
            planned += [{"pod": pod, "because": because, "when": _when(ctx)} for pod in order]
    return planned


def plan_lines(ctx: Pass, planned: list[dict[str, str]]) -> list[str]:
    report = ctx.report
    lines = [
        change.text + (f" ({', '.join(change.paths)})" if change.paths else "")
        for change in report.changes
    ]
    lines += [
        f"restarted {entry['pod']}, because of {entry['because']} {entry['when']}".rstrip()
        for entry in planned
    ]
    lines += [f"later: {step}" for step in report.forecast]
    lines += [f"warning: {finding.message}" for finding in report.warnings]
    return lines + [f"blocked: {finding.message}" for finding in report.blocked]


def _changed_fields(ctx: Pass, component: str) -> list[str]:
    subject = f"StatefulSet {names.workload(ctx.cluster, component)}"
    paths = [
        path.removeprefix(_TEMPLATE).removeprefix("spec.")
        for change in ctx.report.changes
        if change.subject == subject
        for path in change.paths
        if path.startswith(_TEMPLATE)
    ]
    # The guard copies the server's image and resources, so its changes say nothing new.
    paths = [path.replace(_GUARD, "containers[pxc].") for path in paths]
    told = [next((text for key, text in _CONTENT.items() if key in path), path) for path in paths]
    return list(dict.fromkeys(told))


def _writer(ctx: Pass) -> str | None:
    if ctx.cluster.spec.update_strategy == "SmartUpdate":
        with ctx.cleanup, suppress(SqlError):
            return writer(ctx)
    return None


def _when(ctx: Pass) -> str:
    if ctx.cluster.spec.update_strategy == "OnDelete":
        return "when you delete it"
    opening = closed_until(ctx)
    return f"in the maintenance window from {opening}" if opening else ""
