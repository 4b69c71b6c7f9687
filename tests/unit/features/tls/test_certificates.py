import ssl
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base.errors import PxcError
from ansible_collections.pxc.k8s.plugins.module_utils._base.x509 import read_tls_files, renewal_time
from ansible_collections.pxc.k8s.plugins.module_utils._core.decisions.tls_mode import (
    Mode,
    wanted_mode,
    with_tls_in_force,
)
from ansible_collections.pxc.k8s.plugins.module_utils._core.manifests.labels import cluster_labels
from ansible_collections.pxc.k8s.plugins.module_utils._features.tls.decisions.issuance import (
    has_names,
    has_validity,
    issue,
    new_authority,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.tls.decisions.origin import (
    CERTIFICATE_NAME,
    Origin,
    managed_requests,
    origin_of,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.tls.manifests import (
    cert_manager_objects,
    certificate_requests,
    self_issued_validity,
    tls_secret,
)
from ansible_collections.pxc.k8s.plugins.module_utils._spec.cluster import parse_cluster

from tests.support.certificates import certify, like_a_users, like_perconas, secret_of
from tests.support.podless import resource

NOW, DAY = datetime.now(UTC), timedelta(days=1)
AUTHORITY = new_authority("db", NOW, 365 * DAY)
NAMES = ["db-pxc", "*.db-pxc", "db.example.test", "192.0.2.7"]
LEAF = issue(AUTHORITY, "db-pxc", NAMES, NOW, 90 * DAY)


def cluster(**spec):
    return parse_cluster(resource("shop", **spec))


def lookup(*objects):
    found = {(obj["kind"], obj["metadata"]["name"]): obj for obj in objects}
    return lambda kind, name: found.get((kind.kind, name))


def handshake(folder, server, client, host):
    """OpenSSL at its strictest, with each side verifying the other."""
    ends = []
    up, down = ssl.MemoryBIO(), ssl.MemoryBIO()
    for credentials, is_server in ((client, False), (server, True)):
        data = credentials.as_data()
        (folder / "pair.pem").write_bytes(data["tls.crt"] + data["tls.key"])
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER if is_server else ssl.PROTOCOL_TLS_CLIENT)
        context.verify_mode, context.verify_flags = ssl.CERT_REQUIRED, ssl.VERIFY_X509_STRICT
        context.load_verify_locations(cadata=data["ca.crt"].decode())
        context.load_cert_chain(folder / "pair.pem")
        wiring = (up, down, True) if is_server else (down, up, False, host)
        ends.append(context.wrap_bio(*wiring))
    for end in ends * 3:
        with suppress(ssl.SSLWantReadError):
            end.do_handshake()
    return [bool(end.getpeercert()) for end in ends]


@pytest.mark.parametrize("host", ["db-pxc", "db.example.test", "192.0.2.7"])
def test_openssl_accepts_the_certificate_on_both_sides(tmp_path, host):
    assert handshake(tmp_path, LEAF, LEAF, host) == [True, True]


def test_openssl_agrees_on_who_can_talk_during_a_rotation(tmp_path):
    other = issue(new_authority("db", NOW, DAY), "db-pxc", NAMES, NOW, DAY)
    old, new = (replace(one, trusted=LEAF.trusted + other.trusted) for one in (LEAF, other))
    assert old.can_talk_to(new)
    assert handshake(tmp_path, old, new, "db-pxc") == [True, True]
    assert not LEAF.can_talk_to(new)
    with pytest.raises(ssl.SSLError):
        handshake(tmp_path, LEAF, new, "db-pxc")


def test_names_and_lifetime_are_compared_with_what_is_asked():
    assert has_names(LEAF, reversed(NAMES))
    assert not has_names(LEAF, NAMES[:-1])
    assert has_validity(LEAF, AUTHORITY, 90 * DAY)
    assert not has_validity(LEAF, AUTHORITY, 91 * DAY)


def test_a_certificate_never_outlives_its_authority():
    long = issue(AUTHORITY, "db-pxc", NAMES, NOW, 900 * DAY)
    assert long.certificate.not_valid_after_utc == AUTHORITY.expires
    assert has_validity(long, AUTHORITY, 900 * DAY)


def test_an_authority_that_expires_first_is_the_expiry():
    authority = certify("CN=ca", days=10)
    assert certify("CN=leaf", authority).expires == authority.expires


@pytest.mark.parametrize(("days", "head_start"), [(3, 1), (90, 30), (1095, 60)])
def test_renewal_time(days, head_start):
    credentials = certify("CN=ca", days=days)
    assert credentials.expires - renewal_time(credentials.certificate) == head_start * DAY


def test_bad_input_is_named_and_shows_no_key():
    with pytest.raises(PxcError, match=r"spec\.tls\.SANs"):
        issue(AUTHORITY, "db-pxc", ["bücher.test"], NOW, DAY)
    with pytest.raises(PxcError, match=r"tls\.key is damaged"):
        issue(replace(AUTHORITY, key=LEAF.key), "db-pxc", NAMES, NOW, DAY)
    with pytest.raises(PxcError, match=r"Secret x has no PEM certificate under tls\.crt"):
        read_tls_files({"kind": "Secret", "metadata": {"name": "x"}, "data": {}})
    assert "PRIVATE" not in repr(LEAF)


LABELS = cluster_labels(cluster())
OWNED = [{"kind": "PerconaXtraDBCluster", "name": "db"}]
OURS = tls_secret(cluster(), "db-ssl", LEAF.as_data())
REQUESTED = {CERTIFICATE_NAME: "db-ssl", "cert-manager.io/issuer-name": "db-pxc-issuer"}
OF_CERT_MANAGER = secret_of("db-ssl", like_a_users(), annotations=REQUESTED)
USERS_CERTIFICATE = {"kind": "Certificate", "metadata": {"name": "db-ssl"}, "spec": {}}


@pytest.mark.parametrize(
    ("objects", "origin"),
    [
        ([], Origin.MISSING),
        ([OURS], Origin.SELF),
        ([secret_of("db-ssl", like_a_users())], Origin.USER),
        ([secret_of("db-ssl", like_a_users(), ownerReferences=OWNED)], Origin.USER),
        ([OURS | {"data": secret_of("", like_a_users())["data"]}], Origin.USER),
        ([OURS | {"data": {}}], Origin.USER),
        ([secret_of("db-ssl", LEAF, labels=LABELS)], Origin.USER),
        ([secret_of("db-ssl", like_perconas(), labels=LABELS)], Origin.PERCONA),
        ([secret_of("db-ssl", like_perconas(), ownerReferences=OWNED)], Origin.PERCONA),
        ([secret_of("db-ssl", like_perconas())], Origin.USER),
        ([OF_CERT_MANAGER], Origin.CERT_MANAGER),
        ([OF_CERT_MANAGER, *cert_manager_objects(cluster())], Origin.CERT_MANAGER),
        ([OF_CERT_MANAGER, *cert_manager_objects(cluster(crVersion="1.14"))], Origin.CERT_MANAGER),
        ([OF_CERT_MANAGER, USERS_CERTIFICATE], Origin.USER),
        ([secret_of("db-ssl", LEAF, annotations={CERTIFICATE_NAME: "mine"})], Origin.USER),
    ],
)
def test_origin(objects, origin):
    assert origin_of(cluster(), certificate_requests(cluster())[0], lookup(*objects)) is origin


@pytest.mark.parametrize(
    ("supplied", "managed"),
    [([], ["db-ssl", "db-ssl-internal"]), (["db-ssl"], []), (["db-ssl-internal"], ["db-ssl"])],
)
def test_what_is_issued_beside_a_users_secret(supplied, managed):
    given = lookup(*(secret_of(name, like_a_users()) for name in supplied))
    assert [request.secret for request in managed_requests(cluster(), given)] == managed


def test_one_secret_for_both_needs_one_certificate():
    shared = cluster(sslSecretName="tls", sslInternalSecretName="tls")
    assert [request.secret for request in certificate_requests(shared)] == ["tls"]


@pytest.mark.parametrize(("version", "days"), [("1.14", 365), ("1.18", 1095), ("1.19", 1095)])
def test_self_issued_certificates_last_as_long_as_their_authority(version, days):
    assert self_issued_validity(cluster(crVersion=version)) == days * DAY


@pytest.mark.parametrize(
    ("in_force", "enabled", "leftovers", "wanted"),
    [
        (None, True, True, Mode.ENABLED),
        (None, False, False, Mode.DISABLED),
        (None, False, True, Mode.UNMOUNTED),
        (Mode.ENABLED, False, False, Mode.UNMOUNTED),
        (Mode.DISABLED, False, False, Mode.DISABLED),
        (Mode.UNMOUNTED, False, False, Mode.UNMOUNTED),
        (Mode.UNMOUNTED, True, False, Mode.ENABLED),
    ],
)
def test_wanted_mode(in_force, enabled, leftovers, wanted):
    assert wanted_mode(in_force, enabled=enabled, has_leftovers=leftovers) is wanted


def test_pods_are_built_for_the_mode_in_force_whatever_the_spec_says():
    off = cluster(tls={"enabled": False}, unsafeFlags={"tls": True})
    adopted = {"conditions": [{"type": "tls", "status": "enabled"}]}
    assert with_tls_in_force(off, adopted).spec.tls.enabled
    spec = with_tls_in_force(cluster(), {"extensions": {"tlsMode": "unmounted"}}).spec
    assert not spec.tls.enabled
    assert {spec.ssl_secret_name, spec.ssl_internal_secret_name} == {"db-tls-is-off"}
