"""Real claims and StatefulSets; the test plays the storage driver."""

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base import kinds
from ansible_collections.pxc.k8s.plugins.module_utils._base.objects import dig
from ansible_collections.pxc.k8s.plugins.module_utils._features.volumes import growth
from ansible_collections.pxc.k8s.plugins.module_utils._kube.client import Client
from ansible_collections.pxc.k8s.plugins.module_utils._kube.streams import ExecResult
from ansible_collections.pxc.k8s.plugins.module_utils._spec.problems import SpecError

from lab.shell import wait_until
from tests.support.podless import Podless, reasons, storage

CLAIMS = [f"datadir-db-pxc-{ordinal}" for ordinal in range(3)]
LEFT_BEHIND = "datadir-db-pxc-3"


class Killed(BaseException):
    pass


@pytest.fixture
def db(request, kubeconfig, namespace):
    version = getattr(request, "param", "1.19.0")
    members = storage("1Gi", storageClassName=namespace)
    db = Podless(namespace, crVersion=version, enableVolumeExpansion=True, pxc=members)
    storage_class = {"apiVersion": "storage.k8s.io/v1", "kind": "StorageClass"}
    storage_class |= {"provisioner": "example.test/none", "allowVolumeExpansion": True}
    made = [db.client.create(storage_class | {"metadata": {"name": namespace}})]
    made += [bind(db, name) for name in (*CLAIMS, LEFT_BEHIND)]
    for role in ("config_maps", "users", "tls", "pxc"):
        db.run(role)
    wait_until(lambda: db.get(kinds.POD, "db-pxc-0"), "the first pod")
    wait_until(lambda: all(size(db, name, "status", "capacity") for name in CLAIMS), "bound claims")
    yield db
    for obj in made:
        db.client.delete(obj)


def bind(db, name):
    shared = {"accessModes": ["ReadWriteOnce"], "storageClassName": db.namespace}
    volume = shared | {
        "capacity": {"storage": "1Gi"},
        "csi": {"driver": "none.example.test", "volumeHandle": name},
    }
    metadata = {"name": f"{db.namespace}-{name}"}
    made = db.client.create(
        {"apiVersion": "v1", "kind": "PersistentVolume", "metadata": metadata, "spec": volume}
    )
    claim = shared | {"volumeName": metadata["name"], "resources": {"requests": {"storage": "1Gi"}}}
    db.put(
        {"apiVersion": "v1", "kind": kinds.CLAIM.kind, "metadata": {"name": name}, "spec": claim}
    )
    return made


def size(db, name, *path):
    return dig(db.get(kinds.CLAIM, name), *path, "storage")


def requests(db):
    return [size(db, name, "spec", "resources", "requests") for name in (*CLAIMS, LEFT_BEHIND)]


def provide(db, capacity, names=CLAIMS, **status):
    for name in names:
        body = {"status": status | {"capacity": {"storage": capacity}}}
        db.client.patch(db.get(kinds.CLAIM, name), body, subresource="status")


def template_size(db):
    template = db.get(kinds.STATEFUL_SET, "db-pxc")["spec"]["volumeClaimTemplates"][0]
    return template["spec"]["resources"]["requests"]["storage"]


def test_the_template_follows_once_every_member_has_the_capacity(db):
    db.edit(pxc=storage("1.5Gi"))
    assert "recreate StatefulSet db-pxc, restarting no pod" in db.plan("pxc").report.forecast
    assert requests(db) == ["1Gi"] * 4
    db.run("pxc")
    assert requests(db) == ["1536Mi"] * 3 + ["1Gi"]
    provide(db, "2Gi", CLAIMS[:2])
    assert reasons(db.run("pxc").waiting).count("ExpandingVolumes") == 1
    assert template_size(db) == "1Gi"
    provide(db, "2Gi")
    db.run("pxc")
    assert template_size(db) == "1536Mi"
    assert not db.run("pxc").due


@pytest.mark.parametrize("db", ["1.14.0"], indirect=True)
@pytest.mark.parametrize("method", ["delete", "create"])
@pytest.mark.parametrize("done", [False, True])
def test_a_kill_around_the_recreation_costs_no_pod(db, monkeypatch, method, done):
    before, pod = db.get(kinds.STATEFUL_SET, "db-pxc"), db.get(kinds.POD, "db-pxc-0")
    db.edit(pxc=storage("2Gi"))
    db.run("pxc")
    provide(db, "2Gi")
    real = getattr(Client, method)

    def dying(client, obj, **options):
        if obj["kind"] != "StatefulSet":
            return real(client, obj, **options)
        if done:
            real(client, obj, **options)
        raise Killed

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(Client, method, dying)
        db.run("pxc")
    assert not db.run("pxc").blocked
    after = db.get(kinds.STATEFUL_SET, "db-pxc")
    assert (template_size(db), db.recall("recreating")) == ("2Gi", None)
    for key in ("template", "replicas"):
        assert after["spec"][key] == before["spec"][key]

    def is_adopted(obj):
        owners = dig(db.client.reread(obj), "metadata", "ownerReferences", default=[])
        return [owner["uid"] for owner in owners] == [after["metadata"]["uid"]]

    wait_until(lambda: is_adopted(pod), "the pod to be adopted")
    assert is_adopted(db.get(kinds.DISRUPTION_BUDGET, "db-pxc"))
    assert db.client.reread(pod)["metadata"]["uid"] == pod["metadata"]["uid"]


def test_refusals_name_the_cause_and_change_nothing(db):
    def refused(cause):
        with pytest.raises(SpecError, match=rf"requests\.storage: .*{cause}"):
            db.run("pxc")
        assert (requests(db), template_size(db)) == (["1Gi"] * 4, "1Gi")

    db.edit(pxc=storage("1G"))
    refused("cannot shrink from 1Gi to 1G")
    db.edit(pxc=storage("2Gi"), enableVolumeExpansion=False)
    refused("enableVolumeExpansion")
    db.edit(enableVolumeExpansion=True)
    db.client.patch(db.get(kinds.STORAGE_CLASS, db.namespace), {"allowVolumeExpansion": False})
    refused(f"StorageClass {db.namespace}")


def test_a_failed_expansion_is_reported_and_can_be_taken_back(db):
    db.edit(pxc=storage("9Ti"))
    db.run("pxc")
    provide(
        db,
        "1Gi",
        allocatedResourceStatuses={"storage": "ControllerResizeInfeasible"},
        conditions=[{"type": "ControllerResizeError", "status": "True", "message": "too large"}],
    )
    assert "too large" in db.run("pxc").blocked[0].message
    db.edit(pxc=storage("1Gi"))
    assert not db.run("pxc").blocked


def test_growth_goes_one_step_at_a_time_up_to_the_cap(db, monkeypatch):
    measured, used = [], 790_000

    def df(client, pod, container, argv, timeout):
        measured.append(argv)
        return ExecResult(0, f"/dev/x 1000000 {used} {1_000_000 - used} 0% /var/lib/mysql", "")

    monkeypatch.setattr(growth, "execute", df)
    db.run("pxc")
    assert not measured
    db.edit(extensions={"volumeGrowth": {"step": "1Gi", "max": "2560Mi"}})
    db.run("pxc")
    assert requests(db) == ["1Gi"] * 4
    used = 800_000
    for step in ("2Gi", "2560Mi"):
        db.run("pxc")
        db.run("pxc")
        assert requests(db) == [step] * 3 + ["1Gi"]
        provide(db, step)
        db.run("pxc")
        assert template_size(db) == step
    assert "VolumeFull" in reasons(db.run("pxc").warnings)
    assert requests(db)[0] == "2560Mi"
