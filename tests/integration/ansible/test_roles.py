"""Each role by itself, on clusters whose pods no node takes."""

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base import kinds
from ansible_collections.pxc.k8s.plugins.module_utils._engine.runner import lease_name
from ansible_collections.pxc.k8s.plugins.module_utils._kube.lease import hold_lease

from tests.support.podless import NOWHERE, Podless, resource, storage

EVERYTHING = {
    "pxc": {"configuration": "[mysqld]\nmax_connections=99\n"},
    "backup": {
        "storages": {"disk": {"type": "filesystem", "volume": storage("1Gi")["volumeSpec"]}},
        "schedule": [{"name": "yearly", "schedule": "@yearly", "storageName": "disk"}],
    },
    "extensions": {"monitoring": {"toolbox": {"enabled": True}}},
}
PROXYSQL = {
    "haproxy": {"enabled": False},
    "proxysql": {"enabled": True, "size": 2, "nodeSelector": NOWHERE} | storage("1Gi"),
}
# An object that each role keeps.
KEPT = {
    "config_maps": (kinds.CONFIG_MAP, "auto-db-pxc"),
    "users": (kinds.SECRET, "db-secrets"),
    "tls": (kinds.SECRET, "db-ssl"),
    "pxc": (kinds.SERVICE, "db-pxc-unready"),
    "haproxy": (kinds.SERVICE, "db-haproxy"),
    "proxysql": (kinds.SERVICE, "db-proxysql"),
    "backups": (kinds.CONFIG_MAP, "db-backup-schedule"),
    "monitoring": (kinds.DEPLOYMENT, "db-toolbox"),
}


def drifted(namespace, spared="", **spec):
    """A cluster that lacks one object of each role."""
    db = Podless(namespace, **EVERYTHING | spec)
    db.run(None)
    for role, place in KEPT.items():
        if role != spared and (live := db.get(*place)):
            db.client.delete(live)
    return db


def present(db):
    return {role for role, place in KEPT.items() if db.get(*place)}


def alone(ansible, db, *roles, fails=False):
    play = {"roles": [f"pxc.k8s.{role}" for role in roles]}
    return ansible(play, fails=fails, pxc_name="db", pxc_namespace=db.namespace, pxc_wait=False)


def events(db):
    return {event["reason"] for event in db.client.list(kinds.EVENT, db.namespace)}


@pytest.mark.parametrize("role", KEPT)
def test_a_role_repairs_its_own_drift_and_nothing_else(ansible, namespace, role):
    # These two start no pod without a certificate.
    spared = "tls" if role in ("pxc", "proxysql") else ""
    db = drifted(namespace, spared, **PROXYSQL if role == "proxysql" else {})
    before = present(db)
    assert role not in before
    said = alone(ansible, db, role, role).output
    assert "changed=1 " in said, said
    assert present(db) == before | {role}


def test_the_restore_role_takes_up_a_restore_and_nothing_else(ansible, namespace):
    db = drifted(namespace)
    request = {"apiVersion": kinds.RESTORE.api_version, "kind": kinds.RESTORE.kind}
    db.put(request | {"metadata": {"name": "r"}, "spec": {"pxcCluster": "db", "backupName": "no"}})
    assert "changed=1 " in alone(ansible, db, "restore").output
    assert db.get(kinds.RESTORE, "r")["status"]["state"] == "Failed"
    assert not present(db)


def test_the_roles_are_safe_in_reverse_order_and_settle_works_alone(ansible, namespace):
    db = Podless(namespace, **EVERYTHING)
    alone(ansible, db, *reversed(KEPT), "restore")
    assert not db.get(kinds.STATEFUL_SET, "db-pxc"), "the members have to wait for passwords"
    alone(ansible, db, "settle")
    assert present(db) == KEPT.keys() - {"proxysql"}


def test_a_role_that_is_told_no_cluster_fails(ansible):
    assert "set pxc_name" in ansible({"roles": ["pxc.k8s.tls"]}, fails=True).output


def test_a_role_posts_its_events(ansible, namespace):
    db = Podless(namespace)
    db.run("tls")
    db.edit(tls={"SANs": ["db.example.test"]})
    assert "CertificateIssued" not in events(db)
    alone(ansible, db, "tls")
    assert "CertificateIssued" in events(db)


def test_a_blocked_role_fails_and_tells_what_it_has_changed(ansible, namespace):
    user = {"name": "shop", "passwordSecretRef": {"name": "absent", "key": "password"}}
    db = Podless(namespace, users=[user])
    said = alone(ansible, db, "users", fails=True).output
    assert "Secret absent, which is missing" in said
    assert '"changed": true' in said
    assert "UserPasswordMissing" in events(db)
    assert '"changed": false' in alone(ansible, db, "users", fails=True).output


def test_a_role_fails_while_another_run_keeps_the_lease(ansible, namespace):
    db = Podless(namespace)
    with hold_lease(db.client, lease_name("db"), namespace):
        assert "holds the Lease" in alone(ansible, db, "tls", fails=True).output
    assert not present(db)


def test_a_deployment_that_fails_midway_says_that_it_has_changed_something(ansible, namespace):
    given = {"pxc_cr": resource(namespace), "pxc_namespace": namespace, "pxc_timeout": 0}
    said = ansible({"roles": ["pxc.k8s.resources", "pxc.k8s.settle"]}, fails=True, **given).output
    assert '"changed": true' in said.rpartition("fatal:")[2]


@pytest.mark.parametrize(
    ("options", "repaired"),
    [
        (["--tags", "tls"], {"tls"}),
        (["--tags", "users,haproxy"], {"users", "haproxy"}),
        (["--skip-tags", "haproxy"], KEPT.keys() - {"haproxy", "proxysql"}),
    ],
)
def test_tags_choose_the_roles_of_a_deployment(ansible, namespace, options, repaired):
    db = drifted(namespace)
    ansible("pxc.k8s.deploy", *options, pxc_name="db", pxc_namespace=namespace)
    assert present(db) == repaired
