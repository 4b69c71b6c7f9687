import threading
import time
from datetime import UTC, datetime, timedelta

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base import kinds
from ansible_collections.pxc.k8s.plugins.module_utils._kube.client import Client
from ansible_collections.pxc.k8s.plugins.module_utils._kube.lease import (
    LeaseHeld,
    LeaseLost,
    hold_lease,
)

from lab.shell import wait_until
from tests.support.kube_objects import config_map, edited, make


def is_free(client, namespace):
    try:
        with hold_lease(client, "db", namespace):
            return True
    except LeaseHeld:
        return False


def is_fenced(client):
    try:
        client.transport.check_fences()
    except LeaseLost:
        return True
    return False


def test_a_lease_is_exclusive_renewed_and_released(admin, namespace):
    def renewed():
        return admin.get(kinds.LEASE, "db", namespace)["spec"]["renewTime"]

    with pytest.raises(KeyError), hold_lease(Client(), "db", namespace, seconds=8):
        assert not is_free(admin, namespace)
        first = renewed()
        wait_until(lambda: renewed() != first, "a renewal")
        raise KeyError
    assert admin.get(kinds.LEASE, "db", namespace) is None
    assert "lease db" not in [thread.name for thread in threading.enumerate()]


@pytest.mark.parametrize(("age", "free"), [(0, False), (700, True)])
def test_a_holder_is_succeeded_only_after_expiry(age, free, admin, namespace):
    renewed = datetime.now(UTC) - timedelta(seconds=age)
    spec = {
        "holderIdentity": "elsewhere pid=1 ab",
        "leaseDurationSeconds": 600,
        "renewTime": renewed.strftime("%Y-%m-%dT%H:%M:%S.%fZ"),
    }
    metadata = {"namespace": namespace}
    admin.create(make(kinds.LEASE.api_version, "Lease", "db", metadata=metadata, spec=spec))
    assert is_free(admin, namespace) == free


def test_of_two_that_race_one_wins(admin, namespace, proxy):
    rival = hold_lease(admin, "db", namespace)
    proxy.inject("POST", rival.__enter__)
    assert not is_free(Client(proxy.options), namespace)
    rival.__exit__(None, None, None)


def test_a_holder_that_cannot_renew_stops_writing(namespace, proxy, live):
    client = Client(proxy.options)
    proxy.inject("PATCH", *[403] * 100)
    with hold_lease(client, "db", namespace, seconds=1):
        time.sleep(0.7)
        with pytest.raises(LeaseLost):
            client.create(edited(config_map(), {"metadata.namespace": namespace}))
    assert live(config_map()) is None


def test_a_holder_that_was_replaced_stops_and_leaves_the_lease(admin, namespace):
    client = Client()
    with hold_lease(client, "db", namespace, seconds=3):
        lease = admin.get(kinds.LEASE, "db", namespace)
        admin.patch(lease, {"spec": {"holderIdentity": "successor"}})
        wait_until(lambda: is_fenced(client), "the fence")
    assert admin.reread(lease)["spec"]["holderIdentity"] == "successor"


def test_work_goes_on_in_a_namespace_that_is_being_deleted(admin, namespace, apply):
    held = apply(edited(config_map(), {"metadata.finalizers": ["example.com/hold"]}))["object"]
    admin.delete(admin.get(kinds.NAMESPACE, namespace))
    wait_until(lambda: "deletionTimestamp" in admin.reread(held)["metadata"], "the deletion")
    with hold_lease(admin, "db", namespace):
        assert "finalizers" not in admin.patch(held, {"metadata": {"finalizers": None}})["metadata"]
