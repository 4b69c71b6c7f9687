"""The Backups and Restores in a deployment's files: each failure fails one `deploy`.

The duty to tell is an annotation, so it outlasts a run that is killed or does not wait.
"""

from __future__ import annotations

from collections.abc import Iterable

from .. import kinds
from ..components.backups import backups
from ..components.restore_requests import restores
from ..errors import PxcError
from ..kube.batch import Applied
from ..kube.client import Client
from ..objects import Object, annotations_of, dig, is_terminating, name_of
from ..procedures.backup_steps import FAILED, is_finished, state_of
from .context import Pass

_OWED = "pxc.k8s/report-failure"
_NOUNS = {kinds.BACKUP.kind: "backup", kinds.RESTORE.kind: "restore"}


def follow_requests(client: Client, stored: Iterable[Applied]) -> None:
    for entry in stored:
        live = entry.outcome.object
        if live and entry.desired["kind"] in _NOUNS and not is_finished(live):
            _annotate(client, live, "true")


def unreported_failures(ctx: Pass) -> list[Object]:
    return [
        request
        for request in (*restores(ctx), *backups(ctx))
        if _OWED in annotations_of(request)
        and state_of(request) == FAILED
        and not is_terminating(request)
    ]


def report_failures(ctx: Pass) -> None:
    """For when the cluster is settled, so that no failure stands in the way of a repair."""
    causes = ""
    for request in unreported_failures(ctx):
        why = dig(request, "status", "comments") or dig(request, "status", "error", default="")
        causes += f"\n- {_NOUNS[request['kind']]} {name_of(request)} failed: {why}"
        _annotate(ctx.client, request, None)
    if causes:
        raise PxcError(
            f"cluster {ctx.name} is settled, but:{causes}\n"
            "To try again, give the document a new name. Later runs neither repeat it nor fail"
        )


def _annotate(client: Client, request: Object, value: str | None) -> None:
    client.patch(request, {"metadata": {"annotations": {_OWED: value}}})
