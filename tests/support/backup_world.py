"""Backups in memory, with a clock and Jobs that a test moves by hand and writes that it can cut."""

import copy
import uuid
from datetime import UTC, datetime, timedelta
from pathlib import Path

import yaml
from ansible_collections.pxc.k8s.plugins.module_utils._base import kinds
from ansible_collections.pxc.k8s.plugins.module_utils._base.objects import (
    owner_reference,
    timestamp,
)
from ansible_collections.pxc.k8s.plugins.module_utils._core.jobs import JobDriver
from ansible_collections.pxc.k8s.plugins.module_utils._features.backups.driver import BackupDriver
from ansible_collections.pxc.k8s.plugins.module_utils._features.backups.manifests.templates import (
    backup_setup,
)
from ansible_collections.pxc.k8s.plugins.module_utils._kube.api_error import ApiError
from ansible_collections.pxc.k8s.plugins.module_utils._spec.cluster import parse_cluster

from tests.support.cluster import merged

DEMO = next(yaml.safe_load_all((Path(__file__).parents[2] / "examples/demo.yaml").read_text()))
START = datetime(2027, 1, 2, 3, 4, 5, tzinfo=UTC)


def demo(spec=None, **metadata):
    return merged(DEMO, {"spec": spec or {}, "metadata": metadata})


def backup_resource(name="b", storage="s3", spec=None, **metadata):
    return {
        "apiVersion": kinds.BACKUP.api_version,
        "kind": kinds.BACKUP.kind,
        "metadata": {"name": name, "namespace": "demo"} | metadata,
        "spec": {"pxcCluster": "demo", "storageName": storage} | (spec or {}),
    }


class KilledError(Exception):
    pass


class World:
    """Also the driver's client."""

    def __init__(self, spec=None):
        self.cluster = demo(spec)
        self.setup = backup_setup(parse_cluster(self.cluster))
        self.now = START
        self.server_time = lambda: self.now
        self.objects, self.done, self.log, self.refusals = {}, [], "", {}
        self.writes_left = None
        self.made = 0
        self.members(3)

    # What a test does

    def members(self, ready):
        members = {"spec": {"replicas": 3}, "status": {"readyReplicas": ready}}
        self.objects["StatefulSet", "demo-pxc"] = members

    def wait(self, seconds):
        self.now += timedelta(seconds=seconds)

    def ask(self, *args, **kwargs):
        self.create(backup_resource(*args, **kwargs))

    def advance(self, name="b"):
        driver = BackupDriver(JobDriver(self, "demo", self._act))
        self.backup, self.step = driver.advance(name, driver.site(self.cluster, self.setup))
        return (self.backup or {}).get("status", {}).get("state", "")

    def add_pod(self, job, phase, **status):
        owner = self.objects["Job", job]
        metadata = {"name": f"{job}-{self.made}", "ownerReferences": [owner_reference(owner)]}
        pod = {"kind": "Pod", "metadata": metadata, "spec": owner["spec"]["template"]["spec"]}
        self.create(pod | {"status": {"phase": phase} | status})

    def end_job(self, job, outcome="Complete", **fields):
        condition = {"type": outcome, "status": "True", "lastTransitionTime": timestamp(self.now)}
        self.objects["Job", job]["status"] = {"conditions": [condition | fields]}

    def names(self, kind):
        return sorted(name for each, name in self.objects if each == kind)

    def _act(self, done, action):
        if self.writes_left == 0:
            raise KilledError
        self.writes_left = self.writes_left and self.writes_left - 1
        action()
        self.done.append(done)

    # What the driver does

    def get(self, kind, name, namespace):
        return copy.deepcopy(self.objects.get((kind.kind, name)))

    def list(self, kind, namespace, **selectors):
        return [self.get(kind, name, namespace) for name in self.names(kind.kind)]

    def logs(self, pod, container, *, tail):
        return self.log

    def create(self, obj):
        if obj["kind"] in self.refusals:
            raise ApiError(self.refusals[obj["kind"]], 403)
        if _key(obj) in self.objects:
            raise ApiError("exists", 409)
        self.made += 1
        uid = str(uuid.uuid5(uuid.NAMESPACE_OID, str(self.made)))
        given = {"uid": uid, "resourceVersion": 1, "creationTimestamp": timestamp(self.now)}
        self.objects[_key(obj)] = merged(copy.deepcopy(obj), {"metadata": given})

    def patch(self, obj, body, subresource=""):
        live = self.objects[_key(obj)]
        version = live["metadata"]["resourceVersion"]
        if body.get("metadata", {}).get("resourceVersion", version) != version:
            raise ApiError("changed meanwhile", 409)
        self._store(merged(merged(live, body), {"metadata": {"resourceVersion": version + 1}}))

    def delete(self, obj, propagation="Background"):
        ending = {"metadata": {"deletionTimestamp": timestamp(self.now)}}
        if _key(obj) in self.objects:
            self._store(merged(self.objects[_key(obj)], ending))

    def _store(self, obj):
        self.objects[_key(obj)] = obj
        if "deletionTimestamp" in obj["metadata"] and not obj["metadata"].get("finalizers"):
            del self.objects[_key(obj)]


def _key(obj):
    return obj["kind"], obj["metadata"]["name"]
