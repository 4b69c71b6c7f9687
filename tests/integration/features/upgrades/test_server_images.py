"""Which images a cluster that has data is given. No node takes the pods."""

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base import kinds
from ansible_collections.pxc.k8s.plugins.module_utils._core.context import Pass
from ansible_collections.pxc.k8s.plugins.module_utils._core.task import Task
from ansible_collections.pxc.k8s.plugins.module_utils._engine.commands.teardown import tear_down
from ansible_collections.pxc.k8s.plugins.module_utils._features.lineage.decisions.histories import (
    Cause,
    History,
    Lineage,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.lineage.record import write_lineage
from ansible_collections.pxc.k8s.plugins.module_utils._spec.problems import SpecError

from tests.support.podless import Podless, reasons
from tests.support.version_service import version_service

pytestmark = pytest.mark.usefixtures("kubeconfig")

PXC = "percona/percona-xtradb-cluster"
XTRABACKUP = "percona/percona-xtrabackup"
UUID = "11111111-2222-3333-4444-555555555555"


def started(namespace, server=None, image=None, **spec):
    """With `server`, the record says that it has served."""
    db = Podless(namespace, **spec)
    db.run(None)
    if server:
        wrote = {"server": server, "image": image or f"{PXC}:{server}"}
        history = History(cause=Cause.FOUNDING, uuid=UUID, reached=9, **wrote)
        ctx = Pass(db.client, db.resource, db.cluster, dry=False)
        write_lineage(ctx, Lineage(members=3, histories=(history,)))
    return db


def made_again(db, **spec):
    tear_down(Task({}), "db", db.namespace, delete_data=False, timeout=120)
    return Podless(db.namespace, **spec)


def images(db, role="pxc"):
    pod = db.get(kinds.STATEFUL_SET, "db-pxc")["spec"]["template"]["spec"]
    return pod["containers"][0]["image"], db.plan(role).cluster.spec.backup.image


@pytest.mark.parametrize("known_from", ["the record", "the StatefulSet", "kept volumes"])
def test_a_higher_cr_version_does_not_move_the_default_server_to_8_4(namespace, known_from):
    server = None if known_from == "the StatefulSet" else "8.0.42-33.1"
    db = started(namespace, server, crVersion="1.18.0", pxc={"image": None})
    if known_from == "kept volumes":
        db = made_again(db, crVersion="1.19.0", pxc={"image": None})
    db.edit(crVersion="1.19.0")
    # The first role runs servers too.
    assert db.plan("restore").cluster.spec.pxc.image == f"{PXC}:8.0.42-33.1"

    assert "ServerKept" in reasons(db.run(None).warnings)
    assert images(db) == (f"{PXC}:8.0.42-33.1", f"{XTRABACKUP}:8.0.35-34.1")

    db.edit(pxc={"image": f"{PXC}:8.4.7-7.1"})
    assert "ServerKept" not in reasons(db.run("pxc").warnings)
    assert images(db) == (f"{PXC}:8.4.7-7.1", f"{XTRABACKUP}:8.4.0-5.1")


def test_a_default_follows_the_cr_version_within_its_series(namespace):
    db = started(namespace, "8.0.41-32.1", crVersion="1.17.0", pxc={"image": None})
    db.edit(crVersion="1.18.0")
    db.run("pxc")
    assert images(db)[0] == f"{PXC}:8.0.42-33.1"


def test_no_default_is_started_on_volumes_of_an_unknown_server(namespace):
    db = made_again(started(namespace), pxc={"image": None})
    db.client.delete(db.get(kinds.CONFIG_MAP, "db-pxc-history"))
    with pytest.raises(SpecError, match=r"spec\.pxc\.image.*must be set"):
        db.run(None)
    assert db.get(kinds.STATEFUL_SET, "db-pxc") is None


def test_an_older_server_is_refused_and_the_members_keep_theirs(namespace):
    db = started(namespace, "8.0.41-32.1", pxc={"image": f"{PXC}:8.0.41-32.1"})
    db.edit(pxc={"image": f"{PXC}:8.0.36-28.1"})
    assert "ServerOlderThanData" in reasons(db.run("pxc").blocked)
    assert images(db)[0] == f"{PXC}:8.0.41-32.1"


def test_the_version_services_choice_outlives_the_resource(namespace):
    with version_service() as service:
        service.offer(pxc="8.4.7-7.1", backup="8.4.0-5.1", haproxy="2.8.17")
        options = {"apply": "8.4-recommended", "versionServiceEndpoint": service.url}
        chosen = "example.test/pxc:8.4.7-7.1"
        db = started(namespace, "8.4.7-7.1", chosen, upgradeOptions=options)
        service.status = 503
        db = made_again(db, upgradeOptions=options)
        assert "ServerOlderThanData" not in reasons(db.run(None).blocked)
        assert images(db) == (chosen, f"{XTRABACKUP}:8.4.0-5.1")


def test_the_backup_image_fits_a_server_that_is_named_by_digest(namespace):
    digest = f"{PXC}@sha256:{'8' * 64}"
    db = started(namespace, "8.0.41-32.1", digest, pxc={"image": digest})
    assert images(db) == (digest, f"{XTRABACKUP}:8.0.35-34.1")
