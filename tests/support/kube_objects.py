"""Small Kubernetes objects for the tests of the reconciler."""

import copy

SANDBOX = "pxc-k8s/sandbox:0.2.0"


def make(api_version, kind, name, **fields):
    metadata = {"name": name} | fields.pop("metadata", {})
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **fields}


def config_map(name="settings", **data):
    return make("v1", "ConfigMap", name, data=data or {"a": "1"})


def secret(name="passwords", **values):
    return make("v1", "Secret", name, stringData=values)


def service(name="db", **spec):
    base = {"selector": {"app": name}, "ports": [{"name": "mysql", "port": 3306}]}
    return make("v1", "Service", name, spec=base | spec)


def claim_spec(size="1Gi"):
    return {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": size}}}


def stateful_set(name="db", replicas=0, **container):
    """With `replicas` at 0 no pod starts."""
    main = {
        "name": "pxc",
        "image": SANDBOX,
        "args": ["--one"],
        "env": [{"name": "A", "value": "1"}, {"name": "EMPTY", "value": ""}],
        "ports": [{"name": "mysql", "containerPort": 3306}],
        "resources": {"limits": {"memory": "1024Mi", "cpu": 0.5}},
        "readinessProbe": {"exec": {"command": ["true"]}, "initialDelaySeconds": 0},
        "volumeMounts": [{"name": "config", "mountPath": "/etc/db", "readOnly": False}],
    }
    pod = {
        "containers": [main | container],
        "serviceAccountName": "default",
        "tolerations": [{"key": "a", "operator": "Exists"}],
        "volumes": [{"name": "config", "configMap": {"name": "settings", "optional": True}}],
    }
    spec = {
        "replicas": replicas,
        "serviceName": name,
        "selector": {"matchLabels": {"app": name}},
        "template": {"metadata": {"labels": {"app": name}}, "spec": pod},
        "volumeClaimTemplates": [{"metadata": {"name": "datadir"}, "spec": claim_spec()}],
    }
    return make("apps/v1", "StatefulSet", name, spec=spec)


def widget_crd(group):
    schema = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    version = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": schema}}
    spec = {
        "group": group,
        "scope": "Namespaced",
        "names": {"kind": "Widget", "plural": "widgets"},
        "versions": [version],
    }
    return make(
        "apiextensions.k8s.io/v1", "CustomResourceDefinition", f"widgets.{group}", spec=spec
    )


def edited(obj, changes):
    """A copy with values set at dotted paths; None removes. POD and MAIN abbreviate two paths."""
    result = copy.deepcopy(obj)
    for path, value in changes.items():
        path = path.replace("MAIN", "POD.containers.0").replace("POD", "spec.template.spec")
        *parents, last = [int(key) if key.isdigit() else key for key in path.split(".")]
        node = result
        for key in parents:
            node = node[key] if isinstance(key, int) else node.setdefault(key, {})
        if value is None:
            del node[last]
        else:
            node[last] = value
    return result
