import json
from dataclasses import asdict

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base.errors import PxcError
from ansible_collections.pxc.k8s.plugins.module_utils._features.backups.manifests.setup import (
    BackupSetup,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.backups.manifests.storage import (
    parse_destination,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.backups.manifests.templates import (
    backup_objects,
    backup_setup,
)
from ansible_collections.pxc.k8s.plugins.module_utils._spec.cluster import parse_cluster

from tests.support.backup_world import backup_resource, demo

CREATED = {"creationTimestamp": "2027-01-02T03:04:05Z", "uid": "0123abcd-0000"}
AZURE = {"type": "azure", "azure": {"container": "box/nightly/", "credentialsSecret": "az"}}


def objects(spec=None, **backup):
    return backup_objects(parse_cluster(demo(spec)), backup_resource(**backup | CREATED))


def pod_of(job):
    return job["spec"]["template"]["spec"]


def variables(job):
    return {entry["name"]: entry.get("value") for entry in pod_of(job)["containers"][0]["env"]}


@pytest.mark.parametrize(
    ("version", "name_length", "claim_suffix", "label", "script", "init_containers"),
    [
        ("1.14.0", 32, "", "backup-name", "/usr/bin", 0),
        ("1.15.0", 32, "", "backup-name", "/usr/bin", 1),
        ("1.16.0", 63, "", "percona.com/backup-name", "/usr/bin", 1),
        ("1.18.0", 63, "", "percona.com/backup-name", "/opt/percona/backup", 1),
        (
            "1.19.0",
            63,
            "-20270102030405-0123abcd",
            "percona.com/backup-name",
            "/opt/percona/backup",
            1,
        ),
    ],
)
def test_versions(version, name_length, claim_suffix, label, script, init_containers):
    claim, job = objects({"crVersion": version}, name="n" * 63, storage="pvc")
    name = ("xb-" + "n" * 63)[:name_length]
    assert (job["metadata"]["name"], claim["metadata"]["name"]) == (name, name + claim_suffix)
    assert job["spec"]["selector"]["matchLabels"][label] == "n" * 63
    pod = pod_of(job)
    assert pod["containers"][0]["command"] == ["bash", f"{script}/backup.sh"]
    assert len(pod.get("initContainers", [])) == init_containers
    volume = {"name": "xtrabackup", "persistentVolumeClaim": {"claimName": name + claim_suffix}}
    assert volume in pod["volumes"]


def test_a_prefix_goes_from_the_bucket_into_the_path():
    storages = {"s3": {"s3": {"bucket": "backups/a/b"}}, "azure": AZURE}
    name = "demo-2027-01-02-03:04:05-0123abcd-full"
    s3 = variables(*objects({"backup": {"storages": storages}}))
    assert (s3["S3_BUCKET"], s3["S3_BUCKET_PATH"]) == ("backups", f"a/b/{name}")
    azure = variables(*objects({"backup": {"storages": storages}}, storage="azure"))
    assert (azure["AZURE_CONTAINER_NAME"], azure["BACKUP_PATH"]) == ("box", f"nightly/{name}")


def test_a_backups_options_and_deadline_replace_the_storages():
    options = {"args": {"xbcloud": ["--a", "--b"]}, "env": [{"name": "VERIFY_TLS", "value": "x"}]}
    spec = {
        "backup": {"activeDeadlineSeconds": 9, "storages": {"s3": {"containerOptions": options}}}
    }
    (job,) = objects(spec)
    assert variables(job).items() >= {"XBCLOUD_EXTRA_ARGS": "--a --b", "VERIFY_TLS": "x"}.items()
    assert job["spec"]["activeDeadlineSeconds"] == 9
    own = {"containerOptions": {"args": {"xbstream": ["-v"]}}, "activeDeadlineSeconds": 5}
    backup = backup_resource(spec=own)
    (job,) = backup_objects(parse_cluster(demo(spec)), backup)
    assert variables(job)["XBSTREAM_EXTRA_ARGS"] == "-v"
    assert "XBCLOUD_EXTRA_ARGS" not in variables(job)
    assert job["spec"]["activeDeadlineSeconds"] == 5


def test_tls_options_pull_secrets_and_keyless_access():
    s3 = {"credentialsSecret": None, "caBundle": {"name": "ca", "key": "root.pem"}}
    storages = {"s3": {"verifyTLS": False, "s3": s3}}
    settings = {"imagePullSecrets": [{"name": "pull"}], "backoffLimit": 0, "storages": storages}
    (job,) = objects({"backup": settings})
    assert variables(job)["VERIFY_TLS"] == "false"
    assert "ACCESS_KEY_ID" not in variables(job)
    pod = pod_of(job)
    assert pod["volumes"][-1]["secret"]["items"] == [{"key": "root.pem", "path": "ca.crt"}]
    assert pod["containers"][0]["volumeMounts"][-1]["mountPath"] == "/etc/s3/certs"
    assert (pod["imagePullSecrets"], job["spec"]["backoffLimit"]) == ([{"name": "pull"}], 0)


def test_spread_constraints_select_the_jobs_own_pods():
    storages = {"s3": {"topologySpreadConstraints": [{"maxSkew": 2}]}}
    (job,) = objects({"backup": {"storages": storages}})
    assert pod_of(job)["topologySpreadConstraints"][0]["labelSelector"] == job["spec"]["selector"]


def test_the_setup_survives_json():
    setup = backup_setup(parse_cluster(demo({"backup": {"storages": {"azure": AZURE}}})))
    assert BackupSetup(**json.loads(json.dumps(asdict(setup)))) == setup


@pytest.mark.parametrize("text", ["s3://b/p/name", "azure://c/name", "pvc/claim"])
def test_destinations(text):
    assert str(parse_destination(text)) == text


@pytest.mark.parametrize("text", ["", "b/name", "s3://b", "s3:///name", "pvc/", "pvc/a/b"])
def test_what_is_no_destination(text):
    with pytest.raises(PxcError, match="destination"):
        parse_destination(text)
