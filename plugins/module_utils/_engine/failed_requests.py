"""The Backups and Restores in a deployment's files: one that failed fails every `deploy` of them.

The duty to tell is an annotation, so it outlasts a run that is killed or does not wait.
"""

from __future__ import annotations

from collections.abc import Iterable

from .._base import kinds
from .._base.errors import PxcError
from .._base.objects import Object, annotations_of, describe, dig, is_terminating, name_of
from .._base.reasons import Reason
from .._base.requests import FAILED, is_finished, state_of
from .._core.context import Pass
from .._features.backups.steps import backups
from .._features.restore.requests import restores
from .._kube.batch import Applied
from .._kube.client import Client

_OWED = "pxc.k8s/report-failure"
_NOUNS = {kinds.BACKUP.kind: "backup", kinds.RESTORE.kind: "restore"}
_ADVICE = "Remove the document from your files, or give it a new name to try again"


def follow_requests(client: Client, stored: Iterable[Applied]) -> None:
    for entry in stored:
        live = entry.outcome.object
        if live and entry.desired["kind"] in _NOUNS and not is_finished(live):
            _annotate(client, live, "true")


def recall_failures(
    ctx: Pass, client: Client, documents: Iterable[Object], *, check_mode: bool
) -> None:
    """Of the requests that had failed before this run, and are still in its files."""
    given = {describe(d) for d in documents if d["metadata"]["namespace"] == ctx.namespace}
    for request in _failures(ctx) if given else []:
        if describe(request) in given and check_mode:
            ctx.blocked(Reason.REQUEST_FAILED, f"{_cause(request)}. {_ADVICE}")
        elif describe(request) in given:
            _annotate(client, request, "true")


def unreported_failures(ctx: Pass) -> list[Object]:
    return [request for request in _failures(ctx) if _OWED in annotations_of(request)]


def report_failures(ctx: Pass, client: Client) -> None:
    """For when the cluster is settled, so that no failure stands in the way of a repair."""
    causes = ""
    for request in unreported_failures(ctx):
        causes += f"\n- {_cause(request)}"
        _annotate(client, request, None)
    if causes:
        raise PxcError(f"cluster {ctx.name} is settled, but:{causes}\n{_ADVICE}")


def _failures(ctx: Pass) -> list[Object]:
    requests = (*restores(ctx), *backups(ctx))
    return [r for r in requests if state_of(r) == FAILED and not is_terminating(r)]


def _cause(request: Object) -> str:
    why = dig(request, "status", "comments") or dig(request, "status", "error", default="")
    return f"{_NOUNS[request['kind']]} {name_of(request)} failed: {why}"


def _annotate(client: Client, request: Object, value: str | None) -> None:
    request.update(client.patch(request, {"metadata": {"annotations": {_OWED: value}}}))
