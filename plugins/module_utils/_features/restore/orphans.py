"""A Restore whose cluster does not exist, which no cluster's pass would ever look at."""

from __future__ import annotations

from ..._base import kinds
from ..._base.objects import dig, unchanged_since_read
from ..._base.requests import FAILED, state_of
from ..._kube.client import Client


def fail_without_cluster(client: Client, name: str, namespace: str) -> None:
    """Left waiting, it would replace the data of whatever cluster gets that name one day.

    One that has begun is left to the cluster's next deployment, which knows how far it got.
    """
    restore = client.get(kinds.RESTORE, name, namespace)
    if restore is None or state_of(restore):
        return
    cluster = dig(restore, "spec", "pxcCluster", default="")
    if not cluster or client.get(kinds.CLUSTER, cluster, namespace) is None:
        status = {"state": FAILED, "comments": f"spec.pxcCluster: there is no cluster {cluster}"}
        body = {"metadata": unchanged_since_read(restore), "status": status}
        client.patch(restore, body, subresource="status")
