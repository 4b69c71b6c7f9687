from datetime import UTC, datetime, timedelta

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base import kinds
from ansible_collections.pxc.k8s.plugins.module_utils._base.objects import timestamp
from ansible_collections.pxc.k8s.plugins.module_utils._core.context import Pass
from ansible_collections.pxc.k8s.plugins.module_utils._core.manifests.labels import cluster_labels
from ansible_collections.pxc.k8s.plugins.module_utils._features.tls import steps
from ansible_collections.pxc.k8s.plugins.module_utils._features.tls.decisions.issuance import (
    issue,
    new_authority,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.tls.manifests import (
    certificate_requests,
    tls_secret,
)
from cryptography.hazmat.primitives.hashes import SHA256

from tests.support.certificates import like_a_users, like_perconas, secret_of
from tests.support.podless import Podless, reasons
from tests.support.tls_members import Members

DAY = timedelta(days=1)
OFF = {"tls": {"enabled": False}, "unsafeFlags": {"tls": True}}
NEVER_OPEN = [{"schedule": "0 0 29 2 *", "duration": "1m"}]


@pytest.fixture
def db(kubeconfig, namespace):
    return Podless(namespace)


def issued_earlier(db, *, age, authority_age=None):
    now = datetime.now(UTC)
    authority = new_authority("db", now - (authority_age or age) * DAY, 1095 * DAY)
    db.put(tls_secret(db.cluster, "db-ca-cert", authority.as_data()))
    for request in certificate_requests(db.cluster):
        leaf = issue(authority, request.common_name, request.names, now - age * DAY, 90 * DAY)
        db.put(tls_secret(db.cluster, request.secret, leaf.as_data()))


def left_by_percona(db, *, age=0):
    for request in certificate_requests(db.cluster):
        held = like_perconas(request.names, age=age)
        db.put(secret_of(request.secret, held, labels=cluster_labels(db.cluster)))


def test_first_issuance(db):
    db.edit(tls={"SANs": ["db.example.test"], "certValidityDuration": "240h"})
    assert not db.plan("tls").report.blocked
    assert not db.versions(kinds.SECRET)
    db.run("tls")
    written = db.versions(kinds.SECRET)
    assert set(written) == {"db-ca-cert", "db-ssl", "db-ssl-internal"}
    for name in written:
        assert "ownerReferences" not in db.get(kinds.SECRET, name)["metadata"]
    members = db.credentials()
    assert {"db.example.test", f"db-haproxy.{db.namespace}"} <= members.names
    assert members.can_talk_to(db.credentials("db-ssl"))
    assert timedelta(days=9.9) < members.expires - datetime.now(UTC) <= 10 * DAY
    again = db.plan("tls")
    assert again.report.settled
    assert again.report.wake_at < members.expires - 3 * DAY
    assert again.status["extensions"]["certificates"] == {
        name: timestamp(db.credentials(name).expires) for name in written
    }


def test_certificates_last_as_long_as_their_authority_unless_the_spec_says(db):
    db.run("tls")
    for name in ("db-ssl", "db-ssl-internal"):
        assert db.credentials(name).expires == db.credentials("db-ca-cert").expires
        assert db.credentials(name).expires > datetime.now(UTC) + 1090 * DAY


@pytest.mark.parametrize("restart", ["another image", "a start"])
def test_short_lived_certificates_wait_for_a_restart_that_happens_anyway(db, restart):
    issued_earlier(db, age=1)
    db.start_members()
    db.run("users")
    db.run("pxc")
    before = db.credentials()
    db.run("tls")
    assert db.credentials() == before
    if restart == "a start":
        db.client.delete(db.get(kinds.STATEFUL_SET, "db-pxc"))
        db.stop_members()
    else:
        db.edit(pxc={"image": "example.test/pxc:8.0.42-33.1"})
    db.run("tls")
    assert db.credentials().expires == db.credentials("db-ca-cert").expires


def test_a_replaced_certificate_is_remembered_until_no_member_has_it(db, monkeypatch):
    first, second = like_a_users(), like_a_users()
    db.put(secret_of("db-ssl-internal", first))
    db.put(secret_of("db-ssl", first))
    db.run("tls")
    members = Members(db, monkeypatch)
    db.put(secret_of("db-ssl-internal", second))
    db.put(secret_of("db-ssl", second))
    prints = [held.certificate.fingerprint(SHA256()).hex() for held in (first, second)]
    db.run("tls")
    assert db.recall("certificatesServed") == sorted(prints)
    members.loaded = db.credentials()
    db.run("tls")
    assert db.recall("certificatesServed") == prints[1:]


@pytest.mark.parametrize("lost", ["db-ssl", "db-ssl-internal"])
def test_a_lost_secret_is_issued_again_by_the_same_authority(db, monkeypatch, lost):
    db.run("tls")
    members = Members(db, monkeypatch)
    trusted = members.loaded.trusted
    db.client.delete(db.get(kinds.SECRET, lost))
    db.edit(extensions={"caRotation": "meanwhile"})
    db.run("tls")
    assert db.credentials(lost).is_issued_by(trusted)
    members.settle()
    assert not db.credentials(lost).is_issued_by(trusted)


@pytest.mark.parametrize(
    ("age", "edit"),
    [(61, {}), (1, {"SANs": ["new.example.test"]}), (1, {"certValidityDuration": "8760h"})],
)
def test_renewal_takes_one_round_of_restarts(db, monkeypatch, age, edit):
    issued_earlier(db, age=age)
    before, members = db.credentials(), Members(db, monkeypatch)
    db.edit(tls=edit)
    members.settle()
    assert members.rolls == 1
    assert db.credentials().trusted == before.trusted
    assert db.credentials().expires > before.expires


@pytest.mark.parametrize("cause", ["request", "old authority", "lost key", "old adopted"])
def test_the_authority_is_replaced_in_three_rounds(db, monkeypatch, cause):
    if cause == "old adopted":
        left_by_percona(db, age=61)
    else:
        issued_earlier(db, age=1, authority_age=1040 if cause == "old authority" else 1)
    before, members = db.credentials(), Members(db, monkeypatch)
    if cause == "request":
        db.edit(extensions={"caRotation": "2027-01"})
    elif cause == "lost key":
        db.client.delete(db.get(kinds.SECRET, "db-ca-cert"))
    members.settle()
    assert members.rolls == 3
    authority = db.credentials("db-ca-cert").trusted
    assert db.credentials().trusted == db.credentials("db-ssl").trusted == authority
    assert authority != before.trusted


def test_a_closed_window_holds_a_rotation_until_expiry_is_near(db, monkeypatch):
    db.edit(extensions={"maintenanceWindows": NEVER_OPEN})
    left_by_percona(db, age=61)
    members = Members(db, monkeypatch)
    db.run("tls")
    report = db.run("tls")
    assert report.settled
    assert "RotatingCA" in reasons(report.warnings)
    db.remember(certificateInUse={"expires": timestamp(datetime.now(UTC) + 6 * DAY)})
    db.run("tls")
    assert db.recall("urgentRestart")
    members.settle()
    assert db.recall("urgentRestart") is None


def test_an_expired_certificate_is_replaced_only_while_stopped(db):
    issued_earlier(db, age=91)
    before = db.versions(kinds.SECRET)
    db.start_members()
    assert "spec.pause" in db.run("tls").blocked[0].message
    assert db.versions(kinds.SECRET) == before
    db.stop_members()
    assert not db.run("tls").blocked
    assert db.credentials().expires > datetime.now(UTC)


def test_a_lost_secret_of_perconas_is_not_replaced_under_running_members(db):
    left_by_percona(db)
    db.start_members()
    db.client.delete(db.get(kinds.SECRET, "db-ssl-internal"))
    assert "could not rejoin" in db.run("tls").blocked[0].message
    assert not steps.is_issued(db.plan("tls"))


def test_adopted_certificates_stay_until_the_user_asks_for_something_new(db, monkeypatch):
    left_by_percona(db, age=30)
    db.edit(tls={"SANs": ["ignored-by-percona.example.test"]})
    before = db.versions(kinds.SECRET)
    db.run("tls")
    members = Members(db, monkeypatch)
    assert reasons(members.settle().warnings) == ["CertificateLacksNames"]
    assert db.versions(kinds.SECRET) == before
    db.edit(tls={"SANs": ["new.example.test"]})
    members.settle()
    assert "new.example.test" in db.credentials().names


@pytest.mark.parametrize(("age", "warned"), [(1, []), (80, ["Expiring"]), (91, ["Expired"])])
def test_a_users_certificate_is_reported_and_never_touched(db, age, warned):
    db.put(secret_of("db-ssl", like_a_users(age=age)))
    db.edit(extensions={"caRotation": "now"}, tls={"SANs": ["more.example.test"]})
    before = db.versions(kinds.SECRET)
    assert reasons(db.run("tls").warnings) == [f"Certificate{word}" for word in warned]
    assert db.versions(kinds.SECRET) == before
    assert steps.is_issued(db.plan("tls"))
    assert list(db.plan("tls").status["extensions"]["certificates"]) == ["db-ssl"]


def test_a_strangers_secret_under_the_authoritys_name_is_named(db):
    stranger = db.put(secret_of("db-ca-cert", like_a_users()))
    assert "Secret db-ca-cert" in db.run("tls").blocked[0].message
    assert db.client.reread(stranger) == stranger


def test_the_init_strategy_renews_nothing(db):
    issued_earlier(db, age=80)
    db.edit(extensions={"strategies": {"tls": "init"}, "caRotation": "now"})
    before = db.versions(kinds.SECRET)
    db.run("tls")
    assert db.versions(kinds.SECRET) == before


def test_the_finalizer_spares_what_the_user_supplied(db):
    db.put(secret_of("db-ssl-internal", like_a_users()))
    db.run("tls")
    assert len(db.versions(kinds.SECRET)) == 3
    steps.delete_certificates(Pass(db.client, db.resource, db.cluster, dry=False))
    assert list(db.versions(kinds.SECRET)) == ["db-ssl-internal"]


def test_the_mode_changes_only_once_all_have_stopped_and_deletes_nothing(db):
    db.run("tls")
    before = db.versions(kinds.SECRET)
    for edit, enabled in ((OFF, False), ({"tls": {"enabled": True}}, True)):
        db.start_members()
        db.edit(**edit)
        assert reasons(db.run("tls").waiting) == ["SwitchingTLS"]
        spec = db.plan("tls").cluster.spec
        assert (spec.pxc.size, spec.tls.enabled) == (0, not enabled)
        db.stop_members()
        db.run("tls")
        spec = db.plan("tls").cluster.spec
        assert (spec.pxc.size, spec.tls.enabled) == (3, enabled)
        assert (spec.ssl_internal_secret_name in before) is enabled
    assert db.versions(kinds.SECRET) == before


def test_a_switch_that_is_taken_back_lets_the_members_start_again(db):
    db.run("tls")
    db.start_members()
    db.edit(**OFF)
    db.run("tls")
    assert db.recall("holds")
    db.edit(tls={"enabled": True})
    db.run("tls")
    assert db.recall("holds") is None
