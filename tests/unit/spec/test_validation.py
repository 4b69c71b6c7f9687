import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._spec.backup import parse_backup
from ansible_collections.pxc.k8s.plugins.module_utils._spec.cluster import parse_cluster
from ansible_collections.pxc.k8s.plugins.module_utils._spec.problems import SpecError
from ansible_collections.pxc.k8s.plugins.module_utils._spec.restore import parse_restore
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.resources import CLAIM, cluster_resource, cluster_with, resource_of
from tests.support.schema import fields_below

S3 = {"type": "s3", "s3": {"bucket": "b"}}
DAILY = {"name": "daily", "schedule": "0 0 * * *", "storageName": "store"}
EXTRA = {"name": "a", "claimName": "a", "mountPath": "/a"}
SOURCE = {"name": "c", "isSource": True}
REPLICA = {"name": "d", "sourcesList": [{"host": "h"}]}
PROXYSQL = {"enabled": True, "size": 2, "volumeSpec": CLAIM}


def problems_of(resource, parse=parse_cluster):
    with pytest.raises(SpecError) as refusal:
        parse(resource)
    return {problem.path: problem.message for problem in refusal.value.problems}


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("crVersion", "1.20.0", "newer than this release"),
        ("crVersion", "1.13.0", "older than 1.14.0"),
        ("crVersion", "latest", "must be a version"),
        ("secretName", "x", "did you mean secretsName?"),
        ("pause", "true", "true or false"),
        ("pxc.size", "3", "whole number"),
        ("pxc.size", True, "whole number"),
        ("pxc.size", 4, "must be 3 or 5"),
        ("pxc.gracePeriod", -1, "at least 0"),
        ("pxc.imagePullPolicy", "always", "'Always'"),
        ("pxc.envVarsSecret", "My_Secret", "Kubernetes name"),
        ("pxc.labels", {"team": "a b"}, "the value of 'team'"),
        ("pxc.annotations", {"a b": ""}, "the key 'a b'"),
        ("pxc.annotations.scrape", True, "put it in quotes"),
        ("pxc.resources.requets", {}, "did you mean requests?"),
        ("pxc.resources.limits.memory", "1GB", "quantity"),
        ("pxc.resources.limits.memory", "512m", "at least 12Mi"),
        ("pxc.resources.limits.memroy", "1G", "did you mean memory?"),
        ("pxc.affinity.antiAffinityTopologyKey", "rack", "'none'"),
        ("pxc.affinity.advanced.nodeAffinty", {}, "did you mean nodeAffinity?"),
        ("pxc.volumeSpec", {}, "needs one of"),
        ("pxc.volumeSpec.persistentVolumeClaim.accessModes", ["RWO"], "ReadWriteOnce"),
        ("pxc.readinessProbes.exec", {"command": ["true"]}, "image's own check"),
        ("pxc.livenessProbes.successThreshold", 2, "must be 1"),
        ("pxc.podDisruptionBudget", {"minAvailable": 1, "maxUnavailable": 1}, "not both"),
        ("pxc.podDisruptionBudget.minAvailable", "2", "percentage"),
        ("pxc.configuration", "{{containerMemoryLimit}}", "needs resources.limits.memory"),
        ("pxc.configuration", "{% if x %}", "template tags"),
        ("pxc.sslSecretName", "other", "set spec.sslSecretName"),
        ("pxc.enabled", False, "spec.pause"),
        ("pxc.forceUnsafeBootstrap", True, "spec.extensions.recovery"),
        ("haproxy.size", 1, "unsafeFlags.proxySize"),
        ("haproxy.serviceAnnotations", {"a": "b"}, "move it to exposePrimary.annotations"),
        ("haproxy.replicasServiceEnabled", False, "move it to exposeReplicas.enabled"),
        ("haproxy.exposePrimary.loadBalancerClass", "x", "needs type LoadBalancer"),
        ("haproxy.exposePrimary.loadBalancerIP", "host", "IPv4 or IPv6"),
        ("tls.enabled", False, "unsafeFlags.tls"),
        ("tls.certValidityDuration", "90d", "such as 2160h"),
        ("tls.certValidityDuration", "59m", "at least 1h"),
        ("tls.caValidityDuration", "730h", "longer than 730h"),
        ("tls.caValidityDuration", "731h", "at least certValidityDuration"),
        ("passwordGenerationOptions.maxLength", 10, "at least minLength"),
        ("upgradeOptions.schedule", "0 25 * * *", "bad hour"),
        ("enableCRValidationWebhook", True, "no webhook"),
        ("extensions.strategies.configmaps", "init", "did you mean configMaps?"),
        ("extensions.recovery.bootstrapFrom", "other-pxc-0", "such as db-pxc-0"),
    ],
)
def test_one_bad_field_is_one_problem(path, value, message):
    problems = problems_of(cluster_resource({path: value}))
    assert list(problems) == [f"spec.{path}"]
    assert message in problems[f"spec.{path}"]


