"""What the modules that run passes share: which clusters to work on, and the record of changes."""

from __future__ import annotations

from .._base.objects import Object
from .._core.context import Pass
from .._core.task import Task

CLUSTERS_OPTION = {
    "type": "list",
    "elements": "dict",
    "required": True,
    "options": {"name": {"type": "str", "required": True}, "namespace": {"type": "str"}},
}


def targets(task: Task) -> list[tuple[str, str]]:
    return [
        (cluster["name"], cluster["namespace"] or task.client.namespace)
        for cluster in task.params["clusters"]
    ]


class Journal:
    """Shows each change as it comes, and keeps them for the task's result."""

    def __init__(self, task: Task) -> None:
        self._task = task
        self.changes: list[str] = []
        self._diffs: list[Object] = []

    def add(self, ctx: Pass) -> Pass:
        for change in ctx.report.changes:
            self.note(ctx.name, change.text, change.diff)
        return ctx

    def note(self, cluster: str, text: str, diff: Object | None = None) -> None:
        self._task.progress(f"{cluster}: {text}" if cluster else text)
        self._task.changed = True
        self.changes.append(text)
        if diff:
            self._diffs.append(diff)

    def result(self) -> Object:
        result: Object = {"changed": bool(self.changes), "changes": self.changes}
        return result | {"diff": self._diffs} if self._task.diff else result
