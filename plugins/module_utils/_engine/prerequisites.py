"""What a plan can see to be missing, where a real run would learn of it from a pod that waits."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from http import HTTPStatus
from typing import Any

from .._base import kinds
from .._base.kinds import Kind
from .._base.objects import Object, annotations_of, dig, name_of
from .._base.reasons import Reason
from .._core.context import Pass
from .._core.manifests import names
from .._core.workloads import live_workload
from .._kube.client import ApiError
from .render import STATEFUL_SETS

_VOLUME = Kind("v1", "PersistentVolume", "persistentvolumes", namespaced=False)
_DEFAULT_CLASS = "storageclass.kubernetes.io/is-default-class"
_NAMES_A_SECRET = {"secret": "secretName", "secretKeyRef": "name", "secretRef": "name"}


def check_prerequisites(ctx: Pass, given: Sequence[Object]) -> None:
    """Adds to the report. `given` has the documents that would be stored first."""
    for component in filter(None, ("pxc", ctx.cluster.proxy)):
        workload = live_workload(ctx, component)
        workload = workload or STATEFUL_SETS[component](ctx.cluster, ctx.get)
        if workload["spec"]["replicas"]:
            _check_secrets(ctx, workload)
            _check_classes(ctx, workload, given)
    _check_storages(ctx)


def _check_secrets(ctx: Pass, workload: Object) -> None:
    spec = ctx.cluster.spec
    ours = {spec.ssl_secret_name, spec.ssl_internal_secret_name, names.internal_secret(ctx.cluster)}
    for name in sorted(set(_required_secrets(workload["spec"]["template"])) - ours):
        if ctx.get(kinds.SECRET, name) is None:
            needs = f"the pods of {name_of(workload)} need Secret {name}"
            ctx.blocked(Reason.SECRET_MISSING, f"{needs}, which does not exist")


def _required_secrets(node: Any) -> Iterator[str]:
    if isinstance(node, dict):
        for key, field in _NAMES_A_SECRET.items():
            if dig(node, key, field) and not dig(node, key, "optional"):
                yield node[key][field]
    if isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _required_secrets(child)


def _check_storages(ctx: Pass) -> None:
    backup = ctx.cluster.spec.backup
    in_use = {schedule.storage_name for schedule in backup.schedule}
    in_use |= {backup.pitr.storage_name} if backup.pitr.enabled else set()
    for name, storage in backup.storages.items():
        store = {"s3": storage.s3, "azure": storage.azure}.get(storage.type)
        secret = store and store.credentials_secret
        if secret and ctx.get(kinds.SECRET, secret) is None:
            report = ctx.blocked if name in in_use else ctx.warning
            report(
                Reason.SECRET_MISSING, f"storage {name} needs Secret {secret}, which does not exist"
            )


def _check_classes(ctx: Pass, workload: Object, given: Sequence[Object]) -> None:
    for template in dig(workload, "spec", "volumeClaimTemplates", default=[]):
        prefix = f"{name_of(template)}-{name_of(workload)}"
        claims = [
            ctx.get(kinds.CLAIM, f"{prefix}-{n}") for n in range(workload["spec"]["replicas"])
        ]
        wanted = template["spec"].get("storageClassName")
        if None in claims and not _can_provide(ctx, wanted, given):
            lack = f"StorageClass {wanted}, which does not exist" if wanted else "a default class"
            lack = "volumes without a class" if wanted == "" else lack
            ctx.blocked(
                Reason.UNBOUND_CLAIM, f"the claims {prefix}-* need {lack}, and no volume fits"
            )


def _can_provide(ctx: Pass, wanted: str | None, given: Sequence[Object]) -> bool:
    """Volumes that were made by hand may name a class that does not exist."""

    def existing(kind: Kind) -> list[Object]:
        return [*ctx.client.list(kind, None), *(obj for obj in given if obj["kind"] == kind.kind)]

    try:
        return any(
            name_of(found) == wanted
            or (wanted is None and annotations_of(found).get(_DEFAULT_CLASS) == "true")
            for found in existing(kinds.STORAGE_CLASS)
        ) or any(
            dig(volume, "spec", "storageClassName", default="") == (wanted or "")
            for volume in existing(_VOLUME)
        )
    except ApiError as error:
        # Rights within one namespace reach neither kind.
        if error.status != HTTPStatus.FORBIDDEN:
            raise
        return True
