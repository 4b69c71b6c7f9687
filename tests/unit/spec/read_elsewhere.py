"""The fields that `render` does not show, by the file in plugins/module_utils that reads them."""


def below(parent, names):
    return {f"{parent}{name}" for name in names.split()}


CHANNEL = "pxc.replicationChannels.0."
SOURCE, BINLOGS = "Restore:backupSource.", "Restore:pitr.backupSource."
SECRET_NAMES = "sslSecretName sslInternalSecretName vaultSecretName"

READ_ELSEWHERE = {
    "procedures/maintenance.py": below(
        "extensions.maintenanceWindows.0.", "schedule duration timeZone"
    ),
    "components/history_keeping.py": below("extensions.recovery.", "acceptDataLoss bootstrapFrom"),
    "components/recovery.py": {"pxc.autoRecovery"},
    "components/replication.py": below(CHANNEL, "name isSource")
    | below(f"{CHANNEL}sourcesList.0.", "host port weight")
    | below(f"{CHANNEL}configuration.", "ca ssl sslSkipVerify sourceConnectRetry sourceRetryCount"),
    "components/restore_requests.py": {"Restore:pxcCluster"},
    "components/restore_switch.py": {"extensions.restore.startTimeout"},
    "components/tls.py": {"extensions.caRotation"},
    "components/users_declared.py": below("users.0.passwordSecretRef.", "name key"),
    "components/users_secrets.py": below(
        "passwordGenerationOptions.", "minLength maxLength symbols"
    ),
    "components/versions.py": below("upgradeOptions.", "apply schedule versionServiceEndpoint"),
    "components/volume_growth.py": below("extensions.volumeGrowth.", "thresholdPercent step max"),
    "components/volumes.py": {"enableVolumeExpansion"},
    "manifests/backup_storage.py": below(
        "Restore:containerOptions.args.", "xbcloud xbstream xtrabackup"
    )
    | below(f"{SOURCE}azure.", "credentialsSecret endpointUrl storageClass")
    | below(SOURCE, "s3.caBundle s3.credentialsSecret verifyTLS")
    | below(BINLOGS, "s3.caBundle s3.credentialsSecret azure.credentialsSecret")
    | {"Restore:containerOptions.env"},
    "manifests/pitr.py": below(f"{BINLOGS}s3.", "bucket endpointUrl region")
    | below(f"{BINLOGS}azure.", "blockSize concurrency container endpointUrl storageClass")
    | {"backup.pitr.storageName"},
    "manifests/staging.py": below(f"{SOURCE}s3.", "endpointUrl region"),
    "manifests/render.py": {"Backup:pxcCluster"},
    "manifests/services.py": {"ignoreAnnotations", "ignoreLabels"},
    "passes/order.py": below("extensions.strategies.", "configMaps users"),
    "passes/runner.py": {"extensions.suspend"},
    "procedures/backup.py": below(
        "Backup:", "runningDeadlineSeconds startingDeadlineSeconds suspendedDeadlineSeconds"
    ),
    "procedures/declared_users.py": below("users.0.", "name hosts dbs grants withGrantOption"),
    "procedures/restore_request.py": below(
        "Restore:", "backupName resources pitr.date pitr.gtid pitr.type"
    )
    | below(SOURCE, "azure.container destination storageName storage_type")
    | below(BINLOGS, "storageName storage_type verifyTLS"),
    # These lift a check, or are refused unless they repeat another field.
    "spec/cluster_rules.py": below("unsafeFlags.", "tls pxcSize proxySize")
    | {"pmm.runtimeClassName", "logcollector.runtimeClassName"},
    "spec/pod_rules.py": below("pxc.", SECRET_NAMES)
    | below("haproxy.", SECRET_NAMES)
    | below("proxysql.", SECRET_NAMES),
    "spec/storage_rules.py": below("backup.storages.*.volume.", "emptyDir hostPath"),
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
