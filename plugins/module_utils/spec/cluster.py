"""A PerconaXtraDBCluster, validated and with its defaults."""

from __future__ import annotations

from dataclasses import dataclass

from .. import kinds
from ..objects import Object, dig
from .cluster_spec import ClusterSpec, Platform
from .defaults import with_defaults
from .extensions import Timings
from .resource import Resource, identity, invalid, read_spec
from .versions import Feature, Version, parse_version


@dataclass(frozen=True)
class Cluster(Resource):
    spec: ClusterSpec
    version: Version

    def has(self, feature: Feature) -> bool:
        return self.version.has(feature)

    @property
    def proxy(self) -> str | None:
        """The enabled proxy: haproxy or proxysql."""
        if self.spec.haproxy.enabled:
            return "haproxy"
        return "proxysql" if self.spec.proxysql.enabled else None


def parse_cluster(resource: Object, *, platform: Platform = "kubernetes") -> Cluster:
    """Raises SpecError with every problem. `platform` counts where the spec names none."""
    given, problems = read_spec(kinds.CLUSTER, ClusterSpec, resource)
    version = parse_version(given.cr_version)
    recorded = dig(resource, "status", "extensions", "timings")
    timings: Timings = "percona" if recorded == "percona" else "fast"
    spec = with_defaults(given, identity(resource)["name"], version, timings, platform)
    if problems:
        raise invalid(kinds.CLUSTER, resource, problems)
    return Cluster(**identity(resource), spec=spec, version=version)
