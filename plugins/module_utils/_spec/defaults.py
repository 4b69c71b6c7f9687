"""Works in the defaults that depend on other fields, and the deprecated spellings."""

from __future__ import annotations

from datetime import timedelta
from typing import Any, TypeVar

from .._base.objects import Object
from .cluster_spec import ClusterSpec, Platform
from .expose import ServiceExpose
from .extensions import Timings
from .members import PXCSpec
from .node import Node, updated
from .pod import PodSpec, VolumeSpec
from .proxies import HAProxySpec, HealthCheck, ProxySQLSpec
from .storages import BackupSettings
from .timings import FAST_CHECK_INTERVAL_MS, LIVENESS, READINESS
from .versions import Feature, Version, default_backup_image, default_images

N = TypeVar("N", bound=Node)
P = TypeVar("P", bound=PodSpec)
E = TypeVar("E", bound=ServiceExpose)

SAFE_MEMBER_COUNTS = (3, 5)
FEWEST_SAFE_PROXIES = 2


def with_defaults(
    spec: ClusterSpec, name: str, version: Version, timings: Timings, platform: Platform
) -> ClusterSpec:
    images = default_images(version)
    ca_validity = None if version.has(Feature.THREE_YEAR_CA) else timedelta(days=365)
    extensions = _unless_given(spec.extensions, timings=timings)
    spec = _unless_given(
        _with_unsafe_flags(spec, version),
        platform=platform,
        secrets_name=f"{name}-secrets",
        ssl_secret_name=f"{name}-ssl",
        ssl_internal_secret_name=f"{name}-ssl-internal",
        vault_secret_name=f"{name}-vault",
        log_collector_secret_name=f"{name}-log-collector",
    )
    spec = updated(
        spec,
        extensions=_unless_given(extensions, founding_guard=extensions.timings == "fast"),
        init_container=_unless_given(spec.init_container, image=spec.init_image or images.init),
        pmm=_unless_given(spec.pmm, image=images.pmm),
        logcollector=_unless_given(spec.logcollector, image=images.logcollector),
        tls=_unless_given(spec.tls, ca_validity_duration=ca_validity),
        users=[_unless_zero(user, "hosts") for user in spec.users],
    )
    backup_image = default_backup_image(version, spec.pxc.image or images.pxc)
    spec = updated(
        spec,
        pxc=_pod(_members(spec), spec, name, "pxc", images.pxc),
        haproxy=_pod(_haproxy(spec, version), spec, name, "haproxy", images.haproxy),
        proxysql=_pod(_proxysql(spec), spec, name, "proxysql", images.proxysql),
        backup=_unless_given(_backup(spec), image=backup_image),
    )
    return spec if version.has(Feature.UNSAFE_FLAGS) else _with_safe_sizes(spec)


def _unless_given(node: N, **defaults: Any) -> N:
    missing = {
        name: value
        for name, value in defaults.items()
        if value is not None and not node.is_given(name)
    }
    return updated(node, **missing)


def _unless_zero(node: N, *names: str) -> N:
    """For the fields in which Percona's operator takes 0 or an empty list as not given."""
    zeros = [name for name in names if not getattr(node, name)]
    return updated(node, **{name: node.settings[name].initial() for name in zeros})


def _with_unsafe_flags(spec: ClusterSpec, version: Version) -> ClusterSpec:
    if not spec.allow_unsafe_configurations:
        return spec
    if version.has(Feature.UNSAFE_FLAGS):
        encrypted = not version.has(Feature.UNSAFE_DISABLES_TLS)
    else:
        encrypted = spec.tls.issuer_conf is not None
    return updated(
        spec,
        unsafe_flags=updated(spec.unsafe_flags, **dict.fromkeys(spec.unsafe_flags.settings, True)),
        tls=_unless_given(spec.tls, enabled=encrypted),
    )


