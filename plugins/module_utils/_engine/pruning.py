"""Marks the ownerless objects that were made without the marks against pruning.

Those are the claims that Kubernetes makes, and what Percona's operator or an older release left.
"""

from __future__ import annotations

from .._base import kinds
from .._base.objects import describe, is_terminating, labels_of
from .._core.context import Pass
from .._core.manifests.labels import cluster_labels
from .._core.manifests.pruning import missing_marks
from .._features.backups.steps import backups
from .._features.tls.steps import uses_cert_manager


def reconcile(ctx: Pass) -> None:
    listed = [kinds.SECRET, kinds.CONFIG_MAP, kinds.CLAIM]
    if uses_cert_manager(ctx):
        listed += [kinds.ISSUER, kinds.CERTIFICATE]
    # The instance label alone would not do: Argo CD puts it on the user's objects too.
    ours = cluster_labels(ctx.cluster).items()
    for live in [*(obj for kind in listed for obj in ctx.find(kind)), *backups(ctx)]:
        # In a plan, an object that is yet to be created has no UID.
        exists = "uid" in live["metadata"] and not is_terminating(live)
        if exists and ours <= labels_of(live).items() and missing_marks(live):
            metadata = {"uid": live["metadata"]["uid"], "annotations": missing_marks(live)}
            ctx.patch(live, {"metadata": metadata}, f"marked {describe(live)} as not to be pruned")
