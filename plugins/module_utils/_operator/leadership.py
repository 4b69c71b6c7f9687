"""The watcher works only in the pod whose runtime has won the leader election."""

from __future__ import annotations

import logging
import os
import socket
import threading

from .._base import kinds
from .._base.objects import dig
from .._kube.client import Client
from .._kube.watch import Watch


def await_leadership(lease: str) -> None:
    """Returns once the runtime in this pod leads, and ends the process when it no longer does."""
    client, leading = Client(), threading.Event()

    def follow() -> None:
        for _change, obj in Watch(
            client, kinds.LEASE, client.namespace, fields=f"metadata.name={lease}"
        ):
            holder = dig(obj, "spec", "holderIdentity", default="").rpartition("_")[0]
            if holder == socket.gethostname():
                leading.set()
            elif holder and leading.is_set():
                logging.error("%s leads now", holder)
                os._exit(1)

    threading.Thread(target=follow, daemon=True).start()
    logging.info("waiting until this pod holds the Lease %s", lease)
    leading.wait()
