"""What the API server does to the fields of an object, so that a comparison needs no request.

A path is a tuple of field names, with "[key]" for a list's item. Custom resources are stored as
they are written, so only their metadata and their quantities get any of this.
"""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from typing import Any

from .._base.objects import Object
from .._spec.quantity import QuantityError, parse_quantity
from .server_defaults import ALLOCATED, DEFAULTS, ZERO_ASKS_FOR_DEFAULT, default_of

Path = tuple[str, ...]


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_BUILT_IN_GROUPS = {"", "apps", "autoscaling", "batch", "policy"} | {
    f"{name}.k8s.io"
    for name in _names(
        "admissionregistration certificates coordination discovery networking node "
        "rbac.authorization scheduling storage"
    )
}
_CONTAINERS = ("containers", "initContainers")
# The fields that identify an item, by the list's holder and name. A text is its own key.
_LIST_KEYS: dict[tuple[str, str], tuple[str, ...]] = {
    ("metadata", "finalizers"): (),
    ("metadata", "ownerReferences"): ("uid",),
    ("spec", "ports"): ("port", "protocol"),
    ("spec", "hostAliases"): ("ip",),
    **{("spec", name): ("name",) for name in (*_CONTAINERS, "volumes", "imagePullSecrets")},
    **{("", name): ("name",) for name in ("secrets", "imagePullSecrets", "webhooks")},
    **{(holder, "env"): ("name",) for holder in _CONTAINERS},
    **{(holder, "ports"): ("containerPort", "protocol") for holder in _CONTAINERS},
    **{(holder, "volumeMounts"): ("mountPath",) for holder in _CONTAINERS},
    **{(holder, "volumeDevices"): ("devicePath",) for holder in _CONTAINERS},
}
_QUANTITY_MAPS = _names("limits requests hard capacity overhead max min default defaultRequest")
_QUANTITY_FIELDS = _names("sizeLimit divisor averageValue")
_MAPS = _QUANTITY_MAPS | _names(
    "labels annotations data binaryData matchLabels nodeSelector parameters volumeAttributes"
)
# Means something else with one key more, so it has no room for the fields of others.
_WHOLE = _names("selector nodeSelector")
# Holds one of several alternatives, and is invalid with two.
_ONE_OF = _names(
    "env volumes livenessProbe readinessProbe startupProbe postStart preStop "
    "strategy updateStrategy"
)
_OMITTED_WHEN_ZERO = _names(
    "readOnly hostNetwork hostPID hostIPC stdin stdinOnce tty publishNotReadyAddresses paused "
    "initialDelaySeconds minReadySeconds hostPort unschedulable globalDefault"
)
_STRATEGIES = {"StatefulSet": ("spec", "updateStrategy"), "Deployment": ("spec", "strategy")}
_KEPT_WHEN_EMPTY = _names("storageClassName apiGroup runtimeClassName caBundle")


class Schema:
    def __init__(self, obj: Object) -> None:
        self.kind: str = obj["kind"]
        self._built_in = obj["apiVersion"].rpartition("/")[0] in _BUILT_IN_GROUPS
        self.is_secret = self._built_in and self.kind == "Secret"
        self.is_custom = not self._built_in and self.kind != "CustomResourceDefinition"

    def key_fields(self, path: Path) -> tuple[str, ...] | None:
        """What identifies the items of a list, or None if the list is one value."""
        return _LIST_KEYS.get(self._field(path))

    def by_key(self, path: Path, items: Any) -> dict[str, Any]:
        """The items of a keyed list by their path segment. A key may repeat, as in env."""
        fields = self.key_fields(path) or ()
        seen: Counter[str] = Counter()
        keyed = {}
        for item in items if isinstance(items, list) else []:
            key = _key_of(item, fields)
            seen[key] += 1
            keyed[f"[{key}]" if seen[key] == 1 else f"[{key}#{seen[key]}]"] = item
        return keyed

    def is_whole(self, path: Path) -> bool:
        if self.kind == "CustomResourceDefinition":
            return path[-1:] == ("openAPIV3Schema",)
        holder, name = self._field(path)
        return holder == "spec" and name in _WHOLE

    def is_one_of(self, path: Path) -> bool:
        return self._field(path)[1] in _ONE_OF

    def is_shared(self, path: Path) -> bool:
        """Whether the fields in it stand on their own, so that some may go while others stay."""
        return self._field(path)[1] in _MAPS | {"metadata", "resources"}

    def omits(self, path: Path, value: Any) -> bool:
        """Whether the server leaves this value out when it stores the object."""
        holder, name = self._field(path)
        if value or not name or holder in _MAPS or holder in _WHOLE:
            return False
        if isinstance(value, dict):
            return name in _MAPS or (name == "selector" and self.kind == "Service")
        if isinstance(value, str):
            return name not in _KEPT_WHEN_EMPTY
        return isinstance(value, list) or name in _OMITTED_WHEN_ZERO

    def asks_for_default(self, path: Path, value: Any) -> bool:
        """Whether this is an empty value that the server takes as not given, and fills in."""
        if value != "" and value != 0:
            return False
        field = self._field(path)
        if value == "":
            return field in DEFAULTS or field in ALLOCATED
        return field[1] in ZERO_ASKS_FOR_DEFAULT and field[0] not in _MAPS

    def fills_in(self, path: Path, holder: Object) -> bool:
        """Whether the server would put this field of `holder` back as it is, were it left out."""
        field, value = self._field(path), holder[path[-1]]
        if value is None or field in ALLOCATED or (self.is_secret and path == ("type",)):
            return True
        return bool(value == default_of(field, holder))

    def reset_value(self, path: Path) -> Any:
        """What a dropped field becomes, where that brings fields of its own; otherwise None."""
        field = self._field(path)
        return DEFAULTS[field] if _STRATEGIES.get(self.kind) == field else None

    def canonical(self, path: Path, value: Any) -> Any:
        """One spelling for all the ways to write a quantity; any other value as it is."""
        holder = path[-2] if len(path) > 1 else ""
        maps = _QUANTITY_MAPS if self._built_in else ("limits", "requests")
        if holder in maps or (path[-1] in _QUANTITY_FIELDS and holder not in _MAPS):
            with suppress(QuantityError):
                return f"{parse_quantity(value).normalize():f}"
        return value

    def _field(self, path: Path) -> tuple[str, str]:
        """The last two field names of a path, or empty ones where the server knows no types."""
        if not path or not (self._built_in or path[0] == "metadata"):
            return "", ""
        names = ["", "", *(name for name in path[-4:] if name[:1] != "[")]
        return names[-2], names[-1]


def _key_of(item: Any, fields: tuple[str, ...]) -> str:
    if not isinstance(item, dict):
        return str(item)
    parts = [item.get(field) for field in fields if (field, item.get(field)) != ("protocol", "TCP")]
    return "/".join(str(part) for part in parts if part)
