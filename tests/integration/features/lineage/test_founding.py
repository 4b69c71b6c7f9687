"""When the guard and the permit to found a cluster come and go. No node takes the pods."""

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base import kinds

from lab.shell import wait_until
from tests.support.podless import Podless

pytestmark = pytest.mark.usefixtures("kubeconfig")


def template(db):
    return db.get(kinds.STATEFUL_SET, "db-pxc")["spec"]["template"]


def is_guarded(db):
    return "founding-guard" in [entry["name"] for entry in template(db)["spec"]["initContainers"]]


def running_unguarded(namespace):
    db = Podless(namespace, extensions={"timings": "percona", "foundingGuard": False})
    db.run(None)
    before = template(db)
    db.edit(extensions={"foundingGuard": None})
    db.run(None)
    assert template(db) == before
    assert not is_guarded(db)
    return db


def test_the_guard_comes_with_a_restart_that_happens_anyway_and_then_stays(namespace):
    db = running_unguarded(namespace)
    db.edit(pxc={"resources": {"requests": {"memory": "300Mi"}}})
    db.run(None)
    assert is_guarded(db)
    assert not [c.text for c in db.plan("pxc").report.changes if "StatefulSet" in c.text]


@pytest.mark.parametrize("wish", [True, False])
def test_the_users_word_on_the_guard_holds_at_once(namespace, wish):
    db = running_unguarded(namespace)
    db.edit(extensions={"foundingGuard": wish}, pxc={"priorityClassName": None if wish else "any"})
    db.run(None)
    assert is_guarded(db) == wish


def test_the_permit_goes_with_the_first_claim_and_is_not_given_twice(namespace):
    db = Podless(namespace)
    db.run(None)
    assert db.get(kinds.CONFIG_MAP, "db-pxc-founding")["data"] == {"founder": "db-pxc-0"}
    db.edit(pause=True)
    db.run(None)
    wait_until(lambda: not db.get(kinds.POD, "db-pxc-0"), "the pod to go")
    db.client.delete(db.get(kinds.CLAIM, "datadir-db-pxc-0"))
    wait_until(lambda: not db.get(kinds.CONFIG_MAP, "db-pxc-founding"), "the permit to go")
    db.edit(pause=False)
    db.run(None)
    assert db.get(kinds.CONFIG_MAP, "db-pxc-history")
    assert not db.get(kinds.CONFIG_MAP, "db-pxc-founding")
