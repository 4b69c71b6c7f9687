"""The three-way merge: live, with desired laid over it, less what we applied before and now drop.

Whatever means the same as in the live object is taken from it, so that the result equals the live
object exactly when there is nothing to write.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import Any

from .._base.objects import Object
from .applied import fields_of_others
from .schema import Path, Schema


def merge(live: Object, desired: Object, previous: Iterable[Object] = ()) -> Object:
    """`previous` are outlines of what was applied before. No argument is changed."""
    merger = _Merger(live, desired)
    merged = live
    for outline in list(previous) or [{}]:
        merged = merger.merge_fields(merged, desired, outline, ())
    return merged


class _Merger:
    """Passing the live value itself as `previous` claims all of it: nothing of others stays."""

    def __init__(self, live: Object, desired: Object) -> None:
        self._live = live
        self._schema = Schema(desired)

    @cached_property
    def _theirs(self) -> set[Path]:
        return fields_of_others(self._schema, self._live)

    def merge_fields(self, live: Object, desired: Object, previous: Any, path: Path) -> Object:
        if desired and (self._schema.is_whole(path) or self._switches(live, desired, path)):
            previous = live
        before = previous if isinstance(previous, dict) else {}
        merged = dict(live)
        for key in (before.keys() & live.keys()) - desired.keys():
            if before[key] is not None and not self._stays(live, (*path, key), previous is live):
                merged[key] = self._remainder(live[key], before[key], (*path, key))
                if merged[key] is None:
                    del merged[key]
        for key, wanted in desired.items():
            merged[key] = self._merge(live.get(key), wanted, before.get(key), (*path, key))
            if merged[key] != live.get(key) and self._schema.omits((*path, key), merged[key]):
                del merged[key]
                if key in live and live[key] is None:
                    merged[key] = None
        if path[-2:] == ("template", "spec") and not self._schema.is_custom:
            _follow_service_account(live, merged, desired)
        return merged

    def _merge(self, live: Any, desired: Any, previous: Any, path: Path) -> Any:
        if isinstance(desired, dict):
            if self._schema.is_whole(path) and not desired:
                return {}
            fields = live if isinstance(live, dict) else {}
            return self.merge_fields(fields, desired, previous, path)
        if isinstance(desired, list):
            items = live if isinstance(live, list) else []
            if self._schema.key_fields(path) is None:
                return self._merge_positions(items, desired, previous, path)
            return self._merge_keyed(items, desired, previous, path)
        canonical = self._schema.canonical
        respelled = live != desired and canonical(path, live) == canonical(path, desired)
        return live if respelled else desired

    def _merge_positions(
        self, live: list[Any], desired: list[Any], previous: Any, path: Path
    ) -> list[Any]:
        """A list that is one value. An item that is still as we want it keeps what it was given."""
        path = (*path, "[]")
        if len(live) != len(desired):
            return [self._merge(None, item, None, path) for item in desired]
        if previous is None:
            previous = [None] * len(live)
        elif not isinstance(previous, list) or len(previous) != len(live):
            previous = live
        merged = []
        for old, wanted, before in zip(live, desired, previous, strict=True):
            item = self._merge(old, wanted, before, path)
            merged.append(item if item == old else self._merge(old, wanted, old, path))
        return merged

    def _merge_keyed(
        self, live: list[Any], desired: list[Any], previous: Any, path: Path
    ) -> list[Any]:
        """Our items in our order, and those of others after the item that they followed."""
        old, wanted, before = (self._schema.by_key(path, it) for it in (live, desired, previous))
        ours = {
            key: self._merge(old.get(key), item, before.get(key), (*path, key))
            for key, item in wanted.items()
        }
        order, position = list(wanted), 0
        for key, item in old.items():
            if key in wanted:
                position = order.index(key) + 1
            elif key not in before and not (path[-1] == "ports" and _takes_name(item, desired)):
                order.insert(position, key)
                position += 1
        if path[0] == "metadata":
            # Finalizers and owners are sets.
            order = [key for key in old | wanted if key in order]
        return [ours[key] if key in ours else old[key] for key in order]

    def _stays(self, holder: Object, path: Path, claimed: bool) -> bool:
        """Whether a dropped field is left as it is."""
        if self._schema.fills_in(path, holder):
            return True
        # Another's password is not ours to delete, nor an autoscaler's count ours to reset.
        precious = path == ("spec", "replicas") or (self._schema.is_secret and path[0] == "data")
        return precious and len(path) == 2 and not claimed and path in self._theirs

    def _remainder(self, live: Any, previous: Any, path: Path) -> Any:
        """What others have in a dropped field, or None."""
        if isinstance(live, list) and self._schema.key_fields(path) is not None:
            return self._merge_keyed(live, [], previous, path) or None
        if not isinstance(live, dict) or self._schema.is_whole(path):
            return None
        rest = self.merge_fields(live, {}, previous, path)
        if self._schema.is_shared(path):
            always_present = path[-1] in ("resources", "metadata")
            return rest if rest or always_present else None
        if previous is live or self._schema.is_one_of(path):
            return self._schema.reset_value(path)
        added = [key for key in rest if not self._schema.fills_in((*path, key), rest)]
        return rest if any((*path, key) in self._theirs for key in added) else None

    def _switches(self, live: Object, desired: Object, path: Path) -> bool:
        """Whether we want another alternative than the live one, such as another kind of volume."""
        if not self._schema.is_one_of(path):
            return False
        new = [key for key in desired.keys() - live.keys() if desired[key] not in ("", 0)]
        return bool(new) or desired.get("type", live.get("type")) != live.get("type")


def _takes_name(port: Any, desired: list[Any]) -> bool:
    """Whether a port that is not ours is one of ours, renumbered; both together are invalid."""
    name = port.get("name")
    names = [wanted.get("name") or None for wanted in desired if isinstance(wanted, dict)]
    return name in names and (name is not None or "port" in port)


def _follow_service_account(live: Object, merged: Object, desired: Object) -> None:
    """The server keeps serviceAccountName and its old spelling equal, filling in either."""
    names = ("serviceAccountName", "serviceAccount")
    given = [desired[name] for name in names if name in desired]
    intact = all(merged.get(name) == live.get(name) for name in names)
    account = given[0] if given else intact and live.get(names[0])
    for name in merged.keys() & set(names):
        if account:
            merged[name] = account
        else:
            del merged[name]
