"""A pod from which to run SQL by hand."""

from __future__ import annotations

from ...._base import kinds
from ...._base.objects import Object
from ...._core.manifests import names
from ...._core.manifests.parts import compact, env, manifest, mount, unprivileged
from ...._spec.cluster import Cluster

_MYSQL_USER = 1001
# Read at each call, so that a new password needs no restart.
_CLIENT = """#!/bin/sh
MYSQL_PWD=$(cat /etc/toolbox/root) exec mysql --user=root "$@"
"""


def toolbox_objects(cluster: Cluster, labels: dict[str, str]) -> list[Object]:
    if not cluster.spec.extensions.monitoring.toolbox.enabled:
        return []
    name = names.workload(cluster, "toolbox")
    spec = {
        "replicas": 1,
        "selector": {"matchLabels": labels},
        "template": {"metadata": {"labels": labels}, "spec": _pod(cluster, name)},
    }
    return [
        manifest(cluster, kinds.CONFIG_MAP, name, labels, data={"sql": _CLIENT}),
        manifest(cluster, kinds.DEPLOYMENT, name, labels, spec=spec),
    ]


def _pod(cluster: Cluster, script: str) -> Object:
    members, toolbox = cluster.spec.pxc, cluster.spec.extensions.monitoring.toolbox
    container = {
        "name": "toolbox",
        "image": toolbox.image or members.image,
        "imagePullPolicy": members.image_pull_policy,
        "command": ["sleep", "infinity"],
        "env": env(MYSQL_HOST=names.workload(cluster, cluster.proxy or "pxc")),
        "resources": toolbox.resources,
        "securityContext": unprivileged(cluster, _MYSQL_USER),
        "volumeMounts": [mount("script", "/opt/toolbox"), mount("password", "/etc/toolbox")],
    }
    password = {
        "secretName": names.internal_secret(cluster),
        "items": [{"key": "root", "path": "root"}],
    }
    return compact(
        {
            "containers": [compact(container)],
            "volumes": [
                {"name": "script", "configMap": {"name": script, "defaultMode": 0o555}},
                {"name": "password", "secret": password},
            ],
            "imagePullSecrets": members.image_pull_secrets,
            "automountServiceAccountToken": False,
            # As process 1, sleep ignores SIGTERM.
            "terminationGracePeriodSeconds": 1,
        }
    )
