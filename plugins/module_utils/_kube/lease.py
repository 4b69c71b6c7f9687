"""A Lease that lets one run at a time change a cluster."""

from __future__ import annotations

import os
import secrets
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta

from .._base import kinds
from .._base.errors import PxcError
from .._base.objects import Object, dig, is_terminating, name_of, owner_reference
from .client import ApiError, Client

DURATION_SECONDS = 15
_RENEW_AFTER = 1 / 5
# A holder stops well before others may take over, so that its last write has time to land.
_TRUST_FOR = 2 / 3
_ATTEMPTS = 3


class LeaseHeld(PxcError):  # noqa: N818
    """Another run is at work; trying again later will do."""


class LeaseLost(LeaseHeld):
    """This run may no longer write."""


@contextmanager
def hold_lease(
    client: Client,
    name: str,
    namespace: str,
    owner: Object | None = None,
    *,
    seconds: int = DURATION_SECONDS,
) -> Iterator[None]:
    """Hold the Lease for a block. Once it is lost, every write by `client` raises LeaseLost."""
    tenure = _Tenure(client, seconds)
    if not tenure.acquire(name, namespace, owner):
        yield
        return
    renewer = threading.Thread(target=tenure.keep_renewing, name=f"lease {name}", daemon=True)
    client.transport.fences.append(tenure.check)
    renewer.start()
    try:
        yield
    finally:
        tenure.ended.set()
        renewer.join()
        client.transport.fences.remove(tenure.check)
        # A Lease that cannot be released expires.
        with suppress(PxcError):
            client.delete(tenure.lease, if_unchanged=True)


class _Tenure:
    def __init__(self, client: Client, seconds: int) -> None:
        self._client = client
        self._seconds = seconds
        self._identity = f"{socket.gethostname()} pid={os.getpid()} {secrets.token_hex(4)}"
        self._renewed = _clocks()
        self._lost = False
        self.lease: Object = {}
        self.ended = threading.Event()

    def acquire(self, name: str, namespace: str, owner: Object | None) -> bool:
        """False in a terminating namespace: it takes no Lease, yet finalizers must run."""
        metadata: Object = {"name": name, "namespace": namespace}
        if owner and not is_terminating(owner):
            metadata["ownerReferences"] = [owner_reference(owner)]
        for _attempt in range(_ATTEMPTS):
            current = self._client.get(kinds.LEASE, name, namespace)
            if current:
                self._refuse_if_held(current)
            self._renewed = _clocks()
            try:
                self.lease = self._claim(metadata, current)
                return True
            except ApiError as error:
                if error.namespace_terminating:
                    return False
                if error.status != 409 and not (current and error.status == 404):
                    raise
        raise LeaseHeld(f"Other runs keep taking the Lease {name}.")

    def keep_renewing(self) -> None:
        still_ours = {"op": "test", "path": "/spec/holderIdentity", "value": self._identity}
        while not self.ended.wait(self._seconds * _RENEW_AFTER) and not self._lost:
            started = _clocks()
            renew = {"op": "replace", "path": "/spec/renewTime", "value": self._now()}
            try:
                self.lease = self._client.patch(self.lease, [still_ours, renew], patch_type="json")
                self._renewed = started
            except PxcError as error:
                self._lost |= isinstance(error, ApiError) and error.status in (404, 422)

    def check(self) -> None:
        age = max(now - then for now, then in zip(_clocks(), self._renewed, strict=True))
        self._lost |= age > self._seconds * _TRUST_FOR
        if self._lost:
            raise LeaseLost(
                f"This run could not keep the Lease {name_of(self.lease)}, so it stopped writing."
            )

    def _claim(self, metadata: Object, current: Object | None) -> Object:
        spec = {
            "holderIdentity": self._identity,
            "leaseDurationSeconds": self._seconds,
            "acquireTime": self._now(),
            "renewTime": self._now(),
        }
        lease = {"apiVersion": kinds.LEASE.api_version, "kind": "Lease", "spec": spec}
        if current:
            return self._client.replace(lease | {"metadata": current["metadata"] | metadata})
        return self._client.create(lease | {"metadata": metadata})

    def _refuse_if_held(self, lease: Object) -> None:
        holder = dig(lease, "spec", "holderIdentity")
        renewed = dig(lease, "spec", "renewTime")
        if not holder or not renewed or holder == self._identity:
            return
        duration = timedelta(seconds=dig(lease, "spec", "leaseDurationSeconds", default=0))
        if self._client.server_time() < datetime.fromisoformat(renewed) + duration:
            who = " ".join(holder.split()[:2])
            raise LeaseHeld(f"Another run ({who}) holds the Lease {name_of(lease)}.")

    def _now(self) -> str:
        return self._client.server_time().strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def _clocks() -> tuple[float, float]:
    """One stands still while a laptop sleeps and the other can be set back, so both are read."""
    return time.monotonic(), time.time()
