"""The Services of the members and of the proxies."""

from __future__ import annotations

from collections.abc import Mapping

from ..._base import kinds
from ..._base.objects import Object, dig
from ..._spec.cluster import Cluster
from ..._spec.expose import ServiceExpose
from ..._spec.node import updated
from ..._spec.versions import Feature
from . import names
from .labels import component_labels, selector_labels
from .parts import compact, manifest

# The component label of a single member's Service.
MEMBER_SERVICE = "external-service"

_HEADLESS = "percona.com/headless-service"


def services(cluster: Cluster, component: str) -> list[Object]:
    return {"pxc": _pxc, "haproxy": _haproxy, "proxysql": _proxysql}[component](cluster)


def with_ignored_metadata(cluster: Cluster, service: Object, live: Object | None) -> Object:
    """For a key in ignoreLabels or ignoreAnnotations, the live value wins over the spec's."""
    metadata = dict(service["metadata"])
    spec = cluster.spec
    for field, ignored in ("labels", spec.ignore_labels), ("annotations", spec.ignore_annotations):
        current = dig(live, "metadata", field, default={})
        kept = metadata.get(field, {}).keys() & current.keys() & set(ignored)
        if kept:
            metadata[field] = metadata[field] | {key: current[key] for key in kept}
    return service | {"metadata": metadata}


def fixed_setting(service: Object, live: Object) -> str | None:
    """The setting, if any, that differs although Kubernetes lets it be given only at creation."""
    wanted, current = service["spec"], live["spec"]
    if (wanted.get("clusterIP") == "None") != (current.get("clusterIP") == "None"):
        return f"the annotation {_HEADLESS}"
    balanced = wanted.get("type") == current.get("type") == "LoadBalancer"
    # A provider's admission webhook may have given the class that the spec leaves open.
    given = wanted.get("loadBalancerClass", current.get("loadBalancerClass"))
    return "loadBalancerClass" if balanced and given != current.get("loadBalancerClass") else None


def _pxc(cluster: Cluster) -> list[Object]:
    members = cluster.spec.pxc
    headless = {
        "clusterIP": "None",
        "ports": _ports({"mysql": 3306, "mysql-admin": 33062, "mysqlx": 33060}),
    }
    unready = headless | {"publishNotReadyAddresses": True}
    exposed = range(members.size if members.expose.enabled else 0)
    return [
        _service(cluster, "pxc", names.workload(cluster, "pxc"), members.expose, headless),
        _service(cluster, "pxc", names.unready_service(cluster, "pxc"), members.expose, unready),
        *(_member(cluster, names.pod(cluster, "pxc", ordinal)) for ordinal in exposed),
    ]


def _member(cluster: Cluster, pod: str) -> Object:
    expose = cluster.spec.pxc.expose
    spec = _exposure(expose) | {
        "ports": _ports({"mysql": 3306}),
        "selector": {"statefulset.kubernetes.io/pod-name": pod},
    }
    labels = selector_labels(cluster, MEMBER_SERVICE)
    return manifest(cluster, kinds.SERVICE, pod, labels, expose.annotations, spec=spec)


def _haproxy(cluster: Cluster) -> list[Object]:
    primary, replicas = cluster.spec.haproxy.expose_primary, cluster.spec.haproxy.expose_replicas
    ports = {"mysql": 3306, "proxy-protocol": 3309, "mysql-admin": 33062, "mysqlx": 33060}
    if cluster.has(Feature.STATS_PORT):
        ports["stats"] = 8404
    found = [_proxy(cluster, "haproxy", names.workload(cluster, "haproxy"), primary, _ports(ports))]
    if replicas.enabled:
        if replicas.type == "LoadBalancer" and not replicas.is_given("load_balancer_source_ranges"):
            ranges = primary.load_balancer_source_ranges
            replicas = updated(replicas, load_balancer_source_ranges=ranges)
        readers = [{"name": "mysql-replicas", "port": 3306, "targetPort": 3307}]
        found.append(_proxy(cluster, "haproxy", names.replicas_service(cluster), replicas, readers))
    return found


def _proxysql(cluster: Cluster) -> list[Object]:
    ports = {"mysql": 3306, "mysql-admin": 33062}
    if cluster.has(Feature.STATS_PORT):
        ports["stats"] = 6070
    unready = {
        "clusterIP": "None",
        "ports": _ports({"mysql": 3306, "proxyadm": 6032, "mysql-admin": 33062}),
        "publishNotReadyAddresses": True,
    }
    main, peers = names.workload(cluster, "proxysql"), names.unready_service(cluster, "proxysql")
    return [
        _proxy(cluster, "proxysql", main, cluster.spec.proxysql.expose, _ports(ports)),
        _service(cluster, "proxysql", peers, ServiceExpose(), unready),
    ]


def _proxy(
    cluster: Cluster, component: str, name: str, expose: ServiceExpose, ports: list[Object]
) -> Object:
    spec = _exposure(expose) | {"ports": ports}
    if expose.type == "ClusterIP" and expose.annotations.get(_HEADLESS) == "true":
        spec["clusterIP"] = "None"
    return _service(cluster, component, name, expose, spec)


def _service(
    cluster: Cluster, component: str, name: str, expose: ServiceExpose, spec: Object
) -> Object:
    labels = expose.labels | component_labels(cluster, component)
    spec = spec | {"selector": selector_labels(cluster, component)}
    return manifest(cluster, kinds.SERVICE, name, labels, expose.annotations, spec=spec)


def _exposure(expose: ServiceExpose) -> Object:
    spec: Object = {"type": expose.type, "internalTrafficPolicy": expose.internal_traffic_policy}
    if expose.type in ("NodePort", "LoadBalancer"):
        spec["externalTrafficPolicy"] = expose.external_traffic_policy
    if expose.type == "LoadBalancer":
        spec["loadBalancerClass"] = expose.load_balancer_class
        spec["loadBalancerIP"] = expose.load_balancer_ip
        spec["loadBalancerSourceRanges"] = expose.load_balancer_source_ranges
    return compact(spec)


def _ports(ports: Mapping[str, int]) -> list[Object]:
    return [{"name": name, "port": port, "targetPort": port} for name, port in ports.items()]
