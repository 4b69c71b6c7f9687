"""To accept a changed snapshot, run playbooks/render.yml from NAME.cr.yaml to NAME.snapshot."""

import copy
from pathlib import Path

import pytest
import yaml
from ansible_collections.pxc.k8s.plugins.module_utils._base.errors import PxcError
from ansible_collections.pxc.k8s.plugins.module_utils._base.objects import describe
from ansible_collections.pxc.k8s.plugins.module_utils._engine.yaml_stream import yaml_stream
from hypothesis import given
from hypothesis import strategies as st

from tests.support.kube_objects import secret
from tests.support.rendering import objects_with, rendered
from tests.support.resources import CLAIM, cluster_resource, resource_of

SNAPSHOTS = Path(__file__).with_name("snapshots")
STORAGE = {"backup.storages.disk": {"type": "filesystem", "volume": CLAIM}}


def kinds_of(*documents, **options):
    return {obj["kind"] for obj in rendered(*documents, namespace="shop", **options)}


@pytest.mark.parametrize("name", ["haproxy", "proxysql"])
def test_snapshot(name):
    stream = yaml_stream(rendered(SNAPSHOTS / f"{name}.cr.yaml"))
    assert stream == (SNAPSHOTS / f"{name}.snapshot").read_text()


def test_no_secret_is_in_the_stream():
    secrets = [secret(name, root="hunter2") for name in ("db-secrets", "db-ssl", "db-pxc")]
    objects = objects_with({}, *secrets)
    assert not [name for name in objects if name.startswith("Secret")]
    assert "hunter2" not in yaml_stream(list(objects.values()))


def test_a_secret_of_another_namespace_does_not_count():
    elsewhere = secret("db-pxc", key="value")
    assert rendered(cluster_resource(), elsewhere) == rendered(cluster_resource())


def test_cert_manager_is_asked_only_for_certificates_that_are_missing():
    issued = {"Issuer", "Certificate"}
    own = [secret(name, **{"tls.crt": "x"}) for name in ("db-ssl", "db-ssl-internal")]
    assert issued <= kinds_of(cluster_resource(), cert_manager=True)
    assert not issued & kinds_of(cluster_resource())
    assert not issued & kinds_of(cluster_resource(), *own, cert_manager=True)


def test_a_backup_gives_its_claim_and_job():
    backup = resource_of("Backup", {"pxcCluster": "db", "storageName": "disk"}, name="nightly")
    added = kinds_of(cluster_resource(STORAGE), backup) - kinds_of(cluster_resource(STORAGE))
    assert added == {"PersistentVolumeClaim", "Job"}


def test_a_backup_of_another_cluster_is_refused():
    backup = resource_of("Backup", {"pxcCluster": "other", "storageName": "disk"}, name="nightly")
    with pytest.raises(PxcError, match=r"nightly: spec\.pxcCluster names other"):
        rendered(cluster_resource(STORAGE), backup)


def test_a_paused_cluster_has_no_pods():
    objects = objects_with({"pause": True}).values()
    assert [obj["spec"]["replicas"] for obj in objects if obj["kind"] == "StatefulSet"] == [0, 0]


def test_an_ignored_component_is_left_out():
    objects = objects_with({"extensions.strategies.haproxy": "ignore"})
    assert [name for name in objects_with() if "haproxy" not in name] == list(objects)


def test_clusters_do_not_affect_each_other():
    first = cluster_resource({"pxc.hookScript": "true", "haproxy.labels": {"team": "a"}})
    second = copy.deepcopy(cluster_resource())
    second["metadata"]["name"] = "other"
    alone = copy.deepcopy(rendered(second))
    both = rendered(first, second)
    assert both[-len(alone) :] == alone
    assert len(set(map(describe, both))) == len(both)


@given(st.text())
def test_any_text_survives_the_stream(text):
    objects = [{"data": {text: text}}]
    assert list(yaml.safe_load_all(yaml_stream(objects))) == objects


@pytest.mark.parametrize("text", ["y", "N", "on", "1e3", "0o7", "08", "1_0", "null", "1.10"])
def test_text_that_kubernetes_would_read_as_another_type_is_quoted(text):
    assert yaml_stream([{"key": text}]) == f"---\nkey: '{text}'\n"
