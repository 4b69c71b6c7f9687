"""The operator itself: its account, rights, admission policy, Deployment and metrics Service."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..._base import kinds
from ..._base.kinds import Kind
from ..._base.objects import Object
from ..._base.release import RELEASE
from ..._core.manifests.labels import INSTANCE, NAME
from ..._core.manifests.parts import compact, container_ports, empty_dir, env, mount
from ..._core.manifests.rbac import binding_fields
from .admission import binding_spec, policy_spec
from .rights import all_namespaces_rules, election_rules, namespace_rules

OPERATOR = "pxc-k8s-operator"
_WATCHER = "ansible_collections.pxc.k8s.plugins.module_utils._operator.watcher"
_METRICS_PORT, _HEALTH_PORT = 8080, 6789


@dataclass(frozen=True)
class Installation:
    namespace: str = "pxc-operator"
    # Empty for all.
    watch: Sequence[str] = ()
    image: str = f"pxc-k8s/operator:{RELEASE}"
    image_pull_policy: str = "IfNotPresent"
    image_pull_secrets: Sequence[str] = ()
    replicas: int = 1
    workers: int = 2
    resync: int = 600
    lease_duration: int = 15
    renew_deadline: int = 10
    resources: Object = field(
        default_factory=lambda: {"requests": {"cpu": "100m", "memory": "384Mi"}}
    )
    watcher_resources: Object = field(
        default_factory=lambda: {"requests": {"cpu": "20m", "memory": "128Mi"}}
    )
    tolerations: Sequence[Object] = ()
    node_selector: Mapping[str, str] = field(default_factory=dict)
    related_images: Mapping[str, str] = field(default_factory=dict)
    version_services: Sequence[str] = ("https://check.percona.com",)


def operator_labels(namespace: str) -> dict[str, str]:
    return {NAME: OPERATOR, INSTANCE: namespace}


def operator_selector(namespace: str) -> str:
    return ",".join(map("=".join, operator_labels(namespace).items()))


def operator_objects(setup: Installation) -> list[Object]:
    home = setup.namespace
    # Operators in different namespaces must not share the name of a role or a policy.
    role = f"{OPERATOR}-{home}"
    grants = [obj for name in setup.watch for obj in _grant(setup, role, name, namespace_rules())]
    metrics = {"name": "metrics", "port": _METRICS_PORT, "targetPort": "metrics"}
    service = {"selector": operator_labels(home), "ports": [metrics]}
    return [
        _object(setup, kinds.SERVICE_ACCOUNT, OPERATOR, home),
        *_grant(setup, OPERATOR, home, election_rules(OPERATOR)),
        *(grants or _grant(setup, role, None, all_namespaces_rules())),
        _object(setup, kinds.ADMISSION_POLICY, role, None, spec=policy_spec()),
        _object(setup, kinds.ADMISSION_BINDING, role, None, spec=binding_spec(role, setup.watch)),
        _object(setup, kinds.SERVICE, OPERATOR, home, spec=service),
        _object(setup, kinds.DEPLOYMENT, OPERATOR, home, spec=_deployment(setup)),
    ]


def operator_namespace(name: str) -> Object:
    return {"apiVersion": "v1", "kind": kinds.NAMESPACE.kind, "metadata": {"name": name}}


def watched_by(deployment: Object) -> list[str]:
    variables = deployment["spec"]["template"]["spec"]["containers"][0]["env"]
    setting = next(entry for entry in variables if entry["name"] == "WATCH_NAMESPACE")
    return list(filter(None, setting.get("value", "").split(",")))


def _object(
    setup: Installation, kind: Kind, name: str, namespace: str | None, **body: Any
) -> Object:
    metadata = {"name": name, "namespace": namespace, "labels": operator_labels(setup.namespace)}
    return {"apiVersion": kind.api_version, "kind": kind.kind, "metadata": compact(metadata)} | body


def _grant(
    setup: Installation, name: str, namespace: str | None, rules: list[Object]
) -> list[Object]:
    role = kinds.ROLE if namespace else kinds.CLUSTER_ROLE
    binding = kinds.ROLE_BINDING if namespace else kinds.CLUSTER_ROLE_BINDING
    fields = binding_fields(role, name, OPERATOR, setup.namespace)
    return [
        _object(setup, role, name, namespace, rules=rules),
        _object(setup, binding, name, namespace, **fields),
    ]


def _deployment(setup: Installation) -> Object:
    labels = operator_labels(setup.namespace)
    pod = {
        "serviceAccountName": OPERATOR,
        "securityContext": {"runAsNonRoot": True, "seccompProfile": {"type": "RuntimeDefault"}},
        # Whatever a run leaves half done, the next one finishes.
        "terminationGracePeriodSeconds": 5,
        "imagePullSecrets": [{"name": name} for name in setup.image_pull_secrets],
        "nodeSelector": dict(setup.node_selector),
        "tolerations": list(setup.tolerations),
        "containers": [_runtime(setup), _watcher(setup)],
        "volumes": [empty_dir("scratch")],
    }
    return {
        "replicas": setup.replicas,
        "selector": {"matchLabels": labels},
        "template": {"metadata": {"labels": labels}, "spec": compact(pod)},
    }


def _runtime(setup: Installation) -> Object:
    arguments = [
        "--leader-elect",
        f"--leader-election-id={OPERATOR}",
        f"--leader-elect-lease-duration={setup.lease_duration}s",
        f"--leader-elect-renew-deadline={setup.renew_deadline}s",
        f"--max-concurrent-reconciles={setup.workers}",
        f"--metrics-bind-address=:{_METRICS_PORT}",
        # The watcher does the resync, at a fraction of the cost.
        "--reconcile-period=0",
        # ANSIBLE_DEBUG_LOGS prints each run's output in one piece instead.
        "--ansible-log-events=nothing",
        "--ansible-verbosity=0",
    ]
    ansible = env(ANSIBLE_DEBUG_LOGS="true", ANSIBLE_NOCOLOR="true", ANSIBLE_HOME="/tmp/ansible")
    return _container(setup, "runtime", setup.resources, ansible) | {
        "args": arguments,
        "ports": container_ports({"metrics": _METRICS_PORT, "health": _HEALTH_PORT}),
        "readinessProbe": _probe("/readyz") | {"periodSeconds": 5},
        "livenessProbe": _probe("/healthz") | {"periodSeconds": 20},
    }


def _watcher(setup: Installation) -> Object:
    # One arena for each of its many threads would double its memory.
    return _container(setup, "watcher", setup.watcher_resources, env(MALLOC_ARENA_MAX=2)) | {
        "command": ["/tini", "--", "python3", "-m", _WATCHER],
        "args": [f"--workers={setup.workers}", f"--resync={setup.resync}", f"--lease={OPERATOR}"],
    }


def _container(setup: Installation, name: str, resources: Object, own: list[Object]) -> Object:
    shared = env(
        WATCH_NAMESPACE=",".join(setup.watch),
        PXC_VERSION_SERVICES=",".join(setup.version_services),
        **dict(sorted(setup.related_images.items())),
    )
    return {
        "name": name,
        "image": setup.image,
        "imagePullPolicy": setup.image_pull_policy,
        "env": shared + own,
        "resources": resources,
        "securityContext": {
            "allowPrivilegeEscalation": False,
            "capabilities": {"drop": ["ALL"]},
            "readOnlyRootFilesystem": True,
        },
        "volumeMounts": [mount("scratch", "/tmp")],
    }


def _probe(path: str) -> Object:
    return {"httpGet": {"path": path, "port": "health"}, "timeoutSeconds": 10}
