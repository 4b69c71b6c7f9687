"""Everything that depends on `spec.crVersion`: features by name, and default images."""

from __future__ import annotations

import os
import re
from enum import Enum
from typing import NamedTuple

from .image_tags import series_of, server_in


class Version(NamedTuple):
    major: int
    minor: int
    patch: int = 0

    def __str__(self) -> str:
        return f"{self.major}.{self.minor}.{self.patch}"

    def has(self, feature: Feature) -> bool:
        return self >= feature.since


OLDEST = Version(1, 14)
NEWEST = Version(1, 19)


class Feature(Enum):
    """A behaviour that Percona's operator gives only to resources from some crVersion on."""

    since: Version
    about: str

    def __new__(cls, minor: int, about: str) -> Feature:
        feature = object.__new__(cls)
        feature._value_ = len(cls.__members__)
        feature.since = Version(1, minor)
        feature.about = about
        return feature

    UNSAFE_FLAGS = 15, "Unsafe sizes are errors, not corrected, and `tls.enabled` switches TLS"
    INIT_SCRIPTS = 15, "Proxies, backups and the binlog collector get an init container"
    ONLY_READERS = 15, "The replicas Service can leave out the writer"
    THREE_YEAR_CA = 15, "The certificate authority lasts three years, not one"
    PREFIXED_FINALIZERS = 15, "Finalizers start with `percona.com/`"
    XTRABACKUP_GRANTS = 15, "`xtrabackup` has GRANT OPTION, to replay grants from binary logs"

    STANDARD_LABELS = 16, "All objects carry the `app.kubernetes.io` labels"
    STATE_MONITOR = 16, "mysqld reports its start-up state to the liveness probe"
    INIT_SECURITY_CONTEXT = 16, "Init containers have a security context of their own"
    LONG_BACKUP_JOB_NAMES = 16, "A backup's Job takes up to 60 characters of its name, not 29"
    BACKUP_DEADLINE = 16, "Backup Jobs can have a deadline"
    UNSAFE_DISABLES_TLS = 16, "`allowUnsafeConfigurations` turns TLS off unless it is asked for"

    DEFAULT_CONTAINER = 17, "Pods name their default container for kubectl"
    STATS_PORT = 17, "Proxies and their Services have a `stats` port"
    PITR_METRICS = 17, "The binlog collector has a metrics port and a GTID cache"
    PMM_PROBES = 17, "The PMM client's probes can be set"

    PEER_LIST_PROTOCOL = 18, "The proxies' sidecars take the DNS protocol from the environment"
    BACKUP_SCRIPTS = 18, "Backup and restore scripts come from the init image"
    PREPARE_JOB = 18, "A restore resets the system passwords in a Job"
    LOAD_BALANCER_CLASS = 18, "Services can name a load balancer class"
    PMM_CLUSTER_NAME = 18, "The cluster's name in PMM can be set"
    KEEP_IN_STORAGE = 18, "Retention can leave expired backups in their storage"
    UNLABELLED_PITR = 18, "The binlog collector's Deployment has no labels of its own"

    CACHING_SHA2_WITH_PROXYSQL = 19, "caching_sha2_password is the default with ProxySQL too"
    UNIQUE_BACKUP_CLAIMS = 19, "A backup's claim is named after its time and UID as well"
    EXTRA_PVCS = 19, "Existing claims can be mounted"
    MYSQL_ALLOCATOR = 19, "mysqld can use another memory allocator"
    HAPROXY_HEALTH_CHECK = 19, "HAProxy's checks of the members can be set"
    PROXYSQL_SCHEDULER = 19, "ProxySQL has the external scheduler and a new configuration mount"
    CERTIFICATE_DURATIONS = 19, "The spec can set how long certificates and their CA last"


class Images(NamedTuple):
    init: str
    pxc: str
    haproxy: str
    proxysql: str
    backup: str
    logcollector: str
    pmm: str


_OPERATOR = "percona-xtradb-cluster-operator"
_OLD_BACKUP = "{operator}-pxc8.0-backup-pxb8.0.35"
_OLD_LOGS = "{operator}-logcollector"