def _with_safe_sizes(spec: ClusterSpec) -> ClusterSpec:
    if not spec.unsafe_flags.pxc_size:
        fewest, most = SAFE_MEMBER_COUNTS
        size = fewest if spec.pxc.size <= fewest else most
        spec = updated(spec, pxc=updated(spec.pxc, size=size))
    for name, proxy in (("haproxy", spec.haproxy), ("proxysql", spec.proxysql)):
        if proxy.enabled and not spec.unsafe_flags.proxy_size:
            size = max(proxy.size, FEWEST_SAFE_PROXIES)
            spec = updated(spec, **{name: updated(proxy, size=size)})
    return spec


def _pod(pod: P, spec: ClusterSpec, name: str, component: str, image: str) -> P:
    pod = _unless_given(
        pod,
        image=image,
        env_vars_secret=f"{name}-env-vars-{component}",
        pod_disruption_budget=updated(pod.pod_disruption_budget, max_unavailable=1),
        ssl_secret_name=spec.ssl_secret_name,
        ssl_internal_secret_name=spec.ssl_internal_secret_name,
        vault_secret_name=spec.vault_secret_name,
    )
    if component in LIVENESS:
        readiness = READINESS[spec.extensions.timings][component]
        pod = updated(
            pod,
            readiness_probes=readiness.under(pod.readiness_probes, pod.readiness_delay_sec),
            liveness_probes=LIVENESS[component].under(pod.liveness_probes, pod.liveness_delay_sec),
        )
    return updated(pod, volume_spec=_volume(pod.volume_spec))


def _volume(volume: VolumeSpec) -> VolumeSpec:
    claim = volume.persistent_volume_claim
    if claim is None or claim.get("accessModes"):
        return volume
    return updated(volume, persistent_volume_claim=claim | {"accessModes": ["ReadWriteOnce"]})


def _pod_security_context(spec: ClusterSpec) -> Object:
    volume_group = {} if spec.platform == "openshift" else {"fsGroup": 1001}
    return {"supplementalGroups": [1001], **volume_group}


def _members(spec: ClusterSpec) -> PXCSpec:
    channels = [
        updated(
            channel,
            sources_list=[_unless_zero(each, "port", "weight") for each in channel.sources_list],
        )
        for channel in spec.pxc.replication_channels
    ]
    members = _unless_given(spec.pxc, pod_security_context=_pod_security_context(spec))
    return updated(members, replication_channels=channels)


def _expose(expose: E, service_type: str | None, traffic_policy: str | None) -> E:
    return _unless_given(expose, type=service_type, external_traffic_policy=traffic_policy)


def _haproxy(spec: ClusterSpec, version: Version) -> HAProxySpec:
    proxy = spec.haproxy
    proxy = _unless_given(proxy, expose_replicas=updated(proxy.expose_replicas, enabled=True))
    check = proxy.health_check
    if spec.extensions.timings == "fast" and version.has(Feature.HAPROXY_HEALTH_CHECK):
        check = _unless_given(check or HealthCheck(), interval=FAST_CHECK_INTERVAL_MS)
    return updated(
        proxy,
        health_check=check,
        expose_primary=_expose(
            proxy.expose_primary, proxy.service_type, proxy.external_traffic_policy
        ),
        expose_replicas=_expose(
            proxy.expose_replicas,
            proxy.replicas_service_type,
            proxy.replicas_external_traffic_policy,
        ),
    )


def _proxysql(spec: ClusterSpec) -> ProxySQLSpec:
    proxy = _unless_given(spec.proxysql, pod_security_context=_pod_security_context(spec))
    expose = _expose(proxy.expose, proxy.service_type, proxy.external_traffic_policy)
    return updated(proxy, expose=expose)


def _backup(spec: ClusterSpec) -> BackupSettings:
    storages = {
        name: _unless_given(
            updated(storage, volume=storage.volume and _volume(storage.volume)),
            pod_security_context=_pod_security_context(spec),
        )
        for name, storage in spec.backup.storages.items()
    }
    schedules = [
        _unless_given(schedule, retention=updated(schedule.retention, count=schedule.keep))
        for schedule in spec.backup.schedule
    ]
    pitr = _unless_zero(spec.backup.pitr, "time_between_uploads", "timeout_seconds")
    return updated(spec.backup, storages=storages, schedule=schedules, pitr=pitr)