@pytest.mark.parametrize(
    ("fields", "path"),
    [
        ({"proxysql": PROXYSQL}, "proxysql.enabled"),
        ({"haproxy.enabled": False, "updateStrategy": "SmartUpdate"}, "updateStrategy"),
        ({"pmm.enabled": True}, "pmm.serverHost"),
        (
            {"logcollector": {"enabled": True, "runtimeClassName": "x"}},
            "logcollector.runtimeClassName",
        ),
        ({"users": [{"name": "a"}, {"name": "a"}]}, "users[1].name"),
        ({"users": [{"dbs": ["a"]}]}, "users[0].name"),
        ({"pxc.sidecars": [{"name": "a"}]}, "pxc.sidecars[0].image"),
        ({"pxc.sidecars": [{"image": "a"}]}, "pxc.sidecars[0].name"),
        ({"pxc.sidecarPVCs": [{"spec": {}}]}, "pxc.sidecarPVCs[0].metadata.name"),
        (
            {"pxc.extraPVCs": [EXTRA, EXTRA | {"name": "b", "claimName": "b"}]},
            "pxc.extraPVCs[1].mountPath",
        ),
        (
            {"pxc.resources": {"requests": {"cpu": 2}, "limits": {"cpu": 1}}},
            "pxc.resources.requests.cpu",
        ),
        ({"pxc.replicationChannels": [SOURCE, REPLICA]}, "pxc.replicationChannels[1].isSource"),
        (
            {"pxc.replicationChannels": [REPLICA, REPLICA | {"name": "D"}]},
            "pxc.replicationChannels[1].name",
        ),
        ({"pxc.replicationChannels": [{"name": "c"}]}, "pxc.replicationChannels[0].sourcesList"),
        (
            {"pxc.replicationChannels": [REPLICA | {"configuration": {"ssl": True}}]},
            "pxc.replicationChannels[0].configuration.ca",
        ),
        ({"backup.schedule": [DAILY]}, "backup.schedule[0].storageName"),
        (
            {"backup.schedule": [DAILY, DAILY], "backup.storages.store": S3},
            "backup.schedule[1].name",
        ),
        (
            {"backup.schedule": [DAILY], "backup.storages.store": {"type": "S3"}},
            "backup.storages.store.type",
        ),
        ({"backup.storages.store": {"type": "s3"}}, "backup.storages.store.s3.bucket"),
        ({"backup.storages.store": S3 | {"verifyTls": False}}, "backup.storages.store.verifyTls"),
        (
            {"backup.storages.store": {"type": "filesystem", "volume": {"emptyDir": {}}}},
            "backup.storages.store.volume",
        ),
        ({"backup.pitr.enabled": True}, "backup.pitr.storageName"),
        ({"pxc.size": 1, "unsafeFlags.pxcSize": "true"}, "unsafeFlags.pxcSize"),
        ({"crVersion": "1.18.0", "pxc.extraPVCs": [EXTRA]}, "pxc.extraPVCs"),
        (
            {"crVersion": "1.14.0", "haproxy.exposeReplicas.onlyReaders": True},
            "haproxy.exposeReplicas.onlyReaders",
        ),
        ({"pxc": None}, "pxc"),
    ],
)
def test_rules_name_the_field(fields, path):
    assert list(problems_of(cluster_resource(fields))) == [f"spec.{path}"]


