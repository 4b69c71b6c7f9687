"""The fields that `render` does not show, by the file in plugins/module_utils that reads them."""


def below(parent, names):
    return {f"{parent}{name}" for name in names.split()}


CHANNEL = "pxc.replicationChannels.0."
SOURCE, BINLOGS = "Restore:backupSource.", "Restore:pitr.backupSource."
SECRET_NAMES = "sslSecretName sslInternalSecretName vaultSecretName"

READ_ELSEWHERE = {
    "_core/decisions/maintenance.py": below(
        "extensions.maintenanceWindows.0.", "schedule duration timeZone"
    ),
    "_features/lineage/keeping.py": below("extensions.recovery.", "acceptDataLoss bootstrapFrom"),
    "_features/recovery/steps.py": {"pxc.autoRecovery"},
    "_features/replication/steps.py": below(CHANNEL, "name isSource")
    | below(f"{CHANNEL}sourcesList.0.", "host port weight")
    | below(f"{CHANNEL}configuration.", "ca ssl sslSkipVerify sourceConnectRetry sourceRetryCount"),
    "_features/restore/requests.py": {"Restore:pxcCluster"},
    "_features/restore/switch.py": {"extensions.restore.startTimeout"},
    "_features/tls/steps.py": {"extensions.caRotation"},
    "_features/accounts/declared_users.py": below("users.0.passwordSecretRef.", "name key"),
    "_features/accounts/system_secrets.py": below(
        "passwordGenerationOptions.", "minLength maxLength symbols"
    ),
    "_features/upgrades/steps.py": below(
        "upgradeOptions.", "apply schedule versionServiceEndpoint"
    ),
    "_features/volumes/growth.py": below("extensions.volumeGrowth.", "thresholdPercent step max"),
    "_features/volumes/expansion.py": {"enableVolumeExpansion"},
    "_features/backups/manifests/storage.py": below(
        "Restore:containerOptions.args.", "xbcloud xbstream xtrabackup"
    )
    | below(f"{SOURCE}azure.", "credentialsSecret endpointUrl storageClass")
    | below(SOURCE, "s3.caBundle s3.credentialsSecret verifyTLS")
    | below(BINLOGS, "s3.caBundle s3.credentialsSecret azure.credentialsSecret")
    | {"Restore:containerOptions.env"},
    "_features/binlogs/manifests/collector.py": below(f"{BINLOGS}s3.", "bucket endpointUrl region")
    | below(f"{BINLOGS}azure.", "blockSize concurrency container endpointUrl storageClass")
    | {"backup.pitr.storageName"},
    "_features/backups/manifests/download.py": below(f"{SOURCE}s3.", "endpointUrl region"),
    "_engine/render.py": {"Backup:pxcCluster"},
    "_core/manifests/services.py": {"ignoreAnnotations", "ignoreLabels"},
    "_engine/order.py": below("extensions.strategies.", "configMaps users"),
    "_engine/runner.py": {"extensions.suspend"},
    "_features/backups/decisions/taking.py": below(
        "Backup:", "runningDeadlineSeconds startingDeadlineSeconds suspendedDeadlineSeconds"
    ),
    "_features/accounts/decisions/declared_users.py": below(
        "users.0.", "name hosts dbs grants withGrantOption"
    ),
    "_features/restore/decisions/request.py": below(
        "Restore:", "backupName resources pitr.date pitr.gtid pitr.type"
    )
    | below(SOURCE, "azure.container destination storageName storage_type")
    | below(BINLOGS, "storageName storage_type verifyTLS"),
    # These lift a check, or are refused unless they repeat another field.
    "_spec/cluster_rules.py": below("unsafeFlags.", "tls pxcSize proxySize")
    | {"pmm.runtimeClassName", "logcollector.runtimeClassName"},
    "_spec/pod_rules.py": below("pxc.", SECRET_NAMES)
    | below("haproxy.", SECRET_NAMES)
    | below("proxysql.", SECRET_NAMES),
    "_spec/storage_rules.py": below("backup.storages.*.volume.", "emptyDir hostPath"),
}

# A backup's status may be pasted into a restore whole. These parts of it only tell its history.
HISTORY = (
    f"completed conditions error image lastscheduled latestRestorableTime pvc state {SECRET_NAMES}"
)
ONLY_DESCRIPTIVE = (
    below("Restore:backupSource.", HISTORY)
    | below("Restore:pitr.backupSource.", HISTORY)
    # The destination names the bucket, nothing is uploaded, and binlogs have no one destination.
    | below(SOURCE, "s3.bucket azure.blockSize azure.concurrency")
    | {f"{BINLOGS}destination"}
    # `count` is its only value.
    | {"backup.schedule.0.retention.type"}
)
