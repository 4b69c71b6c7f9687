"""Every object that a user's documents give rise to, worked out with no cluster at hand."""

from __future__ import annotations

from dataclasses import dataclass, field

from .._base import kinds
from .._base.errors import PxcError
from .._base.kinds import Kind, Lookup
from .._base.objects import Object, describe, dig, name_of
from .._core.decisions.effective_spec import effective_cluster
from .._core.manifests.ineffective import ineffective_settings
from .._core.manifests.services import services
from .._core.manifests.workload import disruption_budget
from .._features.backups.manifests.schedules import schedule_objects
from .._features.backups.manifests.templates import backup_objects
from .._features.backups.program import backup_program
from .._features.binlogs.manifests.collector import collector_objects
from .._features.config.manifests.config_maps import config_maps
from .._features.drills.manifests.setup import drill_schedule_objects
from .._features.drills.program import drill_program
from .._features.members.manifests import stateful_set as pxc
from .._features.monitoring.manifests.exporter import monitoring_objects
from .._features.pmm.manifests import pmm_warnings
from .._features.proxies.manifests import haproxy, proxysql
from .._features.tls.decisions.origin import is_user_supplied
from .._features.tls.manifests import cert_manager_objects
from .._spec.bundle import Bundle
from .._spec.cluster import Cluster, parse_cluster

STATEFUL_SETS = {
    "pxc": pxc.stateful_set,
    "haproxy": haproxy.stateful_set,
    "proxysql": proxysql.stateful_set,
}


@dataclass
class Rendering:
    objects: list[Object] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def render(bundle: Bundle, *, cert_manager: bool) -> Rendering:
    """The bundle's other documents count as existing, and are not repeated."""
    clusters = {_place(resource): parse_cluster(resource) for resource in bundle.clusters}
    result = Rendering()
    for declared in clusters.values():
        cluster = effective_cluster(declared, {})
        strategies = cluster.spec.extensions.strategies
        syncs = cluster.spec.extensions.timings == "fast"
        files = config_maps(cluster, syncs=syncs) if strategies.config_maps != "ignore" else []
        lookup = _lookup_among([*bundle.others, *files], cluster.namespace)
        result.objects += files
        if cert_manager and strategies.tls != "ignore" and not is_user_supplied(cluster, lookup):
            result.objects += cert_manager_objects(cluster)
        for component in filter(None, ("pxc", cluster.proxy)):
            if getattr(strategies, component) != "ignore":
                result.objects += services(declared, component)
                _add_workload(result, cluster, component, lookup)
        if strategies.backups != "ignore":
            result.objects += schedule_objects(cluster, backup_program())
            result.objects += collector_objects(cluster, lookup)
            result.objects += drill_schedule_objects(cluster, lookup, drill_program())
        if strategies.monitoring != "ignore":
            result.objects += monitoring_objects(cluster)
    for request in bundle.requests:
        if request["kind"] == kinds.BACKUP.kind:
            result.objects += backup_objects(_cluster_of(request, clusters), request)
        else:
            result.warnings.append(f"{describe(request)} is left out: it needs a live cluster")
    return result


def _add_workload(result: Rendering, cluster: Cluster, component: str, lookup: Lookup) -> None:
    stateful_set = STATEFUL_SETS[component](cluster, lookup)
    result.objects += [stateful_set, disruption_budget(cluster, component)]
    found = list(ineffective_settings(cluster, component, stateful_set, lookup))
    found += pmm_warnings(cluster, lookup) if component == "pxc" else []
    result.warnings += [f"cluster {cluster.name}: {message}" for _reason, message in found]


def _cluster_of(backup: Object, clusters: dict[tuple[str, str], Cluster]) -> Cluster:
    namespace, name = _place(backup)[0], backup["spec"]["pxcCluster"]
    if (namespace, name) not in clusters:
        raise PxcError(
            f"{describe(backup)}: spec.pxcCluster names {name}, "
            f"but no such cluster is given in namespace {namespace}"
        )
    return clusters[namespace, name]


def _lookup_among(objects: list[Object], namespace: str) -> Lookup:
    index = {(obj["apiVersion"], obj["kind"], _place(obj)): obj for obj in objects}

    def lookup(kind: Kind, name: str) -> Object | None:
        return index.get((kind.api_version, kind.kind, (namespace, name)))

    return lookup


def _place(obj: Object) -> tuple[str, str]:
    return dig(obj, "metadata", "namespace", default=""), name_of(obj)
