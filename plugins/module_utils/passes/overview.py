"""A cluster at a glance, as data and as a table."""

from __future__ import annotations

from contextlib import suppress

from ..components.backups import latest_backup
from ..components.finalizers import lenient_cluster
from ..kube.client import Client
from ..objects import Object, dig, name_of
from ..sql.errors import SqlError
from .context import Pass
from .database import writer
from .members import ask_members

_COLUMNS = ("name", "node", "role", "state", "position", "restarts")


def overview(client: Client, resource: Object) -> Object:
    ctx, writes_to = Pass(client, resource, lenient_cluster(resource), dry=True), None
    with ctx.cleanup:
        found = ask_members(ctx)
        with suppress(SqlError):
            writes_to = writer(ctx)
    pods = {name_of(pod): pod for pod in ctx.pods("pxc")}
    backup = latest_backup(ctx)
    return {
        "name": ctx.name,
        "namespace": ctx.namespace,
        "state": ctx.status.get("state", "unknown"),
        "host": ctx.status.get("host"),
        "version": dig(ctx.status, "pxc", "version"),
        "writer": writes_to,
        "members": [
            {
                "name": member.name,
                "node": dig(pods.get(member.name), "spec", "nodeName"),
                "role": "writer" if member.name == writes_to else "reader",
                "state": member.phase.name.lower().replace("_", "-"),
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
        "certificates": ctx.recall("certificates", {}),
        "last_backup": backup and {"name": name_of(backup), **backup.get("status", {})},
        "conditions": ctx.status.get("conditions", []),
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
        *((member["name"], member["detail"]) for member in cluster["members"] if member["detail"]),
        *(
            (condition["type"], condition["message"])
            for condition in cluster["conditions"]
            if condition["status"] == "True" and condition.get("message")
        ),
    ]
    return [
        f"{cluster['name']} in namespace {cluster['namespace']}: {cluster['state']}",
        "",
        *("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows),
        "",
        *(f"{label + ':':<13} {_cell(value)}" for label, value in facts),
    ]


def _cell(value: object) -> str:
    return "-" if value is None else str(value)