# By minor version: the server's tag, the four images of varying names, and PMM's tag.
_RELEASES = {
    14: ("8.0.35-27.1", "{operator}-haproxy", "{operator}-proxysql",
         _OLD_BACKUP, _OLD_LOGS, "2.41.1"),
    15: ("8.0.36-28.1", "haproxy:2.8.5", "proxysql2:2.5.5",
         _OLD_BACKUP, _OLD_LOGS + "-fluentbit3.1.4", "2.42.0"),
    16: ("8.0.39-30.1", "haproxy:2.8.11", "proxysql2:2.7.1",
         _OLD_BACKUP, _OLD_LOGS + "-fluentbit3.2.2", "2.44.0"),
    17: ("8.0.41-32.1", "haproxy:2.8.14", "proxysql2:2.7.1",
         _OLD_BACKUP, _OLD_LOGS + "-fluentbit4.0.0", "2.44.0"),
    18: ("8.0.42-33.1", "haproxy:2.8.15", "proxysql2:2.7.3",
         "percona-xtrabackup:8.0.35-34.1", "fluentbit:4.0.1", "3.3.1"),
    19: ("8.4.7-7.1", "haproxy:2.8.17", "proxysql2:2.7.3-1.2",
         "percona-xtrabackup:8.4.0-5.1", "fluentbit:4.0.1-1", "3.5.0"),
}  # fmt: skip


# For the series that a release does not default to: by the first minor version that it suits.
_OTHER_BACKUPS = {
    "5.7": {14: "{operator}-pxc5.7-backup-pxb2.4.29", 18: "percona-xtrabackup:2.4.29"},
    "8.4": {
        14: f"{_OPERATOR}:1.16.0-pxc8.4-backup-pxb8.4.0",
        17: "{operator}-pxc8.4-backup-pxb8.4.0",
        18: "percona-xtrabackup:8.4.0-3.1",
    },
}
_LAST_WITH_8_0 = Version(1, 18)


def default_server(version: Version) -> str:
    """The version of the default image, whose mirror may be named by a digest."""
    return server_in(default_images(version).pxc) or _RELEASES[version.minor][0]


def default_backup_image(version: Version, pxc_image: str, server: str = "") -> str:
    """XtraBackup reads only the data of its own series. `server` tells where the tag does not."""
    if "MariaDB" in server:
        # The bundled image has its own backup programs.
        return pxc_image
    images, series = default_images(version), series_of(server or server_in(pxc_image))
    if pxc_image == images.pxc or series == series_of(default_server(version)):
        return images.backup
    if series == "8.0":
        return default_images(min(version, _LAST_WITH_8_0)).backup
    suited = [name for since, name in _OTHER_BACKUPS.get(series, {}).items() if since <= version[1]]
    return f"percona/{suited[-1].format(operator=_release(version))}" if suited else images.backup


def default_images(version: Version) -> Images:
    """The images that Percona released with that version, or the mirrors that are set for them."""
    server, *others, pmm = _RELEASES[version.minor]
    names = [
        f"{_OPERATOR}:{version}",
        f"percona-xtradb-cluster:{server}",
        *(name.format(operator=_release(version)) for name in others),
        f"pmm-client:{pmm}",
    ]
    mirrors = [_related_image(part, version) for part in Images._fields]
    return Images(
        *(mirror or f"percona/{name}" for mirror, name in zip(mirrors, names, strict=True))
    )


def _release(version: Version) -> str:
    return f"{_OPERATOR}:{Version(version.major, version.minor)}"


def _related_image(part: str, version: Version) -> str:
    """One image for all crVersions would move an older cluster to another MySQL release."""
    variable = f"RELATED_IMAGE_{part.upper()}"
    newest = os.environ.get(variable, "") if version[:2] == NEWEST[:2] else ""
    return os.environ.get(f"{variable}_{version.major}_{version.minor}") or newest


def parse_version(text: str) -> Version:
    """A supported crVersion, or ValueError with the reason."""
    match = re.fullmatch(r"v?([0-9]{1,4})\.([0-9]{1,4})(?:\.([0-9]{1,4}))?", text)
    if not match:
        raise ValueError(f"must be a version such as {NEWEST}")
    version = Version(*(int(part) for part in match.groups("0")))
    if version[:2] > NEWEST[:2]:
        raise ValueError(
            f"{version} is newer than this release of the collection knows (up to {NEWEST}): "
            "upgrade the collection"
        )
    if version < OLDEST:
        raise ValueError(
            f"{version} is older than {OLDEST}, the oldest that is supported: "
            "upgrade the cluster with Percona's operator first"
        )
    return version
