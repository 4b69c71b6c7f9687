"""What one pass knows of a cluster's namespace, read once and in as few requests as will do."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from .._base import kinds
from .._base.kinds import Kind, kind_of
from .._base.objects import Object, name_of
from .._kube.client import Client
from .._kube.reading import concurrently
from .decisions.ownership import is_labelled_for
from .manifests.labels import INSTANCE

# No label finds all of these, and many of the names that a pass asks for do not exist. One page of
# this many answers for them all, unless the namespace is crowded.
_UNLABELLED = {
    kinds.SECRET: 100,
    kinds.CONFIG_MAP: 100,
    kinds.STATEFUL_SET: 12,
    kinds.DISRUPTION_BUDGET: 50,
}
_MOST_NAMES = 10_000
_LONGEST_LABEL = 63
_NO_HELM_HISTORY = "type!=helm.sh/release.v1"


@dataclass
class _Listing:
    objects: dict[str, Object]
    # The names that exist besides, if they are known.
    others: set[str] | None
    missing: set[str] = field(default_factory=set)

    def has_yet_to_read(self, name: str) -> bool:
        known = name in self.objects or name in self.missing
        return not known and (self.others is None or name in self.others)


class Snapshot:
    def __init__(self, client: Client, name: str, namespace: str) -> None:
        self._client = client
        self._name = name
        self._namespace = namespace
        self._listings: dict[Kind, _Listing] = {}

    def prefetch(self, wanted: Sequence[Kind]) -> None:
        """List several kinds side by side, so that a distant API server costs one round trip."""
        concurrently(self._listing, wanted)

    def find(self, kind: Kind) -> list[Object]:
        """The objects of a kind that carry this cluster's instance label, by name."""
        listed = sorted(self._listing(kind).objects.values(), key=name_of)
        return [obj for obj in listed if is_labelled_for(obj, self._name)]

    def get(self, kind: Kind, name: str) -> Object | None:
        listing = self._listing(kind)
        if listing.has_yet_to_read(name):
            found = self._client.get(kind, name, self._namespace)
            if found is None:
                listing.missing.add(name)
            else:
                listing.objects[name] = found
        return listing.objects.get(name)

    def put(self, obj: Object) -> None:
        self._listing(kind_of(obj)).objects[name_of(obj)] = obj

    def drop(self, obj: Object) -> None:
        listing = self._listing(kind_of(obj))
        listing.objects.pop(name_of(obj), None)
        listing.missing.add(name_of(obj))

    def _listing(self, kind: Kind) -> _Listing:
        if kind not in self._listings:
            self._listings[kind] = self._list(kind)
        return self._listings[kind]

    def _list(self, kind: Kind) -> _Listing:
        others = None
        if kind in _UNLABELLED:
            fields = _NO_HELM_HISTORY if kind == kinds.SECRET else ""
            page = self._client.list(kind, self._namespace, fields=fields, limit=_UNLABELLED[kind])
            if len(page) < _UNLABELLED[kind]:
                return _Listing({name_of(obj): obj for obj in page}, others=set())
            others = self._client.names(kind, self._namespace, limit=_MOST_NAMES)
        if len(self._name) > _LONGEST_LABEL:
            # Such a name is refused and labels nothing, but its resource must still be deleted.
            return _Listing({}, others)
        ours = self._client.list(kind, self._namespace, labels=f"{INSTANCE}={self._name}")
        return _Listing({name_of(obj): obj for obj in ours}, others)
