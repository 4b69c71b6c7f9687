"""The rules between a cluster's fields."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import timedelta

from .._base.objects import dig
from .cluster_spec import ClusterSpec
from .defaults import FEWEST_SAFE_PROXIES, SAFE_MEMBER_COUNTS
from .members import PXCSpec
from .pod_rules import pod_problems
from .problems import Problem, repeated
from .quantity import parse_quantity
from .storage_rules import backup_problems
from .user_rules import user_problems

_RESERVED_CHANNELS = ("group_replication_applier", "group_replication_recovery")
_LEAST_MEMORY = "12Mi"
_CONFIG_MAP_BYTES = 2**20
_SHORTEST_CERTIFICATE = timedelta(hours=1)
CA_RENEWAL_LEAD = timedelta(hours=730)


def rule_problems(spec: ClusterSpec, name: str) -> Iterator[Problem]:
    """Takes the spec with its defaults."""
    yield from _sizes(spec)
    yield from _components(spec)
    yield from _files(spec)
    yield from _channels(spec.pxc)
    yield from _security(spec)
    yield from backup_problems(spec.backup)
    yield from _extensions(spec, name)


def _sizes(spec: ClusterSpec) -> Iterator[Problem]:
    if spec.pause:
        return
    if spec.pxc.size not in SAFE_MEMBER_COUNTS and not spec.unsafe_flags.pxc_size:
        yield Problem(
            "spec.pxc.size",
            "must be 3 or 5, unless spec.unsafeFlags.pxcSize is set",
            "spec.unsafeFlags",
        )
    for name, proxy in (("haproxy", spec.haproxy), ("proxysql", spec.proxysql)):
        if proxy.enabled and proxy.size < FEWEST_SAFE_PROXIES and not spec.unsafe_flags.proxy_size:
            yield Problem(
                f"spec.{name}.size",
                f"must be at least {FEWEST_SAFE_PROXIES}, unless spec.unsafeFlags.proxySize is set",
                "spec.unsafeFlags",
            )


def _components(spec: ClusterSpec) -> Iterator[Problem]:
    if spec.haproxy.enabled and spec.proxysql.enabled:
        yield Problem("spec.proxysql.enabled", "cannot be true together with spec.haproxy.enabled")
    if spec.update_strategy == "SmartUpdate" and not (
        spec.haproxy.enabled or spec.proxysql.enabled
    ):
        yield Problem("spec.updateStrategy", "SmartUpdate needs HAProxy or ProxySQL to be enabled")
    yield from pod_problems(spec, "pxc", spec.pxc, expose=spec.pxc.expose)
    memory = dig(spec.pxc.resources, "limits", "memory", default=_LEAST_MEMORY)
    if parse_quantity(memory) < parse_quantity(_LEAST_MEMORY):
        yield Problem("spec.pxc.resources.limits.memory", f"must be at least {_LEAST_MEMORY}")
    if spec.haproxy.enabled:
        yield from pod_problems(
            spec,
            "haproxy",
            spec.haproxy,
            exposePrimary=spec.haproxy.expose_primary,
            exposeReplicas=spec.haproxy.expose_replicas,
        )
    if spec.proxysql.enabled:
        yield from pod_problems(spec, "proxysql", spec.proxysql, expose=spec.proxysql.expose)
    for name, sidecar in (("pmm", spec.pmm), ("logcollector", spec.logcollector)):
        if sidecar.enabled and sidecar.runtime_class_name not in ("", spec.pxc.runtime_class_name):
            yield Problem(
                f"spec.{name}.runtimeClassName",
                "must equal spec.pxc.runtimeClassName, since a pod has one runtime",
            )
    if spec.pmm.enabled and not spec.pmm.server_host:
        yield Problem("spec.pmm.serverHost", "is required when PMM is enabled")


def _files(spec: ClusterSpec) -> Iterator[Problem]:
    for component in ("pxc", "haproxy", "proxysql", "logcollector"):
        settings = getattr(spec, component)
        texts = {"configuration": settings.configuration, "hookScript": settings.hook_script}
        for field, text in texts.items():
            if len(text.encode(errors="replace")) > _CONFIG_MAP_BYTES:
                yield Problem(f"spec.{component}.{field}", "is larger than a ConfigMap's 1 MiB")


def _channels(members: PXCSpec) -> Iterator[Problem]:
    channels = members.replication_channels
    # A replica's server ignores the case of these names.
    names = [each.name if each.is_source else each.name.lower() for each in channels]
    yield from repeated("spec.pxc.replicationChannels", "name", names)
    for index, channel in enumerate(channels):
        path = f"spec.pxc.replicationChannels[{index}]"
        if len(channel.name) > 64 or channel.name in _RESERVED_CHANNELS:
            yield Problem(f"{path}.name", "must have at most 64 characters and not be MySQL's own")
        if channel.is_source != channels[0].is_source:
            yield Problem(f"{path}.isSource", "must be the same in all channels")
        if channel.is_source:
            continue
        if not channel.sources_list:
            yield Problem(f"{path}.sourcesList", "is required unless isSource is true")
        if channel.configuration.ssl and not channel.configuration.ca:
            yield Problem(f"{path}.configuration.ca", "is required when ssl is true")


def _security(spec: ClusterSpec) -> Iterator[Problem]:
    yield from repeated("spec.users", "name", [user.name for user in spec.users])
    yield from user_problems(spec.users)
    passwords = spec.password_generation_options
    if passwords.max_length < passwords.min_length:
        yield Problem("spec.passwordGenerationOptions.maxLength", "must be at least minLength")
    tls = spec.tls
    if not tls.enabled:
        if not spec.unsafe_flags.tls:
            yield Problem("spec.tls.enabled", "can be false only if spec.unsafeFlags.tls is true")
        return
    if tls.cert_validity_duration < _SHORTEST_CERTIFICATE:
        yield Problem("spec.tls.certValidityDuration", "must be at least 1h")
    if tls.ca_validity_duration <= CA_RENEWAL_LEAD:
        yield Problem("spec.tls.caValidityDuration", "must be longer than 730h")
    elif tls.ca_validity_duration < tls.cert_validity_duration:
        yield Problem("spec.tls.caValidityDuration", "must be at least certValidityDuration")


def _extensions(spec: ClusterSpec, name: str) -> Iterator[Problem]:
    extensions = spec.extensions
    for index, window in enumerate(extensions.maintenance_windows):
        if window.duration < timedelta(minutes=1):
            path = f"spec.extensions.maintenanceWindows[{index}].duration"
            yield Problem(path, "must be at least 1m")
    pod = extensions.recovery.bootstrap_from
    if pod and not re.fullmatch(f"{re.escape(name)}-pxc-[0-9]+", pod):
        yield Problem(
            "spec.extensions.recovery.bootstrapFrom", f"must be a member, such as {name}-pxc-0"
        )
    if extensions.drills.storage_name not in ("", *spec.backup.storages):
        path = "spec.extensions.drills.storageName"
        yield Problem(path, "must name an entry of spec.backup.storages", "spec.backup.storages")
    if extensions.volume_growth and spec.pxc.volume_spec.persistent_volume_claim is None:
        yield Problem("spec.extensions.volumeGrowth", "needs the members' data to be on claims")
