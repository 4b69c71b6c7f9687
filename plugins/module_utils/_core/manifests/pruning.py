"""Keeps GitOps tools from deleting what the collection made and gave no owner.

Argo CD can take every ownerless object whose instance label names an Application for part of it,
and then prunes those that are not in Git.
"""

from __future__ import annotations

from ..._base.objects import Object, annotations_of, owners_of

SPARED = {
    "argocd.argoproj.io/sync-options": "Prune=false,Delete=false",
    "argocd.argoproj.io/compare-options": "IgnoreExtraneous",
}


def missing_marks(obj: Object) -> dict[str, str]:
    """A value that somebody else chose stays."""
    present = annotations_of(obj)
    return {} if owners_of(obj) else {k: v for k, v in SPARED.items() if k not in present}


def spared(obj: Object) -> Object:
    """The object as it is to be created."""
    if not (marks := missing_marks(obj)):
        return obj
    return obj | {"metadata": obj["metadata"] | {"annotations": annotations_of(obj) | marks}}
