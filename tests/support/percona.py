"""Stands in for Percona's operator, whose image the lab cannot pull: its objects, and its marks."""

import base64
import json
import secrets

from ansible_collections.pxc.k8s.plugins.module_utils._base.objects import (
    dig,
    encode_data,
    owner_reference,
)
from ansible_collections.pxc.k8s.plugins.module_utils._core.manifests.hashes import cluster_hash

from lab.shell import wait_until
from tests.support.certificates import like_perconas, secret_of
from tests.support.cluster import merged
from tests.support.operator import NOWHERE
from tests.support.rendering import rendered
from tests.support.scenarios import SYSTEM_ACCOUNTS

PERCONA = "percona-xtradb-cluster-operator"
OWN_NAMESPACE = {"valueFrom": {"fieldRef": {"fieldPath": "metadata.namespace"}}}


def percona_deployment(namespace, watch=OWN_NAMESPACE, **metadata):
    """No node takes its pod."""
    labels = {"app.kubernetes.io/component": "operator", "app.kubernetes.io/name": PERCONA}
    container = {
        "name": PERCONA,
        "image": "mirror.example.test/renamed:1.19.0",
        "command": [PERCONA],
        "env": [{"name": "WATCH_NAMESPACE", **watch}],
    }
    pod = {"nodeSelector": NOWHERE, "containers": [container]}
    return {
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {"name": PERCONA, "namespace": namespace, **metadata},
        "spec": {
            "selector": {"matchLabels": labels},
            "template": {"metadata": {"labels": labels}, "spec": pod},
        },
    }


def start_percona(kubectl, namespace, watch=OWN_NAMESPACE, **metadata):
    kubectl.apply(percona_deployment(namespace, watch, **metadata))
    selector = f"--selector=app.kubernetes.io/name={PERCONA}"
    wait_until(lambda: kubectl.json("get", "pods", selector, "-n", namespace)["items"], "its pod")


def lay_down(cluster, init_image):
    """The cluster as Percona's operator, running from `init_image`, would have left it."""
    kubectl, namespace = cluster.kubectl, cluster.namespace

    def create(obj, manager=PERCONA):
        obj = obj | {"metadata": obj["metadata"] | {"namespace": namespace}}
        options = ("--filename=-", "--output=json", f"--field-manager={manager}")
        return json.loads(kubectl("create", *options, stdin=json.dumps(obj)))

    owner = create(cluster.resource, "kubectl-create")
    given = [create(secret) for secret in _secrets(cluster.name, owner)]
    as_perconas = {"extensions": {"timings": "percona"}, "initContainer": {"image": init_image}}
    resource = owner | {"spec": merged(cluster.resource["spec"], as_perconas)}
    sets = {}
    for obj in rendered(resource, *given, namespace=namespace):
        _set_cluster_hash(obj, owner["metadata"]["uid"])
        hashed = obj["spec"] if obj["kind"] in ("StatefulSet", "Service") else obj
        whole = base64.b64encode(json.dumps(hashed).encode()).decode()
        parent = sets[obj["metadata"]["name"]] if obj["kind"] == "PodDisruptionBudget" else owner
        marks = {"annotations": {"percona.com/last-config-hash": whole}, **_owned_by(parent)}
        created = create(merged(obj, {"metadata": marks}))
        if obj["kind"] == "StatefulSet":
            sets[obj["metadata"]["name"]] = created
    options = ("--subresource=status", "--type=merge", f"--field-manager={PERCONA}")
    patch = json.dumps({"status": _status(cluster)})
    kubectl("patch", "pxc", cluster.name, "-n", namespace, *options, f"--patch={patch}")


def _set_cluster_hash(obj, uid):
    """Rendering takes no notice of a resource's UID."""
    for container in dig(obj, "spec", "template", "spec", "containers", default=[]):
        for variable in container.get("env", []):
            if variable["name"] == "CLUSTER_HASH":
                variable["value"] = cluster_hash(uid)


def _owned_by(owner):
    return {"ownerReferences": [owner_reference(owner) | {"blockOwnerDeletion": True}]}


def _secrets(name, owner):
    data = encode_data({account: secrets.token_hex(9).encode() for account in SYSTEM_ACCOUNTS})
    passwords = [
        {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": secret}, "data": data}
        for secret in (f"{name}-secrets", f"internal-{name}")
    ]
    hosts = [f"{name}-pxc", f"*.{name}-pxc", f"{name}-proxysql", f"*.{name}-proxysql"]
    certificates = [
        secret_of(secret, like_perconas(hosts))
        for secret in (f"{name}-ssl", f"{name}-ssl-internal")
    ]
    # Its older releases made the cluster the owner.
    return [merged(secret, {"metadata": _owned_by(owner)}) for secret in passwords + certificates]


def _status(cluster):
    part = {"ready": 1, "size": 1, "status": "ready"}
    when = "2025-01-01T00:00:00Z"
    return {
        "state": "ready",
        "host": f"{cluster.name}-haproxy.{cluster.namespace}",
        "observedGeneration": 1,
        "ready": 2,
        "size": 2,
        "pxc": part | {"version": "8.4.7-7.1"},
        "haproxy": part,
        "conditions": [
            {"type": kind, "status": status, "lastTransitionTime": when}
            for kind, status in (("tls", "enabled"), ("initializing", "True"), ("ready", "True"))
        ],
    }
