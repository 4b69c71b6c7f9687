"""The one driver of Jobs: backups, their deletion, drills and restores all go through it.

A feature decides on the next writes from a JobView. Scheduled programs run this too.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from http import HTTPStatus

from .._base import kinds
from .._base.objects import Object, dig, is_owned_by, uid_of
from .._kube.api import Api
from .._kube.api_error import ApiError
from .decisions.job_outcome import JobView, has_completed, pods_in
from .decisions.pod_trouble import container_statuses
from .decisions.writes import Write
from .manifests.pruning import spared

Act = Callable[[str, Callable[[], object]], None]

REFUSED = (HTTPStatus.BAD_REQUEST, HTTPStatus.FORBIDDEN, HTTPStatus.UNPROCESSABLE_ENTITY)
_OVERTAKEN = (HTTPStatus.CONFLICT, HTTPStatus.NOT_FOUND)
_LOG_LINES = 200
_MOST_STEPS = 20


class JobDriver:
    def __init__(self, client: Api, namespace: str, act: Act, *, dry: bool = False) -> None:
        self.client = client
        self.namespace = namespace
        self._act = act
        self._dry = dry

    def get(self, kind: kinds.Kind, name: str) -> Object | None:
        return self.client.get(kind, name, self.namespace)

    def view(self, name: str) -> JobView | None:
        job = self.get(kinds.JOB, name)
        if job is None:
            return None
        if has_completed(job):
            return JobView(job)
        pods = self._pods(job)
        failed, pending = pods_in("Failed", pods), pods_in("Pending", pods)
        log = self._log(failed[-1]) if failed else ""
        warnings = self._warnings(pending[-1]) if pending else () if pods else self._warnings(job)
        return JobView(job, pods, log, warnings)

    def output(self, job: Object, *, lines: int) -> str:
        """Of the pod that completed it; empty if that is gone."""
        done = pods_in("Succeeded", self._pods(job))
        container = job["spec"]["template"]["spec"]["containers"][0]["name"]
        return self.client.logs(done[0], container, tail=lines) if done else ""

    def drive(self, decide: Callable[[str], Sequence[Write]]) -> bool:
        """Send what `decide` asks for until it asks for nothing, and return whether it got there.

        It is told why the API server has refused to create what it asked for last.
        """
        refusal = ""
        for _step in range(1 if self._dry else _MOST_STEPS):
            writes = decide(refusal)
            if not writes:
                return True
            refusal = self.perform(writes)
        return False

    def perform(self, writes: Iterable[Write]) -> str:
        """Stops where someone else came first. Returns why the API server refused, if it did."""
        for write in writes:
            try:
                self._act(write.done, partial(self._send, write))
            except ApiError as error:
                if error.status in _OVERTAKEN:
                    break
                if error.status in REFUSED and write.verb == "create":
                    return str(error)
                raise
        return ""

    def _send(self, write: Write) -> None:
        if write.verb == "create":
            self.client.create(spared(write.target))
        elif write.verb == "delete":
            # A Job is then there for as long as one of its pods may still write.
            stops_pods = write.target["kind"] == kinds.JOB.kind
            self.client.delete(
                write.target, propagation="Foreground" if stops_pods else "Background"
            )
        else:
            subresource = "status" if write.verb == "status" else ""
            self.client.patch(write.target, write.body, subresource=subresource)

    def _pods(self, job: Object) -> tuple[Object, ...]:
        selector = dig(job, "spec", "selector", "matchLabels", default={})
        labels = ",".join(f"{key}={value}" for key, value in selector.items())
        listed = self.client.list(kinds.POD, self.namespace, labels=labels)
        return tuple(pod for pod in listed if is_owned_by(pod, job))

    def _log(self, pod: Object) -> str:
        statuses = container_statuses(pod)
        failed = [each["name"] for each in statuses if dig(each, "state", "terminated", "exitCode")]
        # It fails if the container never started, or its node is gone; the pod's status says so.
        with suppress(ApiError):
            container = failed[-1] if failed else pod["spec"]["containers"][0]["name"]
            return self.client.logs(pod, container, tail=_LOG_LINES)
        return ""

    def _warnings(self, subject: Object) -> tuple[str, ...]:
        fields = f"involvedObject.uid={uid_of(subject)},type=Warning"
        events = self.client.list(kinds.EVENT, self.namespace, fields=fields)
        return tuple(event.get("message", "") for event in events)
