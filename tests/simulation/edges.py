"""Where the real code meets the model: the API client, exec, logs, SQL and the clock."""

import json
import sys
import time
from contextlib import ExitStack, contextmanager, nullcontext
from datetime import UTC, datetime
from types import SimpleNamespace
from unittest.mock import patch

import jsonpatch
from ansible_collections.pxc.k8s.plugins.module_utils._base import kinds
from ansible_collections.pxc.k8s.plugins.module_utils._kube import lease, reading, streams
from ansible_collections.pxc.k8s.plugins.module_utils._kube.client import ApiError, Client
from ansible_collections.pxc.k8s.plugins.module_utils._sql import connection
from ansible_collections.pxc.k8s.plugins.module_utils._sql.session import Session

from tests.simulation.api import NAMESPACE, merged
from tests.simulation.errors import Killed, Unmodelled
from tests.simulation.sql import Connection

_PACKAGE = kinds.__package__.rpartition(".")[0]


class Run(Client):
    """The client of one pass. `between_writes` is called before each write, and may kill it."""

    current = None
    namespace, in_cluster = NAMESPACE, False

    def __init__(self, world, between_writes=None):
        self.world, self._api = world, world.api
        self._between_writes = between_writes
        self._kinds = kinds.KNOWN_KINDS
        self.transport = SimpleNamespace(check_fences=self.check_alive, server_time=_Clock.now)
        self.writes = 0
        self.is_killed = False
        # The rows of every position that a member of a primary component has told it.
        self.seen = 0
        Run.current = self

    def check_alive(self):
        if self.is_killed:
            raise Killed

    @contextmanager
    def writing(self):
        if self._between_writes and not self.is_killed:
            self._between_writes(self)
        self.check_alive()
        self.writes += 1
        yield

    def serves(self, kind):
        return kind.api_version.partition("/")[0] not in (
            "security.openshift.io",
            "cert-manager.io",
        )

    def get(self, kind, name, namespace=None):
        found = self._api.get(kind.kind, name)
        return found and dict(found)

    def list(self, kind, namespace, *, labels="", fields="", limit=0, metadata_only=False):
        if kind == kinds.EVENT:
            # The model's controllers post none.
            return []
        found = self._api.all(kind.kind)
        for term in filter(None, labels.split(",")):
            key, equals, value = term.partition("=")
            if not equals or key.endswith("!"):
                raise Unmodelled(f"the selector {labels}")
            found = [obj for obj in found if obj["metadata"].get("labels", {}).get(key) == value]
        return [dict(obj) for obj in found]

    def logs(self, pod, container, *, tail, previous=False):
        process = self.process_in(pod, container, running=False)
        return "".join(process.log.splitlines(keepends=True)[-tail:])

    def create(self, obj, *, dry=False):
        if dry:
            return obj
        with self.writing():
            return dict(self._api.create(_sent(obj)))

    def replace(self, obj, subresource=""):
        body = obj | {"status": _sent(obj["status"])} if subresource else _sent(obj)
        with self.writing():
            return dict(self._api.update(body, subresource))

    def patch(self, obj, body, *, patch_type="merge", subresource=""):
        with self.writing():
            live = self._api.existing(obj)
            if patch_type == "merge":
                return dict(self._api.update(merged(live, _sent(body)), subresource))
            try:
                patched = jsonpatch.apply_patch(_sent(live), _sent(body), in_place=True)
            except jsonpatch.JsonPatchException as error:
                raise ApiError(f"the patch is refused: {error}", 422, "Invalid") from None
            return dict(self._api.update(patched, subresource))

    def delete(self, live, *, propagation="Background", grace_seconds=None, if_unchanged=False):
        with self.writing():
            stored = self.reread(live)
            version = live["metadata"]["resourceVersion"]
            if if_unchanged and stored and stored["metadata"]["resourceVersion"] != version:
                raise ApiError("the object has been modified", 409, "Conflict")
            self._api.delete(live, propagation, grace_seconds)

    def process_in(self, pod, container, *, running=True):
        self.check_alive()
        box = self.world.kubelet.boxes.get(pod["metadata"]["name"])
        if box is None or box.cut_off:
            raise ApiError("error dialing backend", 500, "InternalError")
        process = box.process
        if not process or process.container.name != container or (running and not box.is_running):
            raise ApiError(f"container not found ({container})", 500 if running else 400)
        return process


def _sent(body):
    return json.loads(json.dumps(body))


def _execute(run, pod, container, argv, *, stdin=b"", timeout=30):
    if stdin:
        raise Unmodelled(f"input for {argv}")
    changes_something = any(word in " ".join(argv) for word in ("kill ", "rm ", "touch ", "sed -i"))
    with run.writing() if changes_something else nullcontext():
        result = run.process_in(pod, container).execute(argv)
    return streams.ExecResult(result.code, result.stdout, result.stderr)


def _open_socket(run, pod, port):
    server = run.process_in(pod, "pxc").server
    if not (server and server.listens_on(port)):
        raise ApiError(f"Cannot connect to port {port}: Connection refused", passing=True)
    return Connection(Run.current, server)


class _Clock(datetime):
    @classmethod
    def now(cls, tz=UTC):
        return datetime.fromtimestamp(Run.current.world.api.now, tz)


def _sleep(seconds):
    Run.current.world.api.now += round(seconds)


def replace_everywhere(stack, real, substitute):
    """Under whatever name a module of the collection has imported it."""
    modules = [module for name, module in sys.modules.items() if name.startswith(_PACKAGE)]
    places = [(m, key) for m in modules for key, value in vars(m).items() if value is real]
    assert places, f"nothing uses {real}"
    for module, key in places:
        stack.enter_context(patch.object(module, key, substitute))


@contextmanager
def modelled_edges():
    def seconds():
        return Run.current.world.api.now

    substitutes = [
        (streams.execute, _execute),
        (streams.open_socket, _open_socket),
        (connection.connect, lambda sock, where, *_login, **_options: Session(sock, where)),
        (datetime, _Clock),
        (time, SimpleNamespace(sleep=_sleep, monotonic=seconds, time=seconds)),
        # One run at a time, in one thread, so that a seed decides everything.
        (reading.concurrently, lambda work, items: [work(item) for item in items]),
        (lease.hold_lease, lambda *_where, **_how: nullcontext()),
    ]
    with ExitStack() as stack:
        for real, substitute in substitutes:
            replace_everywhere(stack, real, substitute)
        yield
