"""`spec.backup`: storages, schedules and the binlog collector."""

from __future__ import annotations

from typing import ClassVar, Literal

from . import kubernetes_types as k8s
from .formats import Annotations, Cron, Image, Labels, Name, PullPolicy, ScheduleName
from .node import REQUIRED, Node, Unsupported, setting
from .pod import VolumeSpec
from .versions import Feature

StorageType = Literal["filesystem", "s3", "azure"]


class S3Storage(Node):
    bucket: str = setting("", "Bucket, optionally followed by `/prefix`.")
    credentials_secret: Name = setting(
        "", "Secret with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
    )
    region: str = setting("", "Region of the bucket.")
    endpoint_url: str = setting("", "Address of a store other than Amazon's.")
    ca_bundle: k8s.SecretKeySelector | None = setting(None, "CA that signed the endpoint.")


class AzureStorage(Node):
    container: str = setting("", "Blob container, optionally followed by `/prefix`.")
    credentials_secret: Name = setting(
        "", "Secret with AZURE_STORAGE_ACCOUNT_NAME and AZURE_STORAGE_ACCOUNT_KEY."
    )
    endpoint_url: str = setting("", "Address of the store, if not the account's usual one.")
    storage_class: str = setting("", "Access tier of the blobs, such as Hot or Cool.")
    block_size: int = setting(0, "Bytes in a block of an uploaded binlog.", minimum=0)
    concurrency: int = setting(0, "Blocks of a binlog that are uploaded at once.", minimum=0)


class ContainerArgs(Node):
    xtrabackup: list[str] = setting(list, "Extra arguments of xtrabackup.")
    xbcloud: list[str] = setting(list, "Extra arguments of xbcloud.")
    xbstream: list[str] = setting(list, "Extra arguments of xbstream.")


class ContainerOptions(Node):
    env: list[k8s.EnvVar] = setting(list, "Extra environment variables.")
    args: ContainerArgs = setting(ContainerArgs, "Extra arguments of the backup tools.")


class Storage(Node):
    type: StorageType = setting(REQUIRED, "Which of volume, s3 and azure holds the backups.")
    volume: VolumeSpec | None = setting(None, "Claim to create for each backup.")
    s3: S3Storage | None = setting(None, "An S3 bucket.")
    azure: AzureStorage | None = setting(None, "An Azure blob container.")
    verify_tls: bool = setting(True, "Check the store's certificate.", json="verifyTLS")
    container_options: ContainerOptions | None = setting(None, "Options of the Jobs' tools.")
    resources: k8s.Resources = setting(dict, "Requests and limits of the Jobs.")
    annotations: Annotations = setting(dict, "Annotations of the Jobs and their pods.")
    labels: Labels = setting(dict, "Extra labels of the Jobs and their pods.")
    affinity: k8s.Affinity | None = setting(None, "Affinity of the Jobs' pods.")
    topology_spread_constraints: list[k8s.SpreadConstraint] = setting(
        list, "How the Jobs' pods are spread over the nodes."
    )
    node_selector: Labels = setting(dict, "Labels that a node must have.")
    tolerations: list[k8s.Toleration] = setting(list, "Taints that the Jobs' pods put up with.")
    scheduler_name: str = setting("", "Scheduler that places the Jobs' pods.")
    priority_class_name: Name = setting("", "PriorityClass of the Jobs' pods.")
    runtime_class_name: Name = setting("", "RuntimeClass of the Jobs' pods.")
    pod_security_context: k8s.PodSecurityContext | None = setting(
        None, "Security context of the Jobs' pods. Default: group 1001."
    )
    container_security_context: k8s.SecurityContext | None = setting(
        None, "Security context of the Jobs' containers."
    )


class Retention(Node):
    type: Literal["count"] = setting("count", "How backups expire.")
    count: int = setting(0, "Successful backups to keep; 0 keeps all.", minimum=0)
    delete_from_storage: bool = setting(
        True, "Delete an expired backup's data too.", needs=Feature.KEEP_IN_STORAGE
    )


class BackupSchedule(Node):
    name: ScheduleName = setting(REQUIRED, "Name of the schedule, which labels its backups.")
    schedule: Cron = setting(REQUIRED, "When backups are taken.")
    storage_name: str = setting(REQUIRED, "Entry of `storages` that they go to.")
    retention: Retention = setting(Retention, "When they are deleted.")
    keep: int = setting(0, "Deprecated spelling of retention.count.", minimum=0)


class PITRSpec(Node):
    enabled: bool = setting(False, "Upload binlogs, for point-in-time recovery.")
    storage_name: str = setting("", "Entry of `storages` that they go to: S3 or Azure.")
    time_between_uploads: float = setting(60, "Seconds between uploads.", minimum=0)
    timeout_seconds: float = setting(3600, "Seconds that one upload may take.", minimum=0)
    resources: k8s.Resources = setting(dict, "Requests and limits of the collector.")


class BackupSettings(Node):
    image: Image = setting("", "Image of backups and restores. Default: that of the crVersion.")
    image_pull_policy: PullPolicy = setting("Always", "When the image is pulled.")
    image_pull_secrets: list[k8s.LocalReference] = setting(list, "Secrets for pulling it.")
    service_account_name: Name = setting("", "ServiceAccount of backup pods.")
    storages: dict[str, Storage] = setting(dict, "Places for backups, by name.")
    schedule: list[BackupSchedule] = setting(list, "Backups that are taken regularly.")
    pitr: PITRSpec = setting(PITRSpec, "The binlog collector.")
    allow_parallel: bool = setting(True, "Let backups run at the same time.")
    backoff_limit: int | None = setting(None, "Retries of a failing Job.", minimum=0)
    active_deadline_seconds: int | None = setting(
        None, "Seconds that a backup's Job may run.", minimum=1, needs=Feature.BACKUP_DEADLINE
    )
    starting_deadline_seconds: int | None = setting(
        None, "Seconds that a backup may wait for its Job to be created.", minimum=0
    )
    running_deadline_seconds: int = setting(
        1200, "Seconds that a backup's Job may take to start running.", minimum=0
    )
    suspended_deadline_seconds: int | None = setting(
        None, "Seconds that a backup may stay suspended while the cluster is unready.", minimum=0
    )
    ttl_seconds_after_finished: int | None = setting(
        None, "Seconds after which a finished Job is deleted.", minimum=0
    )

    unsupported: ClassVar = {
        "annotations": Unsupported("has no effect: set annotations in each of storages")
    }
