"""Kubernetes' controllers for StatefulSets, Deployments and Jobs. Each call takes one step."""

import json
import zlib

from tests.simulation.api import CLAIM, has_ended, is_leaving, stamp

_REVISION = "controller-revision-hash"


def run_controllers(api):
    api.collect_garbage()
    for kind, control in (
        ("StatefulSet", _stateful_set),
        ("Deployment", _deployment),
        ("Job", _job),
    ):
        for obj in api.all(kind):
            if not is_leaving(obj):
                api.set_status(obj, control(api, obj, api.owned("Pod", obj)))


def is_ready(pod):
    conditions = pod["status"].get("conditions", ())
    return any(c["type"] == "Ready" and c["status"] == "True" for c in conditions)


def _stateful_set(api, owner, pods):
    spec, name = owner["spec"], owner["metadata"]["name"]
    revision = _revision(owner)
    first = spec.get("ordinals", {}).get("start", 0)
    by_ordinal = {int(pod["metadata"]["name"].rpartition("-")[2]): pod for pod in pods}
    _step_in_order(api, owner, by_ordinal, range(first, first + spec["replicas"]), revision)
    return {
        "observedGeneration": owner["metadata"]["generation"],
        "replicas": len(pods),
        "readyReplicas": sum(map(is_ready, pods)),
        "updateRevision": revision,
        "currentRevision": owner.get("status", {}).get("currentRevision", f"{name}-first"),
    }


def _step_in_order(api, owner, pods, wanted, revision):
    """OrderedReady: nothing happens past a pod that is missing, leaving or not Ready."""
    for ordinal in wanted:
        pod = pods.get(ordinal)
        if pod is None or pod["status"]["phase"] == "Pending":
            volumes = _claim_volumes(api, owner, ordinal)
            name = f"{owner['metadata']['name']}-{ordinal}"
            if pod is None and volumes and not api.get("Pod", name):
                _create_pod(api, owner, name, {_REVISION: revision}, volumes)
        if pod is None or is_leaving(pod) or not is_ready(pod):
            return
    if condemned := sorted(pods.keys() - set(wanted)):
        last = pods[condemned[-1]]
        unready = [ordinal for ordinal in condemned if not is_ready(pods[ordinal])]
        if not is_leaving(last) and (is_ready(last) or unready[0] == condemned[-1]):
            api.delete(last)
    elif owner["spec"]["updateStrategy"]["type"] == "RollingUpdate":
        outdated = [o for o in wanted if pods[o]["metadata"]["labels"][_REVISION] != revision]
        if outdated:
            api.delete(pods[outdated[-1]])


def _claim_volumes(api, owner, ordinal):
    """Makes the claims that are missing. Empty while one of them is being deleted."""
    volumes = []
    for template in owner["spec"]["volumeClaimTemplates"]:
        volume = template["metadata"]["name"]
        name = f"{volume}-{owner['metadata']['name']}-{ordinal}"
        metadata = {"name": name, "labels": owner["spec"]["selector"]["matchLabels"]}
        claim = api.get(CLAIM, name) or api.create(
            {"apiVersion": "v1", "kind": CLAIM, "metadata": metadata, "spec": template["spec"]}
        )
        if is_leaving(claim):
            return []
        volumes.append({"name": volume, "persistentVolumeClaim": {"claimName": name}})
    return volumes


def _deployment(api, owner, pods):
    revision = _revision(owner)
    current = [pod for pod in pods if pod["metadata"]["labels"][_REVISION] == revision]
    staying = [pod for pod in current if not is_leaving(pod)]
    if not staying:
        _create_pod(api, owner, f"{owner['metadata']['name']}-{api.now:x}", {_REVISION: revision})
    ready = sum(map(is_ready, staying))
    for pod in pods:
        if ready and pod not in current:
            api.delete(pod)
    generation = owner["metadata"]["generation"]
    return {
        "observedGeneration": generation,
        "replicas": len(pods),
        "updatedReplicas": len(staying),
        "readyReplicas": ready,
        "updateRevision": revision,
    }


def _job(api, owner, pods):
    status, spec = owner.get("status", {}), owner["spec"]
    if "conditions" in status:
        return status
    phases = [pod["status"]["phase"] for pod in pods]
    status = {"failed": phases.count("Failed")}
    verdict = {"status": "True", "lastTransitionTime": stamp(api.now)}
    active = [pod for pod in pods if not has_ended(pod)]
    if "Succeeded" in phases:
        conditions = [verdict | {"type": "Complete"}]
        return status | {"succeeded": 1, "completionTime": stamp(api.now), "conditions": conditions}
    if status["failed"] > spec.get("backoffLimit", 6):
        status["conditions"] = [verdict | {"type": "Failed", "reason": "BackoffLimitExceeded"}]
    if spec.get("suspend") or "conditions" in status:
        for pod in active:
            api.delete(pod)
    elif not active:
        _create_pod(api, owner, f"{owner['metadata']['name']}-{api.now:x}", {})
    return status


def _revision(owner):
    status = owner.get("status", {})
    observed = status.get("observedGeneration") == owner["metadata"]["generation"]
    if observed and "updateRevision" in status:
        return status["updateRevision"]
    template = json.dumps(owner["spec"]["template"], sort_keys=True)
    return f"{owner['metadata']['name']}-{zlib.crc32(template.encode()):x}"


def _create_pod(api, owner, name, labels, volumes=()):
    template = owner["spec"]["template"]
    reference = {"kind": owner["kind"], "apiVersion": owner["apiVersion"], "controller": True}
    reference |= {key: owner["metadata"][key] for key in ("name", "uid")}
    metadata = template["metadata"] | {
        "name": name,
        "labels": template["metadata"]["labels"] | labels,
        "ownerReferences": [reference],
    }
    spec = template["spec"] | {"volumes": [*volumes, *template["spec"].get("volumes", ())]}
    api.create({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec})
