"""What passes keep in a cluster's `status.extensions`. docs/reference/state.md is made from this.

Users' clusters hold these values, so a key or a field may be added, but not renamed. `RELEASE` is
the version of the format: a run refuses a cluster that a newer release has changed.
"""

from __future__ import annotations

import copy
from typing import Any, Generic, Literal, TypedDict, TypeVar, cast

from .objects import Object, dig

T = TypeVar("T")


class Key(Generic[T]):
    """`absent` is the value while nothing is stored, and is never stored itself."""

    def __init__(self, name: str, absent: T, about: str) -> None:
        self.name, self.absent, self.about = name, absent, about

    def read(self, status: Object) -> T:
        return cast(T, copy.deepcopy(dig(status, "extensions", self.name, default=self.absent)))

    def write(self, status: Object, value: T) -> None:
        extensions: dict[str, Any] = status.setdefault("extensions", {})
        if value == self.absent:
            extensions.pop(self.name, None)
        else:
            extensions[self.name] = copy.deepcopy(value)


class Hold(TypedDict):
    members: int


class InitImage(TypedDict):
    image: str
    crVersion: str


class Drain(TypedDict):
    pod: str
    container: str
    since: str


class GaveWay(TypedDict):
    claims: list[str]
    since: str


class VersionCheck(TypedDict):
    time: str
    asked: dict[str, str]
    failed: bool
    generation: int
    problems: list[str]


class Recreation(TypedDict):
    old: Object
    new: Object


class CaRotation(TypedDict):
    retire: str


class CertificateInUse(TypedDict):
    expires: str


class Channel(TypedDict, total=False):
    digest: str
    started: str


class WorkloadImages(TypedDict):
    desiredImage: str
    runningImages: list[str]


RELEASE = Key[str]("release", "", "The release of the collection that last changed the cluster.")
HOLDS = Key[dict[str, Hold]]("holds", {}, "How many members a restore or a switch of TLS lets run.")
WORKLOADS = Key[dict[str, WorkloadImages]](
    "workloads", {}, "The image that each component should run, and those that it runs."
)

# Decided by the first pass
TIMINGS = Key[Literal["fast", "percona"] | None](
    "timings", None, "The default of `spec.extensions.timings`."
)
PLATFORM = Key[Literal["openshift"] | None]("platform", None, "The default of `spec.platform`.")
INIT_IMAGE = Key[InitImage | None](
    "initImage", None, "The init image of an adopted cluster, until its `crVersion` changes."
)

# Members
FOUNDING_GUARD = Key[bool](
    "foundingGuard", False, "The founding guard is on against the spec, because a volume was lost."
)
DRAIN = Key[Drain | None]("drain", None, "The writer that a rolling update has drained.")
URGENT_RESTART = Key[str]("urgentRestart", "", "Why restarts do not wait for a maintenance window.")
FRESH_STARTS = Key[list[str]](
    "freshStarts", [], "The crashing pods that a recovery has replaced once."
)
GAVE_WAY = Key[GaveWay | None](
    "gaveWay", None, "The empty members that were stopped to free a node."
)
TAKEN_OUT = Key[dict[str, str]](
    "takenOut", {}, "The members that are kept out for a full disk, with their claims' capacity."
)
RECREATING = Key[Recreation | None](
    "recreating", None, "The StatefulSet that is being made again with a new claim size."
)

# Images
IMAGES = Key[dict[str, str]]("images", {}, "The images that the version service chose.")
IMAGES_CHOSEN_OVER = Key[dict[str, str]](
    "imagesChosenOver", {}, "The images that the spec named at that time."
)
IMAGES_FOR_DATA = Key[dict[str, str]](
    "imagesForData", {}, "The images that take the place of the spec's to fit the data."
)
VERSION_CHECK = Key[VersionCheck | None](
    "versionCheck", None, "The last question to the version service."
)

# TLS
TLS_MODE = Key[str](
    "tlsMode",
    "",
    "The mode in force: `enabled`, `disabled`, or `unmounted` if old certificates remain.",
)
CERTIFICATE_ISSUER = Key[str]("certificateIssuer", "", "Who issues the certificates.")
CERTIFICATES_ADOPTED_WITH = Key[list[Object] | None](
    "certificatesAdoptedWith",
    None,
    "What the spec asked of the certificates when they were adopted.",
)
CERTIFICATES = Key[dict[str, str]]("certificates", {}, "When each Secret's certificate expires.")
CERTIFICATES_SERVED = Key[list[str]](
    "certificatesServed", [], "The fingerprints of the certificates that a pod may still show."
)
CERTIFICATE_IN_USE = Key[CertificateInUse | None](
    "certificateInUse", None, "The certificate that the members started with."
)
TRUSTED_AUTHORITIES = Key[list[str]](
    "trustedAuthorities", [], "The fingerprints of the authorities that the members trust."
)
CA_ROTATION = Key[CaRotation | None](
    "caRotation", None, "The authority that cert-manager's rotation is replacing."
)
CA_ROTATION_SERVED = Key[str](
    "caRotationServed", "", "The last `spec.extensions.caRotation` that was acted on."
)

# Accounts and replication
GRANT_OPTION_CHECKED = Key[bool](
    "grantOptionChecked", False, "The account `xtrabackup` was checked for GRANT OPTION."
)
CHANNELS = Key[dict[str, Channel]](
    "replicationChannels", {}, "The channels that may exist, and what each was started with."
)
MADE_READ_ONLY = Key[list[str]](
    "madeReadOnly", [], "The UIDs of the pods that were made read-only as replicas."
)

# Backups and restores
BACKUP_SCHEDULES = Key[bool]("backupSchedules", False, "CronJobs for backups may exist.")
DRILL_SCHEDULE = Key[bool]("drillSchedule", False, "A CronJob for drills may exist.")
BACKUP_AFTER_BREAK = Key[str](
    "backupAfterBreak", "", "The history for which a first backup was asked."
)
BINLOG_COLLECTOR = Key[bool]("binlogCollector", False, "A binlog collector may exist.")
STORE_CHECKED_WITH = Key[list[str]](
    "storeCheckedWith", [], "The containers whose data was compared with the stored binlogs."
)
LEFT_REFUSING = Key[list[str]](
    "leftRefusing", [], "The UIDs of the pods that a failed restore left refusing queries."
)
LEFT_READ_ONLY = Key[list[str]](
    "leftReadOnly", [], "The UIDs of the pods that a failed restore left read-only."
)

# Monitoring
MONITORING_KINDS = Key[list[str]](
    "monitoringKinds", [], "The kinds of object that monitoring may have made."
)

# Earlier releases stored these. A pass removes them.
RETIRED = ("synced",)
