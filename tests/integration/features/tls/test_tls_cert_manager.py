import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base import kinds
from ansible_collections.pxc.k8s.plugins.module_utils._core.context import Pass
from ansible_collections.pxc.k8s.plugins.module_utils._features.tls import steps
from ansible_collections.pxc.k8s.plugins.module_utils._features.tls.manifests import (
    cert_manager_objects,
)

from tests.support.cert_manager import CertManager, installed_crds, webhook
from tests.support.certificates import certify, secret_of
from tests.support.podless import Podless, reasons
from tests.support.tls_members import Members


@pytest.fixture(scope="module", autouse=True)
def crds(kubeconfig):
    with installed_crds():
        yield


@pytest.fixture
def db(namespace):
    return Podless(namespace)


@pytest.fixture
def manager(db):
    """Has issued a first set of certificates."""
    db.remember(certificateIssuer="cert-manager")
    manager = CertManager(db)
    db.run("tls")
    manager.sync()
    db.run("tls")
    return manager


def issuer(db, name, *, self_signed=False):
    db.put(secret_of(name, certify(f"CN={name}", days=3650)))
    spec = {"selfSigned": {}} if self_signed else {"ca": {"secretName": name}}
    kind = {"apiVersion": "cert-manager.io/v1", "kind": "Issuer"}
    db.put(kind | {"metadata": {"name": name}, "spec": spec})
    return {"issuerConf": {"name": name, "kind": "Issuer"}}


def assert_at_rest(db):
    for name in ("db-ssl", "db-ssl-internal"):
        assert db.get(kinds.CERTIFICATE, name)["spec"]["secretName"] == name
        assert db.get(kinds.SECRET, f"{name}-next") is None
        assert len(db.credentials(name).trusted) == 1
    assert db.recall("caRotation") is None


def test_crds_alone_do_not_count_and_the_choice_stays(db):
    db.run("tls")
    assert db.recall("certificateIssuer") == "self"
    with webhook(db.namespace):
        for name in db.versions(kinds.SECRET):
            db.client.delete(db.get(kinds.SECRET, name))
        db.run("tls")
    assert not db.versions(kinds.CERTIFICATE)
    assert db.credentials().trusted


def test_a_slow_or_failing_cert_manager_is_waited_for_and_never_replaced(db):
    manager = CertManager(db)
    with webhook(db.namespace):
        db.run("tls")
    assert set(reasons(db.run("tls").waiting)) == {"CertificatePending"}
    manager.report("db-ssl", type="Issuing", status="False", reason="Failed", message="no quota")
    assert "no quota" in db.run("tls").blocked[0].message
    assert not db.versions(kinds.SECRET)
    assert not steps.is_issued(db.plan("tls"))
    manager.sync()
    db.run("tls")
    assert db.run("tls").settled
    assert steps.is_issued(db.plan("tls"))


def test_an_unclear_answer_chooses_nothing(db):
    with webhook(db.namespace, "the webhook is down"):
        assert "the webhook is down" in db.run("tls").blocked[0].message
    assert not db.versions(kinds.SECRET)
    assert db.recall("certificateIssuer") is None


def test_new_names_take_one_round(db, manager, monkeypatch):
    members = Members(db, monkeypatch)
    db.edit(tls={"SANs": ["db.example.test"]})
    members.settle(manager.sync)
    assert members.rolls == 1
    assert "db.example.test" in db.credentials().names


@pytest.mark.parametrize(
    "cause", ["request", "old authority", "renewed authority", "other issuer", "self-signed leaves"]
)
def test_the_authority_is_replaced_in_three_rounds(db, manager, monkeypatch, cause):
    if cause == "old authority":
        manager.issue("db-ca-cert", age=1040)
        for name in ("db-ssl", "db-ssl-internal"):
            manager.issue(name)
            db.client.delete(db.get(kinds.SECRET, f"{name}-kept"))
    before, members = db.credentials(), Members(db, monkeypatch)
    if cause == "request":
        db.edit(extensions={"caRotation": "2027-01"})
    elif cause == "renewed authority":
        manager.issue("db-ca-cert")
    elif cause != "old authority":
        db.edit(tls=issuer(db, "corporate", self_signed=cause == "self-signed leaves"))
    members.settle(manager.sync)
    assert members.rolls == 3
    assert not db.credentials().is_issued_by(before.trusted)
    assert_at_rest(db)
    # As after a teardown, when the resource comes back without its status.
    db.remember(caRotationServed=None, certificateIssuer=None)
    db.run("tls")
    assert_at_rest(db)


@pytest.mark.parametrize("deleted", [False, True])
def test_a_secret_that_members_would_refuse_is_put_back_first(db, manager, monkeypatch, deleted):
    db.edit(tls=issuer(db, "corporate"))
    for _ in range(4):
        db.run("tls")
        manager.sync()
    members = Members(db, monkeypatch)
    members.settle(manager.sync)
    issuer(db, "corporate")
    manager.issue("db-ssl-internal")
    assert not db.credentials().can_talk_to(members.loaded)
    if deleted:
        db.client.delete(db.get(kinds.SECRET, "db-ssl-internal"))
    db.run("tls")
    assert db.credentials() == members.loaded
    members.settle(manager.sync)
    assert db.credentials().trusted == db.credentials("corporate").trusted
    assert_at_rest(db)


def test_naming_an_issuer_moves_a_self_issued_cluster_over(db, monkeypatch):
    db.run("tls")
    members = Members(db, monkeypatch)
    db.edit(tls=issuer(db, "corporate"))
    members.settle(CertManager(db).sync)
    assert members.rolls == 3
    assert db.credentials().trusted == db.credentials("corporate").trusted
    assert_at_rest(db)


@pytest.mark.parametrize("version", ["1.14.0", "1.19.0"])
def test_perconas_objects_are_adopted_unchanged_and_can_be_deleted(namespace, monkeypatch, version):
    db = Podless(namespace, crVersion=version)
    manager = CertManager(db)
    for obj in cert_manager_objects(db.cluster):
        db.put(obj)
    manager.sync()
    db.edit(tls={"SANs": ["ignored-by-percona.example.test"]})
    before, members = db.versions(kinds.CERTIFICATE), Members(db, monkeypatch)
    members.settle(manager.sync)
    assert (members.rolls, db.versions(kinds.CERTIFICATE)) == (0, before)
    issuer(db, "corporate")
    steps.delete_certificates(Pass(db.client, db.resource, db.cluster, dry=False))
    assert not db.versions(kinds.CERTIFICATE)
    assert list(db.versions(kinds.ISSUER)) == list(db.versions(kinds.SECRET)) == ["corporate"]