def test_all_problems_come_at_once():
    fields = {"pxc.size": 2, "haproxy.imag": "x", "users": [{}], "pxc.tolerations": [{"ky": "a"}]}
    resource = cluster_resource(fields) | {"backup": {}}
    resource["metadata"] |= {"name": "x" * 23, "lables": {}}
    assert set(problems_of(resource)) == {
        "backup",
        "metadata.name",
        "metadata.lables",
        "spec.pxc.size",
        "spec.haproxy.imag",
        "spec.users[0].name",
        "spec.pxc.tolerations[0].ky",
    }


@pytest.mark.parametrize("path", ["pxc", "pxc.resources"])
def test_a_flood_of_problems_is_cut_short(path):
    with pytest.raises(SpecError) as refusal:
        cluster_with({f"{path}.field{number}": 1 for number in range(30_000)})
    assert str(refusal.value).endswith("- and more")
    assert len(refusal.value.problems) < 200


def test_what_perconas_operator_wrote_back_is_accepted():
    written_back = {
        "crVersion": "1.14.0",
        "enableCRValidationWebhook": False,
        "backup.runningDeadlineSeconds": 1200,
        "pxc.sidecarResources": {},
        "pxc.sslSecretName": "db-ssl",
        "proxysql.readinessProbes": {},
        "proxysql.scheduler.maxConnections": 1000,
        "haproxy.exposePrimary": {"enabled": True, "type": ""},
    }
    assert cluster_with(written_back) == cluster_with({"crVersion": "1.14.0"})


def test_problems_quote_no_value_of_an_environment():
    sidecar = {"name": "a", "image": "a", "env": [{"name": "A", "value": ["hunter2"]}]}
    with pytest.raises(SpecError, match=r"env\[0\]\.value") as refusal:
        cluster_with({"pxc.sidecars": [sidecar], "users": [{"name": "a", "password": "hunter2"}]})
    assert "hunter2" not in str(refusal.value)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(
            st.sampled_from(["name", "type", "limits", "spec", ""]), inner, max_size=2
        )
    ),
    max_leaves=4,
)
PLAIN_PATHS = [path for path in fields_below() if not {"0", "*"} & set(path.split("."))]


@settings(max_examples=200)
@given(st.sampled_from(PLAIN_PATHS), JSON)
def test_any_value_is_accepted_or_refused_with_a_path(path, value):
    try:
        assert cluster_with({path: value}).name == "db"
    except SpecError as refusal:
        assert refusal.problems
        assert all(problem.path.startswith("spec") for problem in refusal.problems)


@pytest.mark.parametrize(
    ("key", "value"),
    [("spec", "x"), ("spec", [1]), ("metadata", "x"), ("apiVersion", "pxc.percona.com/v1-11-0")],
)
def test_a_bad_root(key, value):
    assert key in problems_of(cluster_resource() | {key: value})


def test_backup():
    backup = resource_of("Backup", {"pxcCluster": "db", "storageName": "s3"})
    assert parse_backup(backup).spec.storage_name == "s3"
    backup = resource_of("Backup", {"pxcCluster": "db"}) | {"schedulerName": "x"}
    assert set(problems_of(backup, parse_backup)) == {"schedulerName", "spec.storageName"}


@pytest.mark.parametrize(
    ("spec", "path"),
    [
        ({}, "backupName"),
        ({"backupName": "a", "backupSource": {"destination": "pvc/a"}}, "backupSource"),
        ({"backupSource": {"storageName": "a"}}, "backupSource.destination"),
        ({"backupName": "a", "pitr": {"type": "date"}}, "pitr.date"),
        ({"backupName": "a", "pitr": {"type": "date", "date": "noon"}}, "pitr.date"),
        ({"backupName": "a", "pitr": {"type": "latest", "gtid": "a:1"}}, "pitr.gtid"),
        ({"backupName": "a", "pitr": {"type": "latest", "backupSource": {}}}, "pitr.backupSource"),
    ],
)
def test_restore(spec, path):
    restore = resource_of("Restore", {"pxcCluster": "db"} | spec)
    assert list(problems_of(restore, parse_restore)) == [f"spec.{path}"]
