"""Settings that are valid, yet do nothing because of another setting or of a Secret."""

from __future__ import annotations

from collections.abc import Iterator

from ..._base import kinds
from ..._base.kinds import Lookup
from ..._base.objects import Object, dig
from ..._base.reasons import Reason
from ..._spec.cluster import Cluster
from . import names
from .workload import pod_settings


def ineffective_settings(
    cluster: Cluster, component: str, stateful_set: Object, lookup: Lookup
) -> Iterator[tuple[Reason, str]]:
    """The reason and the message of a warning for each."""
    pod, built = pod_settings(cluster, component), stateful_set["spec"]
    for field, given, used in (
        ("sidecars", pod.sidecars, built["template"]["spec"]["containers"]),
        ("sidecarVolumes", pod.sidecar_volumes, built["template"]["spec"]["volumes"]),
        ("sidecarPVCs", pod.sidecar_pvcs, dig(built, "volumeClaimTemplates", default=[])),
    ):
        for index, entry in enumerate(given):
            if entry not in used:
                path = f"spec.{component}.{field}[{index}]"
                yield Reason.NAME_TAKEN, f"{path} is left out, since its name is in use in the pod"
    name = names.workload(cluster, component)
    if pod.configuration and lookup(kinds.SECRET, name):
        yield (
            Reason.CONFIGURATION_OVERRIDDEN,
            f"the pods read Secret {name} in place of spec.{component}.configuration",
        )
