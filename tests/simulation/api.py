"""The API server and its garbage collector, for one namespace.

A stored object is never changed, only replaced, so copies of a world share them.
"""

import base64
from collections import Counter, defaultdict
from datetime import UTC, datetime
from functools import cache
from hashlib import sha256
from uuid import UUID

from ansible_collections.pxc.k8s.plugins.module_utils._kube.api_error import ApiError

NAMESPACE = "shop"
CLAIM = "PersistentVolumeClaim"
_FOREGROUND, _PROTECTION = "foregroundDeletion", "kubernetes.io/pvc-protection"
_SET_BY_SERVER = (
    "uid",
    "creationTimestamp",
    "generation",
    "resourceVersion",
    "deletionTimestamp",
    "deletionGracePeriodSeconds",
)


@cache
def stamp(seconds):
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


@cache
def uuid_for(*parts):
    """The same in every sequence, so that what is remembered of one serves the next."""
    return str(UUID(bytes=sha256(repr(parts).encode()).digest()[:16]))


def merged(target, patch):
    if not isinstance(patch, dict):
        return patch
    result = dict(target) if isinstance(target, dict) else {}
    for key, value in patch.items():
        if value is None:
            result.pop(key, None)
        else:
            result[key] = merged(result.get(key), value)
    return result


def is_leaving(obj):
    return "deletionTimestamp" in obj["metadata"]


def claims_of(pod):
    volumes = pod["spec"].get("volumes", ())
    return [
        v["persistentVolumeClaim"]["claimName"] for v in volumes if "persistentVolumeClaim" in v
    ]


def has_ended(pod):
    return pod["status"]["phase"] in ("Succeeded", "Failed")


class Api:
    def __init__(self):
        self.now = 1_800_000_000
        self.version = 0
        self._objects = defaultdict(dict)
        self._made = Counter()
        self._has_garbage = False

    def __deepcopy__(self, _memo):
        twin = Api()
        vars(twin).update(vars(self), _made=self._made.copy())
        twin._objects = defaultdict(dict, {k: dict(v) for k, v in self._objects.items()})
        return twin

    def get(self, kind, name):
        return self._objects[kind].get(name)

    def all(self, kind):
        return list(self._objects[kind].values())

    def owned(self, kind, owner):
        uid = owner["metadata"]["uid"]
        return [
            obj
            for obj in self._objects[kind].values()
            for reference in obj["metadata"].get("ownerReferences", ())
            if reference["uid"] == uid
        ]

    def create(self, obj):
        kind, name = obj["kind"], obj["metadata"]["name"]
        if self.get(kind, name):
            raise ApiError(f"{kind} {name} already exists", 409, "AlreadyExists")
        self._made[kind, name] += 1
        uid = uuid_for(kind, name, self._made[kind, name])
        born = {"uid": uid, "creationTimestamp": stamp(self.now), "generation": 1}
        obj = obj | {"metadata": obj["metadata"] | born | {"namespace": NAMESPACE}}
        obj.pop("status", None)
        if kind in ("Pod", CLAIM):
            obj["status"] = {"phase": "Pending"}
        if kind == CLAIM:
            obj["metadata"]["finalizers"] = [_PROTECTION]
        if kind == "Job":
            labels = {"batch.kubernetes.io/controller-uid": uid, "job-name": name}
            template = {"metadata": {"labels": labels}}
            obj = merged(obj, {"spec": {"selector": {"matchLabels": labels}, "template": template}})
        self._has_garbage |= kind != "Pod" and "ownerReferences" in obj["metadata"]
        return self._store(obj)

    def update(self, obj, subresource=""):
        kind, given = obj["kind"], obj["metadata"]
        live = self.existing(obj)
        if any(given.get(k) not in (None, live["metadata"][k]) for k in ("uid", "resourceVersion")):
            raise ApiError(f"{kind} {given['name']} has been modified", 409, "Conflict")
        if subresource:
            return self.set_status(live, obj.get("status", {}))
        kept = {key: live["metadata"][key] for key in _SET_BY_SERVER if key in live["metadata"]}
        kept["generation"] += obj.get("spec") != live.get("spec")
        obj = obj | {"metadata": given | kept}
        obj.pop("status", None)
        if "status" in live:
            obj["status"] = live["status"]
        self._has_garbage |= is_leaving(live)
        return live if obj == live else self._store(obj)

    def patch(self, obj, body):
        return self.update(merged(self.existing(obj), body))

    def set_status(self, live, status):
        return live if status == live.get("status") else self._store(live | {"status": status})

    def existing(self, obj):
        if live := self.get(obj["kind"], obj["metadata"]["name"]):
            return live
        raise ApiError(f"{obj['kind']} {obj['metadata']['name']} not found", 404, "NotFound")

    def delete(self, obj, propagation="Background", grace=None):
        live = self.get(obj["kind"], obj["metadata"]["name"])
        if live is None or live["metadata"]["uid"] != obj["metadata"]["uid"]:
            return
        metadata = dict(live["metadata"])
        if live["kind"] != "Pod" or "nodeName" not in live["spec"] or has_ended(live):
            grace = 0
        elif grace is None:
            grace = live["spec"].get("terminationGracePeriodSeconds", 30)
        if propagation == "Foreground":
            metadata["finalizers"] = [*metadata.get("finalizers", ()), _FOREGROUND]
        self._has_garbage = True
        if not grace and not metadata.get("finalizers"):
            self.remove(live)
        elif grace < metadata.get("deletionGracePeriodSeconds", grace + 1):
            metadata["deletionTimestamp"] = stamp(self.now + grace)
            metadata["deletionGracePeriodSeconds"] = grace
            self._store(live | {"metadata": metadata})

    def remove(self, obj):
        del self._objects[obj["kind"]][obj["metadata"]["name"]]
        self.version += 1
        self._has_garbage = True

    def collect_garbage(self):
        if not self._has_garbage:
            return
        self._has_garbage = False
        everything = [o for k, of in self._objects.items() if k != "Event" for o in of.values()]
        owners = {
            obj["metadata"]["uid"]
            for obj in everything
            if _FOREGROUND not in obj["metadata"].get("finalizers", ())
        }
        for obj in everything:
            references = obj["metadata"].get("ownerReferences")
            if is_leaving(obj):
                self._finalize(obj)
            elif references and all(reference["uid"] not in owners for reference in references):
                self.delete(obj)

    def _finalize(self, obj):
        left = set(obj["metadata"].get("finalizers", ()))
        if not self.owned("Pod", obj):
            left.discard(_FOREGROUND)
        users = (pod for pod in self.all("Pod") if "nodeName" in pod["spec"])
        if not any(obj["metadata"]["name"] in claims_of(pod) for pod in users):
            left.discard(_PROTECTION)
        if not left and obj["kind"] != "Pod":
            self.remove(obj)

    def _store(self, obj):
        self.version += 1
        obj["metadata"] = obj["metadata"] | {"resourceVersion": str(self.version)}
        if plain := obj.pop("stringData", None):
            encoded = {key: base64.b64encode(text.encode()).decode() for key, text in plain.items()}
            obj["data"] = obj.get("data", {}) | encoded
        self._objects[obj["kind"]][obj["metadata"]["name"]] = obj
        return obj
