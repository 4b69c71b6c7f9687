"""Monitors, alert rules and the toolbox. The exporter itself is part of the members' pods."""

from __future__ import annotations

from ..._base import kinds, state_keys
from ..._base.kinds import kind_of
from ..._base.objects import dig, name_of
from ..._base.reasons import Reason
from ..._core.context import Pass
from .manifests.exporter import COMPONENT, monitoring_objects

_OF_PROMETHEUS = (kinds.SERVICE_MONITOR, kinds.POD_MONITOR, kinds.PROMETHEUS_RULE)
_KINDS = (kinds.SERVICE, kinds.CONFIG_MAP, kinds.DEPLOYMENT, *_OF_PROMETHEUS)


def reconcile(ctx: Pass) -> None:
    wanted, unserved = [], []
    for obj in monitoring_objects(ctx.cluster):
        if kind_of(obj) in _OF_PROMETHEUS and not ctx.client.serves(kind_of(obj)):
            unserved.append(obj["kind"])
        else:
            wanted.append(obj)
    if unserved:
        ctx.warning(
            Reason.PROMETHEUS_OPERATOR_MISSING,
            f"no {' or '.join(unserved)} was created: install the Prometheus operator's CRDs",
        )

    wanted_kinds = {obj["kind"] for obj in wanted}
    in_use = wanted_kinds.union(ctx.recall(state_keys.MONITORING_KINDS))
    ctx.remember(state_keys.MONITORING_KINDS, sorted(in_use))
    for obj in wanted:
        live = ctx.apply(obj)
        if kind_of(obj) == kinds.DEPLOYMENT and not dig(live, "status", "readyReplicas"):
            ctx.warning(
                Reason.TOOLBOX_NOT_READY, f"the pod of Deployment {name_of(obj)} is not ready yet"
            )
    if not ctx.create_only:
        existing = [
            obj for kind in _KINDS if kind.kind in in_use for obj in ctx.find(kind, COMPONENT)
        ]
        ctx.prune(existing, keep=wanted)
        ctx.remember(state_keys.MONITORING_KINDS, sorted(wanted_kinds))
