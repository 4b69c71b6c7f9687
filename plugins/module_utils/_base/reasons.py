"""Every reason that a cluster's conditions and events can have.

docs/troubleshooting.md is made from this.
"""

from __future__ import annotations

from enum import Enum, StrEnum


class Topic(Enum):
    """A heading, and the page of the manual that says more."""

    SPEC = ("The spec and the API server", "change.md")
    PODS = ("Pods", "deploy.md")
    CHANGES = ("Changes", "change.md")
    HEALTH = ("Health", "health.md")
    RECOVERY = ("Recovery", "recovery.md")
    VOLUMES = ("Volumes", "volumes.md")
    USERS = ("Passwords and users", "users.md")
    TLS = ("TLS", "tls.md")
    UPGRADES = ("Upgrades", "upgrades.md")
    BACKUPS = ("Backups", "backups.md")
    RESTORE = ("Restores", "restore.md")
    REPLICATION = ("Replication", "replication.md")
    MONITORING = ("Monitoring", "monitoring.md")
    CONDITIONS = ("Other words in conditions and events", "health.md#conditions")


class Reason(StrEnum):
    topic: Topic
    meaning: str
    next_step: str

    def __new__(cls, word: str, topic: Topic, meaning: str, next_step: str = "Nothing.") -> Reason:
        reason = str.__new__(cls, word)
        reason._value_ = word
        reason.topic, reason.meaning, reason.next_step = topic, meaning, next_step
        return reason

    @classmethod
    def named(cls, word: str) -> Reason:
        return next(reason for reason in cls if reason == word)

    INVALID_SPEC = (
        "InvalidSpec",
        Topic.SPEC,
        "The spec is refused, and the cluster runs on from its last good one.",
        "Correct the fields that the message lists.",
    )
    SPEC_TOO_LARGE = (
        "SpecTooLarge",
        Topic.SPEC,
        "No copy of the spec can be kept, so a refused edit stops all passes.",
        "Move large scripts and files out of the spec.",
    )
    RECORD_LOST = (
        "RecordLost",
        Topic.SPEC,
        "Another CRD was applied over ours, and drops `status.extensions`.",
        "Run `deploy` with `pxc_cr` as a cluster administrator.",
    )
    EXTENSIONS_DROPPED = (
        "ExtensionsDropped",
        Topic.SPEC,
        "Another CRD dropped `spec.extensions`. It stays in force.",
        "Apply the resource again.",
    )
    NAME_CLASH = (
        "NameClash",
        Topic.SPEC,
        "An object that the cluster needs belongs to someone else.",
        "Remove that object, or rename the cluster.",
    )
    NAME_TAKEN = (
        "NameTaken",
        Topic.SPEC,
        "A sidecar or a volume is left out, because its name is in use.",
        "Rename it.",
    )
    SECRET_MISSING = (
        "SecretMissing",
        Topic.SPEC,
        "The spec names a Secret that does not exist.",
        "Create it.",
    )
    SERVICE_KEPT = (
        "ServiceKept",
        Topic.SPEC,
        "A setting of a Service cannot change.",
        "Delete the Service. It is made again, with a new address.",
    )
    SUSPENDED = (
        "Suspended",
        Topic.SPEC,
        "`spec.extensions.suspend` is true, so nothing is changed.",
        "Remove it when you are done.",
    )
    ANOTHER_RUN = (
        "AnotherRun",
        Topic.SPEC,
        "Another run holds the cluster's Lease.",
        "Wait. The Lease of a killed run expires in 15 seconds.",
    )
    DELETING = (
        "Deleting",
        Topic.SPEC,
        "An object must be gone before it can be made again.",
        "If that lasts, look at its finalizers.",
    )
    API_ERROR = (
        "ApiError",
        Topic.SPEC,
        "The API server refused a request, or did not answer.",
        "Remove the cause that the message names.",
    )
    SQL_ERROR = (
        "SqlError",
        Topic.SPEC,
        "A server refused a statement, or could not be reached.",
        'If it "was sent no password" after you replaced its TLS Secret, delete the pod.',
    )
    RECONCILE_FAILED = (
        "ReconcileFailed",
        Topic.SPEC,
        "A step cannot go on.",
        "Remove the cause that the message names.",
    )
    RUN_FAILED = (
        "RunFailed",
        Topic.SPEC,
        "A run of the operator ended with an error.",
        "Read the operator's log, and check its rights.",
    )
    MANAGED_BY_PERCONA = (
        "ManagedByPercona",
        Topic.SPEC,
        "Percona's operator manages this namespace.",
        "Take the cluster over first.",
    )
    CLEAN_UP_SKIPPED = (
        "CleanUpSkipped",
        Topic.SPEC,
        "The members outlive the resource, so its finalizers delete nothing.",
        "Delete what is left by hand, if you want to.",
    )

    STARTING = (
        "Starting",
        Topic.PODS,
        "A pod is starting.",
        "Wait. A first state transfer can need a higher `pxc_timeout`.",
    )
    STOPPING = "Stopping", Topic.PODS, "A pod is stopping.", "Wait."
    SCALING = "Scaling", Topic.PODS, "Pods are being added or removed.", "Wait."
    SECRETS_MISSING = (
        "SecretsMissing",
        Topic.PODS,
        "The members wait for their passwords and certificates.",
        "Run `deploy`, or the roles `users` and `tls`.",
    )
    UNSCHEDULABLE = (
        "Unschedulable",
        Topic.PODS,
        "No node fits the pod. By default each member needs its own.",
        "Add nodes, or relax `affinity`.",
    )
    NOT_SCHEDULED = (
        "NotScheduled",
        Topic.PODS,
        "No scheduler has looked at the pod.",
        "Check `schedulerName`.",
    )
    UNBOUND_CLAIM = (
        "UnboundClaim",
        Topic.PODS,
        "A claim gets no volume. It keeps the StorageClass that it was made with.",
        "Check the class. If the cluster is new, tear it down with `pxc_delete_data`.",
    )
    IMAGE_PULL = (
        "ImagePull",
        Topic.PODS,
        "An image cannot be pulled.",
        "Check its name and `imagePullSecrets`. Local images need `IfNotPresent`.",
    )
    CONTAINER_CONFIGURATION = (
        "ContainerConfiguration",
        Topic.PODS,
        "A Secret or ConfigMap that a container reads is missing.",
        "Create it.",
    )
    FAILED_MOUNT = (
        "FailedMount",
        Topic.PODS,
        "A volume cannot be mounted.",
        "Create the Secret or ConfigMap that the message names.",
    )
    CRASH_LOOP = (
        "CrashLoop",
        Topic.PODS,
        "A container keeps exiting. The message has its first error.",
        "Read the rest with `kubectl logs`.",
    )
    BACK_OFF = (
        "BackOff",
        Topic.PODS,
        "A container waits for the kubelet to start it again.",
        "Wait, or run `deploy`.",
    )
    POD_FAILED = (
        "PodFailed",
        Topic.PODS,
        "Kubernetes has ended the pod, as in an eviction.",
        "Read `kubectl describe pod`.",
    )
    NODE_UNREACHABLE = (
        "NodeUnreachable",
        Topic.PODS,
        "The pod's node does not answer.",
        "Bring the node back, or delete it so that its pods can move.",
    )

    ROLLING_UPDATE = "RollingUpdate", Topic.CHANGES, "Pods are restarting, one at a time.", "Wait."
    RESTART_PENDING = (
        "RestartPending",
        Topic.CHANGES,
        "Pods wait for a maintenance window, or for you under `OnDelete`.",
        "Wait for the window, or delete the pods.",
    )
    CONFIGURATION_REJECTED = (
        "ConfigurationRejected",
        Topic.CHANGES,
        "A member did not come up with the new `pxc.configuration`.",
        "Correct or revert it.",
    )
    CONFIGURATION_OVERRIDDEN = (
        "ConfigurationOverridden",
        Topic.CHANGES,
        "The pods read a Secret in place of the spec's `configuration`.",
        "Remove one of the two.",
    )

    NO_PRIMARY = (
        "NoPrimary",
        Topic.HEALTH,
        "No member serves.",
        "Run `deploy`, which starts a recovery.",
    )
    MEMBER_DOWN = (
        "MemberDown",
        Topic.HEALTH,
        "A member does not serve.",
        "Run `deploy`, which mends it or says what it needs.",
    )
    MEMBERS_DOWN = (
        "MembersDown",
        Topic.HEALTH,
        "Pods that served before do not serve now.",
        "Run `status`.",
    )
    MEMBER_SILENT = (
        "MemberSilent",
        Topic.HEALTH,
        "The pod is Ready, but its server is frozen or refuses the login.",
        "Wait for the liveness probe, or delete the pod.",
    )
    MEMBER_OUTSIDE = (
        "MemberOutside",
        Topic.HEALTH,
        "A member was cut off, or voted out because its data differs.",
        "Check the node's network, or delete the pod.",
    )
    MEMBER_ASLEEP = (
        "MemberAsleep",
        Topic.HEALTH,
        "Someone created `/var/lib/mysql/sleep-forever`.",
        "Remove the file.",
    )
    STALLED = (
        "Stalled",
        Topic.HEALTH,
        "A member has work, and committed none of it in two seconds.",
        "Look in its `SHOW PROCESSLIST`. A schema change stalls all writes until it ends.",
    )
    READ_ONLY = (
        "ReadOnly",
        Topic.HEALTH,
        "`read_only` is on. It is a fault unless the spec asks for it.",
        "Set it back. While writes go to another member, it is only a warning.",
    )
    REJECTS_QUERIES = (
        "RejectsQueries",
        Topic.HEALTH,
        "Someone set `wsrep_reject_queries`.",
        "Set it back. While writes go to another member, it is only a warning.",
    )
    NO_BACKEND = "NoBackend", Topic.HEALTH, "A proxy reaches no member.", "Read the proxy's log."
    PROXY_DOWN = "ProxyDown", Topic.HEALTH, "A proxy is not Ready.", "Read the proxy's log."
    SERVICE_MISSING = (
        "ServiceMissing",
        Topic.HEALTH,
        "The Service that clients use is gone.",
        "Run `deploy`.",
    )

    RECOVERING = (
        "Recovering",
        Topic.RECOVERY,
        "No member is primary, and a recovery is under way.",
        "Wait.",
    )
    MEMBER_MISSING = (
        "MemberMissing",
        Topic.RECOVERY,
        "A member cannot be asked: its node is gone, or its pod or volume does not come up.",
        "Bring it back, or accept the loss.",
    )
    MEMBER_MAY_SERVE = (
        "MemberMayServe",
        Topic.RECOVERY,
        "You accepted a loss, but a member on a silent node may still take writes.",
        "Switch the node off, then delete it or force the pod's deletion.",
    )
    VOLUME_LOST = (
        "VolumeLost",
        Topic.RECOVERY,
        "A member's volume is gone, empty or unreadable.",
        "Bring it back, or accept the loss.",
    )
    BEHIND_KNOWN_POSITION = (
        "BehindKnownPosition",
        Topic.RECOVERY,
        "Every member is behind a position that the cluster once reached.",
        "Bring the newer volume back, or accept the loss.",
    )
    NEWEST_IS_SUSPECT = (
        "NewestIsSuspect",
        Topic.RECOVERY,
        "The newest member's state is marked unsafe, and another's is not.",
        "Choose one with `bootstrapFrom`, and accept the loss.",
    )
    DIFFERENT_HISTORIES = (
        "DifferentHistories",
        Topic.RECOVERY,
        "A member holds the data of another cluster.",
        "Choose one with `bootstrapFrom`, and accept the loss.",
    )
    NO_VALID_POSITION = (
        "NoValidPosition",
        Topic.RECOVERY,
        "No member has a position of this cluster.",
        "Restore a backup, or choose a member and accept the loss.",
    )
    NO_DATA = (
        "NoData",
        Topic.RECOVERY,
        "Every volume is empty.",
        "Restore a backup, or tear down with `pxc_delete_data`.",
    )
    HISTORY_FORKED = (
        "HistoryForked",
        Topic.RECOVERY,
        "The members were started on older or other data.",
        "Keep clients away. Restore a backup, bring the right volume back, or accept the loss.",
    )
    TWO_CLUSTERS = (
        "TwoClusters",
        Topic.RECOVERY,
        "The members serve under different UUIDs.",
        "Keep clients away. Pause the cluster, then choose one.",
    )
    BEHIND_NEWEST = (
        "BehindNewest",
        Topic.RECOVERY,
        "`bootstrapFrom` names a member that is not the newest.",
        "Name the newest, or accept the loss.",
    )
    BAD_OVERRIDE = (
        "BadOverride",
        Topic.RECOVERY,
        "`bootstrapFrom` names no member, or one that cannot be started from.",
        "Correct it.",
    )
    RECOVERY_IS_MANUAL = (
        "RecoveryIsManual",
        Topic.RECOVERY,
        "`spec.pxc.autoRecovery` is false.",
        "Turn it on, or set `bootstrapFrom`.",
    )
    OVERRIDE_LEFT = (
        "OverrideLeft",
        Topic.RECOVERY,
        "`spec.extensions.recovery` has been used.",
        "Remove it.",
    )
    BOOTSTRAPPING = "Bootstrapping", Topic.RECOVERY, "A member was told to start the cluster."
    RECOVERED = "Recovered", Topic.RECOVERY, "All members have joined again."
    DATA_LOSS_ACCEPTED = (
        "DataLossAccepted",
        Topic.RECOVERY,
        "The cluster goes on without rows, as you agreed.",
        "Take a backup, and remove `spec.extensions.recovery`.",
    )
    WENT_BACK = (
        "WentBack",
        Topic.RECOVERY,
        "The members went on from older volumes, so earlier backups cannot be replayed.",
        "Take a backup. The store's binlogs still hold the rows that were lost.",
    )
    NEW_HISTORY = (
        "NewHistory",
        Topic.RECOVERY,
        "The data goes on under a new UUID.",
        "Take a backup.",
    )

    DISK_FULL = "DiskFull", Topic.VOLUMES, "A member's disk is full.", "Expand the volumes."
    TAKEN_OUT = (
        "TakenOut",
        Topic.VOLUMES,
        "A member with a full disk was stopped, so that writes go on.",
        "Expand the volumes.",
    )
    LET_BACK_IN = "LetBackIn", Topic.VOLUMES, "That member may start again."
    EXPANDING_VOLUMES = "ExpandingVolumes", Topic.VOLUMES, "Claims are growing.", "Wait."
    VOLUMES_EXPANDED = "VolumesExpanded", Topic.VOLUMES, "The claims have their new size."
    VOLUME_EXPANSION_FAILED = (
        "VolumeExpansionFailed",
        Topic.VOLUMES,
        "The storage driver cannot grow a claim.",
        "Read `kubectl describe pvc`.",
    )
    VOLUME_TOO_SMALL = (
        "VolumeTooSmall",
        Topic.VOLUMES,
        "A claim is smaller than it should be, and cannot grow.",
        "Allow expansion in the spec and in the StorageClass.",
    )
    VOLUME_GROWTH = "VolumeGrowth", Topic.VOLUMES, "A disk is filling up, so the claims grow."
    VOLUME_FULL = (
        "VolumeFull",
        Topic.VOLUMES,
        "A disk is filling up, and cannot grow by itself.",
        "Raise `volumeGrowth.max`, or free space.",
    )
    VOLUME_UNMEASURED = (
        "VolumeUnmeasured",
        Topic.VOLUMES,
        "The free space of a member is not known.",
        "Check that `df` works in its pod.",
    )
    CLAIM_TEMPLATE_KEPT = (
        "ClaimTemplateKept",
        Topic.VOLUMES,
        "Kubernetes does not let this part of a claim template change.",
        "Revert it, or restore a backup into a new cluster.",
    )

    ROTATING_PASSWORDS = (
        "RotatingPasswords",
        Topic.USERS,
        "Pods are taking up a new password.",
        "Wait.",
    )
    PASSWORDS_ROTATED = "PasswordsRotated", Topic.USERS, "The old passwords no longer work."
    ROTATION_HELD = (
        "RotationHeld",
        Topic.USERS,
        "A rotation waits for the cluster to run, or for pods to restart.",
        "Resume the cluster, or let the pods restart.",
    )
    PASSWORD_REFUSED = (
        "PasswordRefused",
        Topic.USERS,
        "The images or the server cannot take a new password.",
        "Choose another.",
    )
    PASSWORDS_RECOVERED = (
        "PasswordsRecovered",
        Topic.USERS,
        "A deleted Secret was made again from a running member.",
    )
    USERS_PENDING = (
        "UsersPending",
        Topic.USERS,
        "Declared users wait for the members to serve.",
        "Wait.",
    )
    USER_PASSWORD_MISSING = (
        "UserPasswordMissing",
        Topic.USERS,
        "The Secret of a declared user lacks its password.",
        "Add the key that the message names.",
    )
    USER_REFUSED = (
        "UserRefused",
        Topic.USERS,
        "The server refused a declared user or its grants.",
        "Correct `spec.users`.",
    )
    GRANT_REFUSED = (
        "GrantRefused",
        Topic.USERS,
        "`xtrabackup` lacks GRANT OPTION, which a replay needs.",
        "Grant it by hand.",
    )

    CERTIFICATE_PENDING = (
        "CertificatePending",
        Topic.TLS,
        "cert-manager has not issued a certificate yet.",
        "If that lasts, read `kubectl describe certificate`.",
    )
    CERTIFICATE_FAILED = (
        "CertificateFailed",
        Topic.TLS,
        "cert-manager could not issue a certificate.",
        "Repair the issuer.",
    )
    CERTIFICATE_ISSUED = "CertificateIssued", Topic.TLS, "A Secret holds a new certificate."
    CERTIFICATE_EXPIRING = (
        "CertificateExpiring",
        Topic.TLS,
        "A certificate should have been renewed by now.",
        "Run `deploy`, or renew your own.",
    )
    CERTIFICATE_EXPIRED = (
        "CertificateExpired",
        Topic.TLS,
        "A certificate has expired.",
        "Follow the message: the cluster may need a pause.",
    )
    CERTIFICATE_UNREADABLE = (
        "CertificateUnreadable",
        Topic.TLS,
        "A TLS Secret holds no usable certificate.",
        "Replace it.",
    )
    CERTIFICATE_LACKS_NAMES = (
        "CertificateLacksNames",
        Topic.TLS,
        "Adopted certificates lack a name that the spec asks for.",
        "Set `spec.extensions.caRotation`.",
    )
    ISSUER_NOT_USED = (
        "IssuerNotUsed",
        Topic.TLS,
        "Adopted certificates are not from `spec.tls.issuerConf`.",
        "Set `spec.extensions.caRotation`.",
    )
    ROTATING_CA = (
        "RotatingCA",
        Topic.TLS,
        "The authority is being replaced, in three rounds of restarts.",
        "Wait, or let the pods restart.",
    )
    SWITCHING_TLS = "SwitchingTLS", Topic.TLS, "The whole cluster stops to switch TLS.", "Wait."
    TLS_SWITCHED = "TLSSwitched", Topic.TLS, "TLS was switched on or off."
    TLS_STILL_IN_USE = (
        "TLSStillInUse",
        Topic.TLS,
        "TLS is off in the spec, but the members find a certificate and use it.",
        "Delete that Secret.",
    )

    SERVER_OLDER_THAN_DATA = (
        "ServerOlderThanData",
        Topic.UPGRADES,
        "`spec.pxc.image` is older than the server that wrote the data.",
        "Name the image in the message, or a newer one.",
    )
    SERVER_KEPT = (
        "ServerKept",
        Topic.UPGRADES,
        "The members stay on the image that wrote their data.",
        "Set `spec.pxc.image`.",
    )
    IMAGE_CHOSEN = "ImageChosen", Topic.UPGRADES, "The version service chose an image."
    IMAGE_NOT_IN_SPEC = (
        "ImageNotInSpec",
        Topic.UPGRADES,
        "An image from the version service is still in use.",
        "Put it in the spec.",
    )
    VERSION_SERVICE = (
        "VersionService",
        Topic.UPGRADES,
        "The version service did not answer, or its answer was not used.",
        "Check `spec.upgradeOptions`.",
    )
    IMAGE_DIFFERS = (
        "ImageDiffers",
        Topic.UPGRADES,
        "Pods run another image than they should.",
        "Wait for the rolling update.",
    )

    BACKUP_FAILED = (
        "BackupFailed",
        Topic.BACKUPS,
        "A backup failed.",
        "Read its `status.error`, and take another.",
    )
    BACKUP_DELAYED = (
        "BackupDelayed",
        Topic.BACKUPS,
        "A scheduled backup waits for the cluster.",
        "Run `status`.",
    )
    BACKUP_NEEDED = (
        "BackupNeeded",
        Topic.BACKUPS,
        "The data's history broke, or the binlogs continue no backup.",
        "Take a backup.",
    )
    BACKUP_SECRET_MISSING = (
        "BackupSecretMissing",
        Topic.BACKUPS,
        "A schedule's storage lacks its Secret or a key.",
        "Create it.",
    )
    SCHEDULED_BACKUP_MISSING = (
        "ScheduledBackupMissing",
        Topic.BACKUPS,
        "A schedule has not made its backup.",
        "Read the log of its CronJob's last pod.",
    )
    DELETING_BACKUP = "DeletingBackup", Topic.BACKUPS, "A backup's data is being deleted.", "Wait."
    BACKUP_DATA_LEFT = (
        "BackupDataLeft",
        Topic.BACKUPS,
        "A Backup's data could not be deleted.",
        "Delete it in the storage, or repair the storage's settings.",
    )
    BINLOGS_NOT_COLLECTED = (
        "BinlogsNotCollected",
        Topic.BACKUPS,
        "The collector uploads no binlogs.",
        "Read its log, and check its storage.",
    )
    BINLOGS_NOT_CHECKED = (
        "BinlogsNotChecked",
        Topic.BACKUPS,
        "The stored binlogs cannot be listed, so `latestRestorableTime` stands still.",
        "Let the storage's keys list and read.",
    )
    BINLOG_GAP = (
        "BinlogGap",
        Topic.BACKUPS,
        "The binlogs after the newest backup have a gap.",
        "Take a backup.",
    )
    GAP_NOT_MARKED = (
        "GapNotMarked",
        Topic.BACKUPS,
        "A gap is not noted in the storage, so a restore elsewhere would miss it.",
        "Remove the cause that the message names.",
    )

    RESTORING = (
        "Restoring",
        Topic.RESTORE,
        "A restore is under way.",
        "Wait, or follow the message if it cannot go on.",
    )
    RESTORE_SUCCEEDED = "RestoreSucceeded", Topic.RESTORE, "A restore has ended.", "Take a backup."
    RESTORE_FAILED = (
        "RestoreFailed",
        Topic.RESTORE,
        "A restore failed. Its comments say what became of the old data.",
        "Delete the Restore once you have read them.",
    )
    RESTORE_INTERRUPTED = (
        "RestoreInterrupted",
        Topic.RESTORE,
        "The cluster was deleted during a restore.",
        "Keep all volumes, and deploy it again.",
    )
    REQUEST_FAILED = (
        "RequestFailed",
        Topic.RESTORE,
        "A Backup or Restore in your files has failed.",
        "Remove the document, or rename it to try again.",
    )
    DRILL_FAILED = (
        "DrillFailed",
        Topic.RESTORE,
        "A backup failed its restore drill.",
        "Read the message, and take another backup.",
    )

    NO_WRITER = (
        "NoWriter",
        Topic.REPLICATION,
        "The channels wait for a member that serves.",
        "Run `status`.",
    )
    CHANNEL_CONNECTING = (
        "ChannelConnecting",
        Topic.REPLICATION,
        "A channel is connecting to its source.",
        "If that lasts, check the source's address.",
    )
    CHANNEL_DRAINING = (
        "ChannelDraining",
        Topic.REPLICATION,
        "A member applies what a channel had received.",
        "Wait.",
    )
    CHANNEL_FAILED = (
        "ChannelFailed",
        Topic.REPLICATION,
        "A channel does not replicate.",
        "Remove the cause that the message names.",
    )

    PROMETHEUS_OPERATOR_MISSING = (
        "PrometheusOperatorMissing",
        Topic.MONITORING,
        "The Prometheus operator's CRDs are not installed.",
        "Install them.",
    )
    TOOLBOX_NOT_READY = (
        "ToolboxNotReady",
        Topic.MONITORING,
        "The toolbox's pod is not Ready.",
        "If that lasts, read `kubectl describe pod`.",
    )
    PMM_CREDENTIALS_MISSING = (
        "PMMCredentialsMissing",
        Topic.MONITORING,
        "PMM is enabled, but the users Secret has no token for it.",
        "Add the key that the message names.",
    )

    READY = "Ready", Topic.CONDITIONS, "The cluster serves with its present spec."
    TAKES_WRITES = "TakesWrites", Topic.CONDITIONS, "The cluster takes writes."
    ALL_PODS_READY = "AllPodsReady", Topic.CONDITIONS, "Every pod serves."
    PODS_NOT_READY = "PodsNotReady", Topic.CONDITIONS, "Some pods do not serve yet.", "Wait."
    STOPPED = "Stopped", Topic.CONDITIONS, "The cluster is stopped on purpose."
    SETTLED = "Settled", Topic.CONDITIONS, "Nothing is under way."
    AS_EXPECTED = "AsExpected", Topic.CONDITIONS, "Nothing is wrong."
    VERSIONS_MATCH = "VersionsMatch", Topic.CONDITIONS, "Every pod runs the image that it should."
