"""A PerconaXtraDBCluster, validated and with its defaults."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from .._base import kinds, state_keys
from .._base.objects import Object, dig
from .cluster_rules import rule_problems
from .cluster_spec import ClusterSpec, Platform
from .defaults import with_defaults
from .extensions import Timings
from .formats import check_name, matching
from .memory_template import expanded_configuration
from .node import updated
from .problems import Problem
from .resource import Resource, identity, raise_problems, read_spec
from .shapes import walk
from .versions import Feature, Version, parse_version

# It starts the names of Services, and of pods whose labels hold that name and a hash.
_check_name = matching(
    "[a-z]([-a-z0-9]*[a-z0-9])?", "lower-case letters, digits and '-', starting with a letter", 22
)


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


def parse_cluster(resource: Object, *, any_name: bool = False) -> Cluster:
    """Raises SpecError with every problem. What the first pass found out fills in defaults."""
    name_check = check_name if any_name else _check_name
    given, problems = read_spec(kinds.CLUSTER, ClusterSpec, resource, name_check=name_check)
    version = parse_version(given.cr_version)
    recorded = dig(resource, "status", default={})
    timings: Timings = "percona" if state_keys.TIMINGS.read(recorded) == "percona" else "fast"
    platform: Platform = (
        "openshift" if state_keys.PLATFORM.read(recorded) == "openshift" else "kubernetes"
    )
    name = str(identity(resource)["name"])
    spec = with_defaults(given, name, version, timings, platform)
    rules = [*_too_new(given, version), *rule_problems(spec, name)]
    for component in ("pxc", "haproxy", "proxysql"):
        pod = getattr(spec, component)
        try:
            if component == "pxc" or pod.enabled:
                pod = updated(pod, configuration=expanded_configuration(pod))
                spec = updated(spec, **{component: pod})
        except ValueError as error:
            path = f"spec.{component}"
            rules.append(Problem(f"{path}.configuration", str(error), f"{path}.resources"))
    raise_problems(kinds.CLUSTER, resource, problems, rules)
    return Cluster(**identity(resource), spec=spec, version=version)


def _too_new(given: ClusterSpec, version: Version) -> Iterator[Problem]:
    for path, field, value in walk(given, "spec"):
        needs = field.setting.needs
        if needs and not version.has(needs) and value not in (field.setting.initial(), {}):
            yield Problem(path, f"needs crVersion {needs.since} or newer, and this is {version}")
