"""A cluster at a glance, as data and as a table."""

from __future__ import annotations

from ..._base import kinds, state_keys
from ..._base.objects import Object, dig, name_of
from ..._base.reasons import Reason
from ..._core.context import Pass
from ..._core.decisions.members import Member, Phase
from ..._core.diagnosis import explain
from ..._core.members import members
from ..._core.snapshot import Snapshot
from ..._features.backups.steps import latest_backup
from ..._features.health.decisions.verdict import Fault, Health
from ..._kube.client import Client
from ..finalizers import lenient_cluster
from ..last_good_spec import with_usable_spec
from ..status import assess

_READ = (kinds.SECRET, kinds.CONFIG_MAP, kinds.STATEFUL_SET, kinds.POD, kinds.SERVICE, kinds.CLAIM)
_COLUMNS = ("name", "node", "role", "state", "position", "restarts")
# Only a whole pass knows all that can make these true.
_OF_THE_LAST_PASS = ("Progressing", "Degraded", "Upgradeable")
_CALM = (Reason.SETTLED, Reason.AS_EXPECTED)
_STATE_BY_FAULT = {
    Reason.DISK_FULL: "disk-full",
    Reason.MEMBER_ASLEEP: "asleep",
    Reason.MEMBER_SILENT: "silent",
    Reason.READ_ONLY: "read-only",
    Reason.REJECTS_QUERIES: "rejecting",
    Reason.STALLED: "stalled",
}


def overview(client: Client, resource: Object) -> Object:
    cluster = lenient_cluster(with_usable_spec(client, resource))
    snapshot = Snapshot(client, name_of(resource), resource["metadata"]["namespace"])
    snapshot.prefetch(_READ)
    ctx = Pass(client, resource, cluster, dry=True, snapshot=snapshot)
    with ctx.cleanup:
        health, found = assess(ctx), members(ctx)
    writes_to = health.writer
    pods = {name_of(pod): pod for pod in ctx.pods("pxc")}
    backup = latest_backup(ctx)
    return {
        "name": ctx.name,
        "namespace": ctx.namespace,
        "state": ctx.status["state"],
        "summary": str(health),
        "should_serve": not health.stopped,
        "serves": health.serves,
        "takes_writes": health.takes_writes,
        "problems": [_problem(ctx, fault) for fault in health.faults],
        "host": ctx.status.get("host"),
        "version": dig(ctx.status, "pxc", "version"),
        "writer": writes_to,
        "members": [
            {
                "name": member.name,
                "node": dig(pods.get(member.name), "spec", "nodeName"),
                "role": "writer" if member.name == writes_to else "reader",
                "state": _state_of(member, health),
                "detail": member.detail,
                "uuid": member.position.uuid if member.position else None,
                "position": member.position.seqno if member.position else None,
                "restarts": sum(
                    status["restartCount"]
                    for status in dig(
                        pods.get(member.name), "status", "containerStatuses", default=[]
                    )
                ),
            }
            for member in found
        ],
        "certificates": ctx.recall(state_keys.CERTIFICATES),
        "last_backup": backup and {"name": name_of(backup), **backup.get("status", {})},
        "conditions": _conditions(ctx),
        "last_pass": [
            condition["message"]
            for condition in dig(resource, "status", "conditions", default=[])
            if condition["type"] in _OF_THE_LAST_PASS
            and condition["status"] == "True"
            and condition.get("message")
        ],
    }


def as_table(cluster: Object) -> list[str]:
    rows = [[column.upper() for column in _COLUMNS]]
    rows += [[_cell(member[column]) for column in _COLUMNS] for member in cluster["members"]]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    backup = cluster["last_backup"]
    facts = [
        ("Endpoint", cluster["host"]),
        ("Server", cluster["version"]),
        *(
            ("Certificate", f"{name} expires {end}")
            for name, end in cluster["certificates"].items()
        ),
        ("Last backup", f"{backup['name']}, {backup.get('completed')}" if backup else "none"),
        *(("Last pass", message) for message in dict.fromkeys(cluster["last_pass"])),
        *(
            line
            for problem in cluster["problems"]
            for line in (("Problem", problem["cause"]), ("Next step", problem["next_step"]))
        ),
    ]
    return [
        f"{cluster['name']} in namespace {cluster['namespace']} {cluster['summary']}",
        "",
        *("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows),
        "",
        *(f"{label + ':':<13} {_cell(value)}" for label, value in facts),
    ]


def _state_of(member: Member, health: Health) -> str:
    reason = next((fault.reason for fault in health.faults if fault.pod == member.name), None)
    if member.phase == Phase.STARTING and member.ready and not reason:
        reason = Reason.MEMBER_SILENT
    return (reason and _STATE_BY_FAULT.get(reason)) or member.phase.name.lower().replace("_", "-")


def _problem(ctx: Pass, fault: Fault) -> Object:
    pod = (
        ctx.get(kinds.POD, fault.pod)
        if fault.reason in (Reason.MEMBER_DOWN, Reason.PROXY_DOWN)
        else None
    )
    if pod and (trouble := explain(ctx, pod)):
        fault = fault._replace(
            reason=Reason.named(trouble.reason), cause=f"{fault.pod}: {trouble.message}"
        )
    return {"reason": str(fault.reason), "cause": fault.cause, "next_step": fault.next_step}


def _conditions(ctx: Pass) -> list[Object]:
    """As they are now, except where that would hide what only a whole pass can see."""
    now = ctx.status["conditions"]
    stored = {c["type"]: c for c in dig(ctx.resource, "status", "conditions", default=[])}
    return [
        stored.get(c["type"], c) if c["type"] in _OF_THE_LAST_PASS and c["reason"] in _CALM else c
        for c in now
    ]


def _cell(value: object) -> str:
    return "-" if value is None else str(value)
