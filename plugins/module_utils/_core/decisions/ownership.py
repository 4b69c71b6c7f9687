"""Whether an object that bears one of the cluster's names is the cluster's to change."""

from __future__ import annotations

from ..._base.errors import PxcError
from ..._base.objects import Object, describe, dig, labels_of, name_of, owners_of
from ..manifests.labels import APPLICATION, INSTANCE, NAME


class NameClashError(PxcError):
    """An object that the cluster needs belongs to someone else."""


def is_labelled_for(obj: Object, cluster_name: str) -> bool:
    """A Helm release of the same name shares the instance label, but not the application's."""
    # StatefulSets and older budgets have no labels of their own, only a selector.
    labels = labels_of(obj) or dig(obj, "spec", "selector", "matchLabels", default={})
    return labels.get(INSTANCE) == cluster_name and labels.get(NAME, APPLICATION) == APPLICATION


def check_ownership(live: Object, cluster: Object, owner: Object) -> None:
    name = name_of(cluster)
    controller = next((entry for entry in owners_of(live) if entry.get("controller")), None)
    if controller:
        # By name, not UID: a resource that was deleted and applied again takes its objects back.
        ours = {(cluster["kind"], name), (owner["kind"], name_of(owner))}
        ours |= {("StatefulSet", f"{name}-{part}") for part in ("pxc", "haproxy", "proxysql")}
        if (controller["kind"], controller["name"]) in ours:
            return
        holder = f"{controller['kind']} {controller['name']}"
    elif is_labelled_for(live, name):
        return
    elif INSTANCE in labels_of(live):
        holder = f"the application instance {labels_of(live)[INSTANCE]}"
    elif live["kind"] in ("Secret", "Issuer", "Certificate"):
        # Before crVersion 1.16 these have neither label nor owner; components check their content.
        return
    else:
        holder = "someone else"
    raise NameClashError(
        f"cluster {name} needs {describe(live)}, but an object of that name exists and belongs to "
        f"{holder}. It was left alone: remove it, or give the cluster another name"
    )
