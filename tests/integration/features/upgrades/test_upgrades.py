import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base import kinds
from ansible_collections.pxc.k8s.plugins.module_utils._features.upgrades import steps

from tests.support.podless import Podless, reasons
from tests.support.version_service import version_service

OTHERS = {"backup": "8.4.0-6.1", "haproxy": "2.8.17"}
LONG_AGO = {"time": "2020-01-01T00:00:00Z"}


@pytest.fixture
def service():
    with version_service() as server:
        server.offer(pxc="8.0.41-32.1", **OTHERS)
        yield server


@pytest.fixture
def db(kubeconfig, namespace, service):
    options = {
        "apply": "recommended",
        "schedule": "0 4 1 1 *",
        "versionServiceEndpoint": service.url,
    }
    db = Podless(namespace, upgradeOptions=options)
    db.run("users")
    db.run("tls")
    return db


def running_image(db):
    pod = db.get(kinds.STATEFUL_SET, "db-pxc")["spec"]["template"]["spec"]
    return next(entry["image"] for entry in pod["containers"] if entry["name"] == "pxc")


def pretend_serving(monkeypatch):
    monkeypatch.setattr(steps, "is_serving", lambda ctx: True)
    monkeypatch.setattr(steps, "is_rolled_out", lambda ctx, component: True)


@pytest.mark.parametrize("apply", ["disabled", "Never", None])
def test_nothing_is_asked_unless_it_is_turned_on(db, service, apply):
    db.edit(upgradeOptions={"apply": apply})
    db.run("pxc")
    assert running_image(db) == "example.test/pxc:8.0.36-28.1"
    assert not service.requests


def test_a_new_cluster_starts_on_the_chosen_images_and_the_spec_is_not_written(db, service):
    db.run("pxc")
    assert running_image(db) == "example.test/pxc:8.0.41-32.1"
    assert set(db.recall("images")) == {"pxc", "haproxy", "backup"}
    assert db.client.reread(db.resource)["spec"] == db.resource["spec"]
    assert set(service.requests) == {
        "/versions/v1/pxc-operator/1.19.0/recommended?databaseVersion=8.0.36-28.1"
    }


def test_it_asks_again_on_schedule_and_only_while_serving(db, service, monkeypatch):
    db.run("pxc")
    service.offer(pxc="8.0.42-33.1", **OTHERS)
    service.requests.clear()
    with monkeypatch.context() as patch:
        pretend_serving(patch)
        assert db.run("pxc").wake_at
    db.remember(versionCheck=LONG_AGO)
    db.run("pxc")
    assert not service.requests
    pretend_serving(monkeypatch)
    db.run("pxc")
    assert running_image(db) == "example.test/pxc:8.0.42-33.1"


def test_a_lost_status_brings_no_upgrade_forward(db, service, monkeypatch):
    db.run("pxc")
    service.offer(pxc="8.0.42-33.1", **OTHERS)
    db.client.patch(db.resource, {"status": {"extensions": None}}, subresource="status")
    pretend_serving(monkeypatch)
    db.run("pxc")
    assert running_image(db) == "example.test/pxc:8.0.41-32.1"


@pytest.mark.parametrize("trouble", ["downgrade", "empty", "error"])
def test_trouble_is_a_warning_and_changes_no_image(db, service, monkeypatch, trouble):
    db.run("pxc")
    service.offer(**OTHERS, pxc="8.0.39-30.1" if trouble == "downgrade" else "")
    service.status = 503 if trouble == "error" else 200
    db.remember(versionCheck=LONG_AGO)
    pretend_serving(monkeypatch)
    report = db.run("pxc")
    assert "VersionService" in reasons(report.warnings)
    assert not report.blocked
    assert running_image(db) == "example.test/pxc:8.0.41-32.1"


def test_turning_it_off_keeps_the_image_until_the_spec_names_another(db):
    db.run("pxc")
    db.edit(upgradeOptions={"apply": "disabled"})
    assert "ImageNotInSpec" in reasons(db.run("pxc").warnings)
    assert running_image(db) == "example.test/pxc:8.0.41-32.1"
    db.edit(pxc={"image": "example.test/pxc:custom"})
    db.run("pxc")
    assert running_image(db) == "example.test/pxc:custom"
