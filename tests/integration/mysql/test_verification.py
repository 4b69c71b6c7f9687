"""A pass's connections to a real MySQL server that stands where a member should."""

import socket
import time

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base import kinds
from ansible_collections.pxc.k8s.plugins.module_utils._base.x509 import TlsFiles
from ansible_collections.pxc.k8s.plugins.module_utils._core import sessions
from ansible_collections.pxc.k8s.plugins.module_utils._core.context import Pass
from ansible_collections.pxc.k8s.plugins.module_utils._spec.cluster import parse_cluster
from ansible_collections.pxc.k8s.plugins.module_utils._sql.errors import SqlError
from cryptography.hazmat.primitives.hashes import SHA256

from tests.support.certificates import certify, secret_of
from tests.support.mysql import MySql
from tests.support.podless import Podless

OLD_CA, CA, FOREIGN_CA = (certify("CN=Authority", days=900, age=200) for _ in range(3))
POD = {"metadata": {"name": "db-pxc-0", "uid": "1"}, "spec": {"containers": []}}


def leaf(authority, name="db-pxc", **dates):
    return certify(f"CN={name}", authority, names=[name], **dates)


def trusting(own, *authorities):
    return TlsFiles(tuple(ca.certificate for ca in authorities), own.chain, own.key)


OWN = leaf(CA)


@pytest.fixture
def db(kubeconfig, namespace):
    return Podless(namespace)


@pytest.fixture
def server(mysql, monkeypatch):
    mysql.sql("CREATE USER IF NOT EXISTS operator IDENTIFIED BY 'secret'")
    lead_to(mysql, monkeypatch)
    return mysql


def lead_to(mysql, monkeypatch):
    address = ("127.0.0.1", mysql.port)
    monkeypatch.setattr(sessions, "open_socket", lambda *_: socket.create_connection(address))


def show(server, credentials):
    for key, pem in credentials.as_data().items():
        (server.data / key).write_bytes(pem)
    server.sql(
        f"SET GLOBAL ssl_ca = '{server.data}/ca.crt', ssl_cert = '{server.data}/tls.crt', "
        f"ssl_key = '{server.data}/tls.key'",
        "ALTER INSTANCE RELOAD TLS",
    )


def logs_in(db):
    resource = db.client.reread(db.resource)
    ctx = Pass(db.client, resource, parse_cluster(resource), dry=True)
    return sessions.accepts(ctx, POD, "operator", "secret")


def logins(server):
    query = "SELECT SUM(total_connections) FROM performance_schema.users WHERE user = 'operator'"
    return server.sql(query)


def test_only_the_clusters_server_is_sent_the_password(db, server):
    accepted = {
        "its own": (OWN, OWN),
        "renewed since its start": (leaf(CA), OWN),
        "in a rotation": (leaf(OLD_CA), trusting(OWN, OLD_CA, CA)),
        "a user's without ca.crt": (OWN, trusting(OWN)),
    }
    for case, (shown, stored) in accepted.items():
        show(server, shown)
        db.put(secret_of("db-ssl-internal", stored))
        assert logs_in(db), case

    db.put(secret_of("db-ssl-internal", OWN))
    before = logins(server)
    for stranger in (leaf(FOREIGN_CA), leaf(OLD_CA), leaf(CA, "another-pxc")):
        show(server, stranger)
        with pytest.raises(SqlError, match="db-pxc-0: its certificate is not the cl") as refusal:
            logs_in(db)
        assert refusal.value.is_refusal
    assert logins(server) == before


def test_an_expired_certificate_does_not_keep_out_the_pass_that_renews_it(db, server):
    # MySQL loads none that has expired already.
    brief = leaf(CA, age=1, days=1 + 5 / 86400)
    show(server, brief)
    time.sleep(5)
    for stored in (brief, OWN):
        db.put(secret_of("db-ssl-internal", stored))
        assert logs_in(db)


def test_a_server_is_known_after_its_secret_is_lost(db, server):
    show(server, OWN)
    assert db.get(kinds.SECRET, "db-ssl-internal") is None
    with pytest.raises(SqlError, match="not the cluster's"):
        logs_in(db)
    db.remember(certificatesServed=[OWN.certificate.fingerprint(SHA256()).hex()])
    assert logs_in(db)


def test_plain_text_is_for_clusters_with_tls_off_only(db, tmp_path, monkeypatch):
    plain = MySql("8.4", tmp_path)
    try:
        plain.start("--tls-version=")
        plain.sql("CREATE USER operator IDENTIFIED BY 'secret'")
        lead_to(plain, monkeypatch)
        db.put(secret_of("db-ssl-internal", OWN))
        with pytest.raises(SqlError, match="offers no TLS"):
            logs_in(db)
        db.edit(tls={"enabled": False}, unsafeFlags={"tls": True})
        assert logs_in(db)
    finally:
        plain.kill()
