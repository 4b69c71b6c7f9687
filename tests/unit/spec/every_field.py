"""Resources with all features on, and other values to put into their fields."""

from tests.support.resources import CLAIM, cluster_resource, resource_of, with_fields

BALANCED = {"type": "LoadBalancer"}
EXTRA_CLAIMS = [{"name": "extra", "claimName": "extra", "mountPath": "/extra"}]
STORAGES = {
    "s3": {"type": "s3", "s3": {"bucket": "b", "credentialsSecret": "keys"}},
    "azure": {"type": "azure", "azure": {"container": "c", "credentialsSecret": "keys"}},
    "filesystem": {"type": "filesystem", "volume": CLAIM},
}
EVERYTHING = cluster_resource(
    {
        "pxc.expose": BALANCED | {"enabled": True},
        "pxc.extraPVCs": EXTRA_CLAIMS,
        "haproxy.extraPVCs": EXTRA_CLAIMS,
        "haproxy.exposePrimary": BALANCED,
        "haproxy.exposeReplicas": BALANCED | {"enabled": True},
        "proxysql": {"size": 2, "volumeSpec": CLAIM, "extraPVCs": EXTRA_CLAIMS, "expose": BALANCED},
        "pmm": {"enabled": True, "serverHost": "pmm"},
        "logcollector.enabled": True,
        "backup.storages.store": STORAGES["s3"],
        "backup.schedule": [{"name": "daily", "schedule": "@daily", "storageName": "store"}],
        "backup.pitr": {"enabled": True, "storageName": "store"},
        "extensions.drills.schedule": "@weekly",
        "extensions.monitoring": {"enabled": True, "toolbox": {"enabled": True}},
    }
)
PROXYSQL = {"haproxy.enabled": False, "proxysql.enabled": True}
SCRATCH = {"emptyDir": {}}
CLUSTERS = {
    "haproxy": EVERYTHING,
    "proxysql": with_fields(
        EVERYTHING,
        PROXYSQL
        | {
            "proxysql.scheduler.enabled": True,
            "backup.storages.store": STORAGES["azure"],
            "tls.issuerConf.name": "issuer",
        },
    ),
    "volume": with_fields(
        EVERYTHING,
        {
            "backup.storages": {
                "store": STORAGES["filesystem"] | {"s3": {"bucket": "b"}},
                "other": STORAGES["s3"],
            },
            "backup.pitr.storageName": "other",
            "haproxy.exposePrimary": {},
            "haproxy.exposeReplicas": {"enabled": True},
            "unsafeFlags.tls": True,
        },
    ),
    "scratch": with_fields(
        EVERYTHING,
        PROXYSQL
        | {"pxc.volumeSpec": SCRATCH, "proxysql.volumeSpec": SCRATCH, "proxysql.expose": {}},
    ),
}
BACKUP = resource_of("Backup", {"pxcCluster": "db", "storageName": "store"}, name="nightly")
SECRETS = [
    {
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": {"name": "db-secrets", "namespace": "shop"},
        "stringData": {"pmmserver": "of PMM 2"},
    }
]

ANYWHERE = {"nodeSelectorTerms": [{"matchExpressions": [{"key": "a", "operator": "Exists"}]}]}
SAMPLES = {
    "Affinity": {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": ANYWHERE}},
    "Container": {"name": "other", "image": "other"},
    "EmptyDirVolumeSource": {"medium": "Memory"},
    "EnvVar": {"name": "OTHER", "value": "1"},
    "HostPathVolumeSource": {"path": "/other"},
    "Lifecycle": {"preStop": {"exec": {"command": ["true"]}}},
    "LocalObjectReference": {"name": "other"},
    "PersistentVolumeClaim": {
        "metadata": {"name": "other"},
        "spec": CLAIM["persistentVolumeClaim"],
    },
    "PersistentVolumeClaimSpec": {"resources": {"requests": {"storage": "7Gi"}}},
    "PodSecurityContext": {"fsGroup": 7},
    "Probe": {"periodSeconds": 77},
    "ResourceRequirements": {"requests": {"cpu": "77m"}},
    "SecretKeySelector": {"name": "other", "key": "ca.crt"},
    "SecurityContext": {"runAsUser": 7},
    "Toleration": {"key": "other"},
    "TopologySpreadConstraint": {"maxSkew": 7},
    "Volume": {"name": "other", "emptyDir": {}},
    "annotations": {"other": "1"},
    "labels": {"other": "1"},
    "CIDR": "192.0.2.0/24",
    "IP address": "192.0.2.1",
    "cron schedule": "7 7 * * *",
    "duration": "7777h",
    "integer or percentage": "7%",
    "path": "/other",
    "quantity": "7Gi",
    "version": "1.19.1",
}
BY_KIND = {"boolean": [True, False], "integer": [5, 7777], "number": [7], "string": ["other"]}


def other_values(field):
    return _values(field.shape)


def _values(shape):
    sample = shape.embedded or (shape.format and shape.format.name)
    if sample in SAMPLES:
        return [SAMPLES[sample]]
    if shape.kind == "array":
        return [[value] for value in _values(shape.item)]
    return shape.choices or BY_KIND[shape.kind]
