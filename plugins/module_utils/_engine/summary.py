"""The last words of a deployment: how to connect."""

from __future__ import annotations

from .._base.objects import condition_of
from .._base.reasons import Reason
from .._core.context import Pass
from .._core.manifests import names
from .._core.task import Task


def announce(task: Task, ctx: Pass) -> None:
    for finding in ctx.report.warnings:
        task.warn(f"{ctx.name}: {finding.message}")
    waits = "; ".join(finding.message for finding in ctx.report.waiting) or "more steps follow"
    lines = _how_to_connect(ctx) if ctx.report.settled else [f"{ctx.name} is not settled: {waits}"]
    task.progress("\n".join(lines))


def _how_to_connect(ctx: Pass) -> list[str]:
    spec, namespace = ctx.cluster.spec, ctx.namespace
    if spec.extensions.suspend or spec.pxc.size == 0:
        return [f"{ctx.name} is {'suspended' if spec.extensions.suspend else 'paused'}."]
    service = names.workload(ctx.cluster, ctx.cluster.proxy or "pxc")
    read_only = condition_of({"status": ctx.status}, "Available").get("reason") == Reason.READ_ONLY
    kubectl = f"kubectl -n {namespace}"
    return [
        f"{ctx.name} is ready at {ctx.status.get('host') or service}:3306"
        + (", read-only" if read_only else "")
        + (", with TLS." if spec.tls.enabled else "."),
        f"  root's password:   {kubectl} get secret {spec.secrets_name}"
        " -o go-template='{{.data.root | base64decode}}'",
        f"  from this machine: {kubectl} port-forward service/{service} 3306",
        "                     mysql -h 127.0.0.1 -u root -p",
    ]


def outcome_of(ctx: Pass) -> dict[str, object]:
    return {
        "name": ctx.name,
        "namespace": ctx.namespace,
        "state": ctx.status.get("state"),
        "host": ctx.status.get("host"),
    }
